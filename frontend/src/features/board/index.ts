export { CardChecks } from "./CardChecks";
export { chipsOf } from "./checks";
export { FactsContext, useBoardFacts, useFacts } from "./context";
export { cursor, openCard } from "./cursor";
export { CardContent } from "./panel/CardPanel";
