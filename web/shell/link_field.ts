import { useRef, useState } from "preact/hooks";
import { type ApiError, call } from "../data/api.ts";
import { adoptLink } from "../data/token.ts";
import { htm, type View, withValue } from "../ui/html.ts";
import { words } from "../words/common.ts";
import { shellWords } from "./words.ts";

/** Takes the link that `cockpit serve` printed, and says why if it does not let the page in. */
export function LinkField(): View {
  const [problem, setProblem] = useState("");
  const latest = useRef("");
  async function onInput(link: string): Promise<void> {
    latest.current = link;
    setProblem("");
    const found = await tryLink(link);
    if (latest.current === link) setProblem(found);
  }
  return htm`
    <input
      class="link-field"
      type="url"
      autocomplete="off"
      aria-label=${shellWords.link}
      aria-invalid=${problem !== ""}
      placeholder="${location.origin}/#token=…"
      onInput=${withValue(onInput)}
    />
    <p class="link-problem" role="status">${problem}</p>
  `;
}

/** What is wrong with the link; empty if nothing is. */
async function tryLink(link: string): Promise<string> {
  if (link.trim() === "") return "";
  if (!adoptLink(link)) return shellWords.linkLacksToken;
  try {
    await call("whoami", {});
    return "";
  } catch (error) {
    if ((error as ApiError).code !== "locked") return words.unreachable;
    // Another port is not wrong in itself, since a tunnel may change it. It only explains a refusal.
    const port = URL.parse(link.trim())?.port;
    return port && port !== location.port ? shellWords.linkOfOtherPort(port) : shellWords.linkRefused;
  }
}
