import { once } from "node:events";
import WebSocket from "ws";

/** Reads the real window's page through WebKit's remote inspector. */
export class Inspector {
  private target = "";
  private nextID = 0;
  private waiting = new Map();

  private constructor(private socket: WebSocket) {}

  /** Rejects while the window has no page yet. */
  static async connect(port: number) {
    const listing = await (await fetch(`http://127.0.0.1:${port}/`)).text();
    const path = /\/socket\/\d+\/\d+\/WebPage/.exec(listing)?.[0];
    if (!path) throw new Error("the inspector lists no page");
    const inspector = new Inspector(new WebSocket(`ws://127.0.0.1:${port}${path}`));
    inspector.socket.on("message", (data) => inspector.receive(JSON.parse(String(data))));
    while (!inspector.target) await once(inspector.socket, "message");
    return inspector;
  }

  private receive({ method, params }) {
    if (method === "Target.targetCreated" && params.targetInfo.type === "page")
      this.target = params.targetInfo.targetId;
    if (method === "Target.dispatchMessageFromTarget") {
      const reply = JSON.parse(params.message);
      this.waiting.get(reply.id)?.(reply);
      this.waiting.delete(reply.id);
    }
  }

  /** Calls a function in the page, and gives what it returns. */
  async evaluate(script, ...args) {
    const id = ++this.nextID;
    const expression = `(${script})(...${JSON.stringify(args)})`;
    const message = JSON.stringify({ id, method: "Runtime.evaluate", params: { expression, returnByValue: true } });
    const replied = new Promise<{ result; error }>((resolve) => this.waiting.set(id, resolve));
    this.socket.send(
      JSON.stringify({ id, method: "Target.sendMessageToTarget", params: { targetId: this.target, message } }),
    );
    const { result, error } = await replied;
    if (error || result.wasThrown) throw new Error(error?.message ?? result.result.description);
    return result.result.value;
  }

  close() {
    this.socket.terminate();
  }
}
