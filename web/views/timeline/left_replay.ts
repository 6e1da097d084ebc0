import { signal } from "@preact/signals";
import { href, type Route, route } from "../../shell/router.ts";
import { IconButton } from "../../ui/buttons.ts";
import { htm, type View } from "../../ui/html.ts";
import { Icon } from "../../ui/icon.ts";
import { words } from "../../words/common.ts";
import { timelineWords } from "./words.ts";

/** The address of the past moment that the person came from. Set until they go on to yet another view. */
const leftReplay = signal<string | undefined>(undefined);

function showsPast({ path, query }: Route): boolean {
  return path[0] === "timeline" && path[1] === "replay" && query.clock !== undefined;
}

// Watching the address catches every way out: a card, a link in a panel, a search hit or a key.
let previous = route.peek();
route.subscribe((current) => {
  const [from, to] = [previous.path[0], current.path[0]];
  if (to === "timeline") leftReplay.value = undefined;
  else if (showsPast(previous)) leftReplay.value = href(previous.path, previous.query);
  // An address by id only leads on to the record's own view.
  else if (to !== from && from !== "id") leftReplay.value = undefined;
  previous = current;
});

/** Every other view shows the present, which looks just like the past that was on screen a moment ago. */
export function LeftReplayBanner(): View {
  if (!leftReplay.value) return null;
  return htm`
    <div class="banner accent left-replay" role="status">
      <strong>${timelineWords.leftReplay}</strong>
      <p class="soft">${timelineWords.leftReplayHint}</p>
      <a class="button" href=${leftReplay.value}><${Icon} name="left" />${timelineWords.backToReplay}</a>
      <${IconButton} icon="close" label=${words.close} onClick=${() => leftReplay.value = undefined} />
    </div>
  `;
}
