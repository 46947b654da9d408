export { Blocked } from "./Blocked";
export { ConfinementMark, confinementWords } from "./ConfinementMark";
export { Exits } from "./Exits";
export { NeedName } from "./NeedName";
export { SandboxOffer, useSandboxOffer } from "./Offer";
export { CardPorts, OtherPorts } from "./Ports";
export { SandboxBanner } from "./SandboxBanner";
