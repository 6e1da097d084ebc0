import { useMemo } from "preact/hooks";
import type { Result } from "../../data/api.ts";
import { attempt } from "../../data/change.ts";
import { useQuery } from "../../data/query.ts";
import { entryHref, idHref, recordHref } from "../../shell/records.ts";
import { go } from "../../shell/router.ts";
import { Button } from "../../ui/buttons.ts";
import { classes, htm, type View } from "../../ui/html.ts";
import { Icon } from "../../ui/icon.ts";
import { Markdown } from "../../ui/markdown.ts";
import { Age, Avatar, Badge, Branch } from "../../ui/marks.ts";
import { withoutMarks } from "../../ui/plain_text.ts";
import { threadWords } from "./words.ts";

interface Props {
  topic: string;
  entry: Result<"read">["entries"][number];
  fresh: boolean;
  linked: boolean;
}

/** Enough of a body to hold the line that a title was made from. */
const OPENING_CHARS = 1_000;

export function EntryView({ topic, entry, fresh, linked }: Props): View {
  const { entry_id, agent, role, type, title, body, links } = entry;
  const showsTitle = useMemo(() => !opensWith(body, title), [body, title]);
  return htm`
    <article class=${classes("entry", fresh && "fresh", linked && "linked")}>
      <${Avatar} name=${agent} />
      <header class="cluster">
        <strong>${agent}</strong><span class="muted small">${role}</span>
        <a class="small" href=${entryHref(topic, entry_id)}><${Age} time=${entry.timestamp || entry_id} /></a>
        <${Badge} text=${type !== "Note" && type} />
        <${Branch} name=${entry.unmerged} />
        <${Badge} tone="warn" text=${entry.pending && threadWords.notPushed} title=${threadWords.notPushedHint} />
        <${Badge} tone="accent" text=${fresh && threadWords.new} />
      </header>
      ${showsTitle && htm`<h3>${title}</h3>`}
      <${Markdown} text=${body} />
      <footer class="cluster">
        ${links.map((id) => htm`<a class="badge" href=${idHref(id)}>${id}</a>`)}
        ${type.toLowerCase() === "decision" && htm`<${AdrOfEntry} topic=${topic} entryId=${entry_id} />`}
      </footer>
    </article>
  `;
}

/** A title that was taken from the first line would only repeat it. */
function opensWith(body: string, title: string): boolean {
  const start = title.replace(/…$/, "").toLowerCase();
  const opening = body.trim().slice(0, OPENING_CHARS).toLowerCase();
  return opening.startsWith(start) || withoutMarks(opening).startsWith(start);
}

/** A link to the entry's ADR, or else the way to make one. */
function AdrOfEntry({ topic, entryId }: { topic: string; entryId: string }): View {
  const { data } = useQuery("adr promoted", { topic });
  // Holds the button's height, so that the entries do not move when it comes.
  if (!data) return htm`<span class="text-button" />`;
  const adr = data.adrs.find(({ entry_id }) => entry_id === entryId);
  if (adr) return htm`<a class="button" href=${recordHref("adr", adr.id)}><${Icon} name="adr" />${adr.label}</a>`;
  async function promote(): Promise<void> {
    const made = await attempt("adr promote", { entry: entryId });
    if (made) go(recordHref("adr", made.id));
  }
  return htm`<${Button} icon="adr" label=${threadWords.makeAdr} onClick=${promote} />`;
}
