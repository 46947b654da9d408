import "./styles.css";
import { adoptKey, reportFocus, startEvents } from "./api";
import { prepareFirstScreen } from "./frame/start";
import { repairLanguage } from "./lib/locale";
import { applyTheme } from "./lib/theme";

repairLanguage();
applyTheme();
adoptKey();
addEventListener("hashchange", () => adoptKey() && location.reload());
startEvents();
reportFocus();

// The backend answers while the bulk of the code loads.
void Promise.all([import("./frame/mount"), prepareFirstScreen()]).then(([{ mount }]) => mount());
