// Lists a server's tools with the official TypeScript SDK, calls one, and prints the result.
// Arguments: the server's URL, the tool's name, and its arguments as JSON.
import { createRequire } from "node:module";

const require = createRequire(new URL("../../../frontend/", import.meta.url));
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StreamableHTTPClientTransport } = require("@modelcontextprotocol/sdk/client/streamableHttp.js");

const [url, name, given] = process.argv.slice(2);
const client = new Client({ name: "sdk", version: "1" });
await client.connect(new StreamableHTTPClientTransport(new URL(url)));
// The SDK checks a result only against an output schema that it has seen listed.
await client.listTools();
console.log(JSON.stringify(await client.callTool({ name, arguments: JSON.parse(given) })));
await client.close();
