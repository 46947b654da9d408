export { FindingsNote } from "./FindingsNote";
export { FindingsStrip } from "./FindingsStrip";
