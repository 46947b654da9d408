export { ConnectFoundDialog } from "./ConnectFoundDialog";
export { FirstCommandBanner } from "./FirstCommandBanner";
