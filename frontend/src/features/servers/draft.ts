import type { Destination, Server, ServerEdit, ServerSpec } from "@/api";
import { createStore, useStore } from "@/lib/store";

/** Unsaved edits by project, at most one for each server. They may hold tokens, so they stay in memory alone. */
export const drafts = createStore<ReadonlyMap<string, ServerEdit[]>>(new Map());

const none: ServerEdit[] = [];

export const useDraft = (project: string) => useStore(drafts).get(project) ?? none;

export function changeDraft(project: string, change: (edits: ServerEdit[]) => ServerEdit[]) {
  drafts.set(new Map(drafts.get()).set(project, change(drafts.get().get(project) ?? none)));
}

/** The ids of the values that the owner marked as secret in the review. They outlast the dialog, as the draft does. */
const marks = createStore<string[]>([]);

export const useMarks = () => useStore(marks);

export function markValue(id: string, secret: boolean) {
  const others = marks.get().filter((other) => other !== id);
  marks.set(secret ? [...others, id] : others);
}

/** A server as the table shows it: the saved entry, the unsaved edit, or both. */
export interface Row {
  /** The saved name, which a rename keeps until it is saved. */
  key: string;
  name: string;
  spec: ServerSpec;
  enabled: boolean;
  server?: Server;
  edit?: ServerEdit;
}

export const keyOf = (edit: ServerEdit) => edit.replace ?? edit.name;

export function rowsOf(servers: Server[], edits: ServerEdit[]): Row[] {
  const rows = new Map<string, Row>();
  for (const server of servers) {
    const { name, spec, enabled } = server;
    rows.set(name, { key: name, name, spec, enabled, server });
  }
  for (const edit of edits) {
    const key = keyOf(edit);
    const saved = rows.get(key);
    const { name, spec } = edit;
    if (spec) rows.set(key, { key, name, spec, enabled: !spec.disabled, server: saved?.server, edit });
    else if (saved) rows.set(key, { ...saved, enabled: edit.kind === "enable", edit });
  }
  return [...rows.values()].sort((a, b) => a.key.localeCompare(b.key));
}

export const unstage = (edits: ServerEdit[], key?: string) => edits.filter((edit) => keyOf(edit) !== key);

/** Adds an edit in place of any other of the same server. */
export const stage = (edits: ServerEdit[], edit: ServerEdit) => [...unstage(edits, keyOf(edit)), edit];

export function switched(edits: ServerEdit[], row: Row, on: boolean, destination?: Destination): ServerEdit[] {
  if (row.edit?.spec) return stage(edits, { ...row.edit, spec: { ...row.edit.spec, disabled: !on } });
  if (on === row.server?.enabled && !destination) return unstage(edits, row.key);
  return stage(edits, { kind: on ? "enable" : "disable", name: row.key, destination });
}

export function removed(edits: ServerEdit[], row: Row): ServerEdit[] {
  return row.server ? stage(edits, { kind: "remove", name: row.key }) : unstage(edits, row.key);
}
