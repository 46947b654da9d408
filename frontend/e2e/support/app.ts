import { type ChildProcess, execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { test } from "@playwright/test";

const onWindows = process.platform === "win32";
const built = join(import.meta.dirname, "../../../build/bin", onWindows ? "runboard.exe" : "runboard");
const bin = resolve(process.env.RUNBOARD_BIN ?? built);

/** What Windows needs beyond PATH, with each of the user's folders in the scratch home. */
function windowsEnv(home: string) {
  const { SystemRoot, ComSpec, PATHEXT, TEMP, TMP } = process.env;
  const folders = { APPDATA: join(home, "AppData/Roaming"), LOCALAPPDATA: join(home, "AppData/Local") };
  return { SystemRoot, ComSpec, PATHEXT, TEMP, TMP, USERPROFILE: home, ...folders };
}

/** A real `runboard serve` with a scratch home, data folder and git project. */
export class App {
  bin = bin;
  dir = realpathSync.native(mkdtempSync(join(tmpdir(), "runboard-e2e-")));
  home = join(this.dir, "home");
  project = join(this.dir, "shop");
  env = {
    PATH: process.env.PATH,
    LANG: "C.UTF-8",
    SHELL: "/bin/sh",
    HOME: this.home,
    RUNBOARD_HOME: join(this.dir, "data"),
    // A bus that does not exist, so that no test reaches the machine's own keychain.
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(this.dir, "no-bus")}`,
    ...(onWindows && windowsEnv(this.home)),
    ...(process.env.RUNBOARD_ASSETS && { RUNBOARD_ASSETS: resolve(process.env.RUNBOARD_ASSETS) }),
  };
  /** The exec server's address, and the page's with its key. */
  execURL = "";
  browserURL = "";
  /** Set once the server has been stopped, after which the page may fail to reach it. */
  wasStopped = false;
  private server?: ChildProcess;
  private clients: Client[] = [];

  constructor() {
    mkdirSync(this.home);
    if (onWindows) writeFileSync(join(this.home, ".gitconfig"), "[core]\nautocrlf = false\n");
    // A login shell resets PATH, and runs must find the same node as the tests.
    writeFileSync(join(this.home, ".profile"), `export PATH='${process.env.PATH}'\n`);
    this.makeRepository("shop");
  }

  makeRepository(name: string) {
    const root = join(this.dir, name);
    execFileSync("git", ["init", "-q", "-b", "main", root], { env: this.env });
    return root;
  }

  git(...args: string[]) {
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    return execFileSync("git", [...identity, ...args], { cwd: this.project, env: this.env, encoding: "utf8" });
  }

  /** Writes a file, by a path that is absolute or relative to the project. Anything but a string becomes JSON. */
  write(path: string, content: unknown) {
    test.skip(onWindows && String(content).startsWith("#!"), "Windows cannot start a script by its #! line.");
    const file = resolve(this.project, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`);
  }

  read(path: string) {
    return readFileSync(resolve(this.project, path), "utf8");
  }

  /** Starts the server. Later starts use the same ports. */
  async start({ env = {}, listen = "", project = this.project } = {}) {
    Object.assign(this.env, env);
    const host = (url: string) => (URL.canParse(url) ? new URL(url).host : "127.0.0.1:0");
    const args = ["serve", "--listen", listen || host(this.execURL), "--ui-listen", host(this.browserURL)];
    if (project) args.push("--project", project);
    const server = spawn(bin, args, { env: this.env, cwd: this.home, stdio: ["ignore", "pipe", "pipe"] });
    this.server = server;
    let errors = "";
    server.stderr.on("data", (chunk) => {
      errors += chunk;
    });
    await new Promise((ready, fail) => {
      server.on("error", fail);
      server.on("close", (code) => fail(new Error(`runboard serve ended with ${code}: ${errors}`)));
      createInterface({ input: server.stdout }).on("line", (line) => {
        this.execURL = /^Exec server: +(http\S+)/.exec(line)?.[1] ?? this.execURL;
        const browser = /^Browser: +(\S+)/.exec(line)?.[1];
        this.browserURL = browser ?? this.browserURL;
        if (browser) ready(undefined);
      });
    });
  }

  async stop(signal: NodeJS.Signals = "SIGTERM") {
    const server = this.server;
    this.wasStopped = true;
    if (!server?.pid || server.exitCode !== null || server.signalCode !== null) return;
    server.kill(signal);
    await once(server, "exit");
  }

  async restart(signal?: NodeJS.Signals) {
    await this.stop(signal);
    await this.start();
  }

  /** Runs the command line in the project. A last argument that is an object gives stdin. */
  cli(...args) {
    const { stdin = "" } = typeof args.at(-1) === "object" ? args.pop() : {};
    return new Promise<{ code: unknown; stdout: string; stderr: string }>((done) => {
      const child = execFile(bin, args, { env: this.env, cwd: this.project }, (error, stdout, stderr) =>
        done({ code: error?.code ?? 0, stdout, stderr }),
      );
      child.stdin.end(stdin || undefined);
    });
  }

  /** Performs an operation as the page would, to arrange or check what a test is not about. */
  async call(op: string, input = {}) {
    const { origin, hash } = new URL(this.browserURL);
    const key = new URLSearchParams(hash.slice(1)).get("key");
    const response = await fetch(`${origin}/api/${op}`, {
      method: "POST",
      headers: { Authorization: `Bearer ${key}`, "Content-Type": "application/json" },
      body: JSON.stringify(input),
    });
    const { result, error } = await response.json();
    if (error) throw new Error(`${op}: ${error.message}`);
    return result;
  }

  /** Says no to the sandbox in each open project that has not chosen yet. */
  async declineSandbox() {
    for (const { root: project, missing } of await this.call("projects.list")) {
      if (missing || (await this.call("sandbox.status", { project })).decided) continue;
      await this.call("sandbox.set", { project, enabled: false });
    }
  }

  /** Accepts everything in the project's files that waits. */
  async trust() {
    const { changes } = await this.call("trust.review", { project: this.project });
    if (changes.length > 0)
      await this.call("trust.accept", { project: this.project, ids: changes.map(({ id }) => id) });
  }

  /** Connects the official MCP client. Its tool() names the project, and parses the JSON answer. */
  async agent(name = "test-agent") {
    const client = new Client({ name, version: "1.0.0" });
    await client.connect(new StreamableHTTPClientTransport(new URL(this.execURL)));
    this.clients.push(client);
    const tool = async (tool: string, args = {}) => {
      const result = await client.callTool({ name: tool, arguments: { project: this.project, ...args } });
      return Object.assign(JSON.parse(result.content[0].text), { isError: !!result.isError });
    };
    return { client, tool };
  }

  async dispose() {
    await Promise.allSettled(this.clients.map((client) => client.close()));
    await this.stop();
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 5 });
  }
}
