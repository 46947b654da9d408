export { Counts, FileIcon } from "./marks";
export { Summary } from "./Summary";
export { useWork } from "./useWork";
