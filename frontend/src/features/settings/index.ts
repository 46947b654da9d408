export { AddressForm } from "./AddressForm";
export { Row, Rows } from "./Row";
export { saveSettings } from "./save";
