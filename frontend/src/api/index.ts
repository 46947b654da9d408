export * from "./call";
export * from "./desktop";
export * from "./events";
export * from "./hooks";
export * from "./refresh";
export type * from "./types.gen";
