import { h, render } from "preact";
import { stayConnected } from "./data/connection.ts";
import { followAddress } from "./shell/router.ts";
import { applySettings } from "./shell/settings.ts";
import { Shell } from "./shell/shell.ts";
import { guardClicks } from "./ui/click_guard.ts";
import { guardTyping } from "./ui/typing.ts";

applySettings();
followAddress();
stayConnected();
guardClicks();
guardTyping();
render(h(Shell, null), document.body);
