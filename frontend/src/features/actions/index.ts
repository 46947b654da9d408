export { ActionToolbar } from "./ActionToolbar";
export { usePressAction } from "./press";
export { workingShortcut } from "./shortcuts";
