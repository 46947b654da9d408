// biome-ignore-all lint/performance/useDomNodeTextContent: these tests read what is rendered, with its line breaks
import { type ChildProcess, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { dirname, join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { App } from "../support/app";
import { Inspector } from "./inspector";

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** A scratch desktop session with the real window in it. Input is real X input; only reading goes through the inspector. */
export class Desktop {
  app = new App();
  program = join(dirname(this.app.bin), "runboard-desktop");
  /** What has gone over the session bus to a notification server. */
  notifications = "";
  page: Inspector;
  process: ChildProcess;
  private children: ChildProcess[] = [];

  private spawn(program: string, args: string[], env = {}) {
    const child = spawn(program, args, { env: { ...this.app.env, ...env }, cwd: this.app.home });
    child.stderr.resume();
    this.children.push(child);
    return child;
  }

  async startSession() {
    const { app } = this;
    // A bus that starts no services, so that nothing outlives the test.
    const bus = `unix:path=${join(app.dir, "bus")}`;
    const allowAll = '<allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/>';
    const config = join(app.dir, "bus.conf");
    app.write(config, `<busconfig><listen>${bus}</listen><policy context="default">${allowAll}</policy></busconfig>`);
    const { DISPLAY, XAUTHORITY } = process.env;
    Object.assign(app.env, { DISPLAY, XAUTHORITY, DBUS_SESSION_BUS_ADDRESS: bus, NO_AT_BRIDGE: "1" });
    await once(this.spawn("dbus-daemon", ["--config-file", config, "--nofork", "--print-address"]).stdout, "data");
    const monitor = this.spawn("dbus-monitor", ["interface=org.freedesktop.Notifications"]);
    monitor.stdout.on("data", (text) => {
      this.notifications += text;
    });
    await once(this.spawn("openbox", ["--startup", "echo ready"]).stdout, "data");
    // Links reach this in place of a browser.
    app.write(join(app.home, "bin/xdg-open"), `#!/bin/sh\necho "$1" >> "$HOME/opened"\n`);
    execFileSync("chmod", ["+x", join(app.home, "bin/xdg-open")]);
    app.env.PATH = `${join(app.home, "bin")}:${app.env.PATH}`;
    app.execURL = `http://127.0.0.1:${await freePort()}/mcp`;
  }

  async launch(...args: string[]) {
    await this.inspect(await this.spawnWindow(...args));
  }

  /** Gives the inspector's port. */
  async spawnWindow(...args: string[]) {
    const port = await freePort();
    this.process = this.spawn(this.program, ["--listen", new URL(this.app.execURL).host, ...args], {
      WEBKIT_INSPECTOR_HTTP_SERVER: `127.0.0.1:${port}`,
    });
    return port;
  }

  async inspect(port: number) {
    await expect.poll(() => this.window()).not.toBe("");
    await expect(async () => {
      this.page = await Inspector.connect(port);
    }).toPass();
    await expect.poll(() => this.text()).not.toBe("");
  }

  xdotool(...args) {
    return spawnSync("xdotool", args.map(String), { env: this.app.env, encoding: "utf8" }).stdout.trim();
  }

  /** Types a text and presses Enter. */
  enter(text: string) {
    this.xdotool("type", text);
    this.xdotool("key", "Return");
  }

  /** The X id of a visible window, or "". */
  window(title = "Runboard") {
    return this.xdotool("search", "--onlyvisible", "--name", `^${title}$`);
  }

  text(selector = "body") {
    return this.page.evaluate(
      (query) => [...document.querySelectorAll(query)].map((e) => e.innerText).join("\n"),
      selector,
    );
  }

  /** Waits until the page shows a text. */
  async sees(text: string | RegExp, selector = "body") {
    await expect.poll(() => this.text(selector)).toMatch(text);
  }

  /** Waits for an enabled, uncovered control whose name matches, and gives its middle. */
  async find(name: RegExp, selector = "button, a, [role=button], tr, [role=tab]") {
    const locate = (source, query) => {
      for (const element of document.querySelectorAll(query)) {
        const label = element.getAttribute("aria-label") ?? element.innerText;
        const { x, y, width, height } = element.getBoundingClientRect();
        const middle = [Math.round(x + width / 2), Math.round(y + height / 2)];
        const usable =
          !element.matches(":disabled, [aria-disabled=true]") &&
          document.getAnimations().every((a) => a.playState !== "running" || a.effect.getTiming().iterations > 1);
        if (
          new RegExp(source).test(label.trim()) &&
          usable &&
          element.contains(document.elementFromPoint(middle[0], middle[1]))
        )
          return middle;
      }
    };
    let middle: [number, number];
    await expect(async () => {
      middle = await this.page.evaluate(locate, name.source, selector);
      expect(middle, `a control named ${name}`).toBeDefined();
    }).toPass({ timeout: 40_000, intervals: [50] });
    return middle;
  }

  pointAt([x, y]) {
    this.xdotool("mousemove", "--window", this.window(), x, y);
  }

  async click(name: RegExp, selector?: string) {
    this.pointAt(await this.find(name, selector));
    this.xdotool("click", 1);
  }

  /** The drawn lines of a card's changes that match a selector. Each file's lines are in a shadow root. */
  diffLines(selector = ""): Promise<string[]> {
    return this.page.evaluate(
      (query) =>
        [...document.querySelectorAll("diffs-container")]
          .flatMap((file) => [...file.shadowRoot.querySelectorAll(`[data-line]${query}`)])
          .map((line) => line.textContent.trim()),
      selector,
    );
  }

  /** Comments on a line of a card's changes, with the button that shows in its gutter. */
  async comment(line: RegExp, text: string) {
    const locate = (source, query) => {
      const found = [...document.querySelectorAll("diffs-container")]
        .flatMap((file) => [...file.shadowRoot.querySelectorAll(query)])
        .find((element) => new RegExp(source).test(element.textContent));
      const box = found?.getBoundingClientRect();
      return box && [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)];
    };
    const middleOf = async (name: RegExp, query: string) => {
      await expect.poll(() => this.page.evaluate(locate, name.source, query)).toBeTruthy();
      return this.page.evaluate(locate, name.source, query);
    };
    const [x, y] = await middleOf(line, "[data-line]");
    this.pointAt([x, y]);
    await expect.poll(async () => Math.abs((await middleOf(/^/, "[data-utility-button]"))[1] - y)).toBeLessThan(5);
    this.pointAt(await middleOf(/^/, "[data-utility-button]"));
    this.xdotool("click", 1);
    await expect.poll(() => this.page.evaluate(() => document.activeElement.matches("textarea"))).toBe(true);
    this.xdotool("type", text);
    this.xdotool("key", "ctrl+Return");
    await this.sees(text, "[data-changes] article");
  }

  screenshot(path: string) {
    execFileSync("import", ["-window", this.window(), path], { env: this.app.env });
  }

  /** Waits for the app to end by itself. */
  async exited() {
    if (this.process.exitCode === null && this.process.signalCode === null) await once(this.process, "exit");
    this.page.close();
    return this.process.exitCode;
  }

  async dispose() {
    this.page?.close();
    for (const child of this.children.reverse()) {
      if (child.kill()) await once(child, "exit");
    }
    await this.app.dispose();
  }
}

export const test = base.extend<{ desktop: Desktop }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  desktop: async ({}, use, info) => {
    const desktop = new Desktop();
    await desktop.startSession();
    await use(desktop);
    if (info.status !== "passed") spawnSync("import", ["-window", "root", info.outputPath("screen.png")]);
    await desktop.dispose();
  },
});
