export { useWaiting } from "./waiting";
