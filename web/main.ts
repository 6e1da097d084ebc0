import { h, render } from "preact";
import { stayConnected } from "./data/connection.ts";
import { followAddress } from "./shell/router.ts";
import { applySettings } from "./shell/settings.ts";
import { Shell } from "./shell/shell.ts";
import { guardClicks } from "./ui/click_guard.ts";

applySettings();
followAddress();
stayConnected();
guardClicks();
render(h(Shell, null), document.body);
