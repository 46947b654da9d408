import { useEffect, useRef } from "react";
import { pause } from "@/lib/time";
import { connection, request } from "./call";
import { bridge } from "./desktop";
import type { AppEvent } from "./types.gen";

const listeners = new Set<(event: AppEvent) => void>();

/** Hears every event, in order, until the returned function is called. */
export function subscribe(listener: (event: AppEvent) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useEvents(listener: (event: AppEvent) => void) {
  const latest = useRef(listener);
  useEffect(() => {
    latest.current = listener;
  });
  useEffect(() => subscribe((event) => latest.current(event)), []);
}

function dispatch(json: string) {
  for (const event of JSON.parse(json) as AppEvent[]) for (const listener of listeners) listener(event);
}

async function readStream(body: NonNullable<Response["body"]>) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data:")) dispatch(line.slice(5));
  }
}

async function keepStreaming() {
  for (let failures = 0; ; failures++) {
    try {
      const response = await request("events");
      if (response.ok && response.body) {
        failures = 0;
        connection.set("connected");
        await readStream(response.body);
      }
    } catch {
      // A broken stream is handled like one that ended.
    }
    if (connection.get() === "signed-out") return;
    if (failures > 0) connection.set("disconnected");
    await pause(Math.min(2000, 100 * 2 ** failures));
  }
}

export function startEvents() {
  if (bridge) window.runtime?.EventsOn("events", dispatch);
  else void keepStreaming();
}
