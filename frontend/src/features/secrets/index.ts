export { KeychainWarning } from "./keychain";
export { SecretDialog } from "./SecretDialog";
