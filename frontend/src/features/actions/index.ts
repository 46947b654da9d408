export { ActionToolbar } from "./ActionToolbar";
export { usePressAction } from "./press";
