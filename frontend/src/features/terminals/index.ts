export { asksInTerminal, summary, useTerminalAgents } from "./state";
export { TerminalBadges, TerminalItem, TerminalList } from "./views";
