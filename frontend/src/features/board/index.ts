export { chipsOf } from "./checks";
export { cursor, openCard } from "./cursor";
