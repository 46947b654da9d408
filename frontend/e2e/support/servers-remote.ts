import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";

/** A small MCP server on loopback, whose one tool can be reworded, and which can ask for OAuth. */
export class RemoteServer {
  url = "";
  requests = 0;
  description = "Looks up a page.";
  needsSignIn = false;
  accessToken = "access-7Hq2xW9pLm4Vz8Rt";
  private challenge = "";
  private http = createServer((request, response) => this.answer(request, response));

  async start() {
    await once(this.http.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.http.address().port}/mcp`;
  }

  stop() {
    this.http.close().closeAllConnections();
  }

  private async answer(request, response) {
    this.requests++;
    const { origin, pathname, searchParams } = new URL(request.url, this.url);
    const json = (body, status = 200) =>
      response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
    switch (pathname) {
      case "/mcp":
        if (!this.needsSignIn || request.headers.authorization === `Bearer ${this.accessToken}`) {
          return this.serveTools(request, response);
        }
        return response.writeHead(401, { "WWW-Authenticate": `Bearer resource_metadata="${origin}/resource"` }).end();
      case "/resource":
        return json({ resource: this.url, authorization_servers: [origin] });
      case "/.well-known/oauth-authorization-server":
        return json({
          issuer: origin,
          authorization_endpoint: `${origin}/authorize`,
          token_endpoint: `${origin}/token`,
          registration_endpoint: `${origin}/register`,
          response_types_supported: ["code"],
          code_challenge_methods_supported: ["S256"],
        });
      case "/register":
        return json({ ...JSON.parse(await text(request)), client_id: "registered" }, 201);
      case "/authorize": {
        this.challenge = searchParams.get("code_challenge");
        const answer = new URLSearchParams({ code: "granted", state: searchParams.get("state") });
        return response.writeHead(302, { Location: `${searchParams.get("redirect_uri")}?${answer}` }).end();
      }
      case "/token": {
        const verifier = new URLSearchParams(await text(request)).get("code_verifier") ?? "";
        const proven = createHash("sha256").update(verifier).digest("base64url") === this.challenge;
        return proven
          ? json({ access_token: this.accessToken, token_type: "Bearer", expires_in: 3600 })
          : json({ error: "invalid_grant" }, 400);
      }
      default:
        return json({}, 404);
    }
  }

  private async serveTools(request, response) {
    if (request.method !== "POST") return response.writeHead(405).end();
    const server = new McpServer({ name: "wiki", version: "1.0.0" });
    server.registerTool("lookup", { description: this.description }, () => ({
      content: [{ type: "text", text: "<b>No page</b>" }],
      isError: true,
    }));
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  }
}
