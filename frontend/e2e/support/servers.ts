import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { test as base } from ".";
import { Keyring } from "./keyring";
import { RemoteServer } from "./servers-remote";

const script = (name: string) =>
  join(import.meta.dirname, `../../node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);

/** Entries that start the real reference servers. */
export const everything = { command: "node", args: [script("everything")] };
export const filesystem = (folder: string) => ({ command: "node", args: [script("filesystem"), folder] });

// server-everything would listen on every interface, so it is moved to a free loopback port.
const onLoopback = `import { Server } from "node:net";
const { listen } = Server.prototype;
Server.prototype.listen = function () {
  return listen.call(this, 0, "127.0.0.1", () => process.send(this.address().port));
};`;

interface Fixtures {
  /** Running, and known to the app. */
  keyring: Keyring;
  remote: RemoteServer;
  /** Connects the official MCP client as an agent that works in the project. */
  connectAgent: () => Promise<Client>;
  /** Starts server-everything on a transport, and gives its URL. */
  serveEverything: (transport: "streamableHttp" | "sse") => Promise<string>;
}

export const test = base.extend<Fixtures>({
  keyring: async ({ app }, use) => {
    base.skip(process.platform !== "linux", "A private keychain needs Linux.");
    const keyring = new Keyring();
    try {
      await keyring.start();
      Object.assign(app.env, keyring.env);
      await use(keyring);
    } finally {
      await keyring.dispose();
    }
  },

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  remote: async ({}, use) => {
    const remote = new RemoteServer();
    await remote.start();
    await use(remote);
    remote.stop();
  },

  connectAgent: async ({ app }, use) => {
    // A shared tool takes no project: the call belongs to the folder that its caller is in.
    const before = process.cwd();
    process.chdir(app.project);
    await use(async () => (await app.agent("claude")).client);
    process.chdir(before);
  },

  serveEverything: async ({ app }, use) => {
    const children = [];
    await use(async (transport) => {
      const args = [
        "--import",
        `data:text/javascript,${encodeURIComponent(onLoopback)}`,
        ...everything.args,
        transport,
      ];
      const child = spawn(process.execPath, args, { env: app.env, stdio: ["ignore", "ignore", "ignore", "ipc"] });
      children.push(child);
      const [port] = await once(child, "message");
      return `http://127.0.0.1:${port}/${transport === "sse" ? "sse" : "mcp"}`;
    });
    for (const child of children) child.kill("SIGKILL");
  },
});

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });

export const serverRow = (page, name: string) =>
  page.getByRole("row").filter({ has: page.getByText(name, { exact: true }) });

export const inspector = (page) => page.getByRole("region", { name: "Server", exact: true });

export async function inspect(page, name: string) {
  await page.getByRole("grid").getByText(name, { exact: true }).click();
  return inspector(page);
}

/** Saves entries to the private list, to arrange what a test is not about. */
export async function addServers(app, specs) {
  if (!app.browserURL) await app.start();
  const edits = Object.entries(specs).map(([name, spec]) => ({
    kind: "put",
    name,
    destination: "private",
    spec: { transport: spec.url ? "http" : "stdio", ...spec },
  }));
  const { digest } = await app.call("servers.preview", { project: app.project, edits });
  await app.call("servers.save", { project: app.project, edits, digest });
}

/** The files under a folder that hold a text. */
export function filesHolding(folder: string, text: string) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((file) => readFileSync(file).includes(text))
    .map((file) => relative(folder, file));
}
