import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect } from "@playwright/test";

const login = "/org/freedesktop/secrets/collection/login";

/** A real GNOME Keyring on a private D-Bus, which can start no service and no dialog by itself. */
export class Keyring {
  private dir = mkdtempSync(join(tmpdir(), "keyring-"));
  private children: ChildProcess[] = [];
  /** What leads a process to it. */
  env = { DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(this.dir, "bus")}` };
  private own = { ...this.env, PATH: process.env.PATH, HOME: this.dir, XDG_RUNTIME_DIR: this.dir };

  async start() {
    const config = join(this.dir, "bus.conf");
    const policy = '<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>';
    writeFileSync(
      config,
      `<busconfig><type>session</type><listen>${this.env.DBUS_SESSION_BUS_ADDRESS}</listen>
      <policy context="default">${policy}</policy></busconfig>`,
    );
    const bus = await this.spawn("dbus-daemon", "--nofork", "--print-address", "--config-file", config);
    await once(bus.stdout, "data");
    const daemon = await this.spawn("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets");
    daemon.stdin.end("test");
    const locked = [
      login,
      "org.freedesktop.DBus.Properties.Get",
      "string:org.freedesktop.Secret.Collection",
      "string:Locked",
    ];
    await expect.poll(() => this.send(...locked).catch(String), { intervals: [50] }).toContain("boolean false");
  }

  private async spawn(program: string, ...args: string[]) {
    const child = spawn(program, args, { env: this.own, stdio: ["pipe", "pipe", "ignore"] });
    await once(child, "spawn");
    this.children.push(child);
    return child;
  }

  private async run(program: string, ...args: string[]) {
    return (await promisify(execFile)(program, args, { env: this.own })).stdout;
  }

  private send(...call: string[]) {
    return this.run("dbus-send", "--session", "--print-reply", "--dest=org.freedesktop.secrets", ...call);
  }

  /** Every entry with its value, as the system's own tool prints it. */
  contents() {
    return this.run("secret-tool", "search", "--all", "xdg:schema", "org.freedesktop.Secret.Generic");
  }

  async dispose() {
    for (const child of this.children.toReversed()) if (child.kill("SIGKILL")) await once(child, "exit");
    rmSync(this.dir, { recursive: true, force: true });
  }
}
