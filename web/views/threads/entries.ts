import { useLayoutEffect, useRef } from "preact/hooks";
import type { Result } from "../../data/api.ts";
import { attempt } from "../../data/change.ts";
import { refresh } from "../../data/query.ts";
import { entryHref, idHref, recordHref } from "../../shell/records.ts";
import { go, route } from "../../shell/router.ts";
import { Button } from "../../ui/buttons.ts";
import { classes, htm, type View } from "../../ui/html.ts";
import { Markdown } from "../../ui/markdown.ts";
import { Age, Avatar, Badge, Branch } from "../../ui/marks.ts";
import { threadWords } from "./words.ts";

type Thread = Result<"read">;

/** Within this of the end, the list follows new entries. */
const AT_END_PX = 40;

/** Opens at the linked entry, else at the first unread one, else at the end. */
export function Entries({ thread, showOlder }: { thread: Thread; showOlder(): void }): View {
  const { topic, opening, entries, remaining, sync_problem } = thread;
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  // The server clears an entry's mark as it is read; here it stays until the reader leaves the thread.
  const fresh = useRef(new Set<string>()).current;
  for (const { unread, entry_id } of entries) if (unread) fresh.add(entry_id);
  useLayoutEffect(() => void (fresh.size > 0 && refresh()), [fresh.size]);

  const linked = route.value.query.entry;
  const reached = entries.some(({ entry_id }) => entry_id === linked);
  useLayoutEffect(() => {
    if (following.current) scroller.current!.scrollTo(0, scroller.current!.scrollHeight);
  }, [entries.at(-1)?.entry_id]);
  useLayoutEffect(() => {
    scroller.current!.querySelector(reached ? ".linked" : ".fresh")?.scrollIntoView();
  }, [linked, reached]);
  useLayoutEffect(() => {
    if (linked && !reached && remaining > 0) showOlder();
  }, [linked, remaining]);
  function onScroll(): void {
    const { scrollTop, clientHeight, scrollHeight } = scroller.current!;
    following.current = scrollTop + clientHeight > scrollHeight - AT_END_PX;
  }

  const articles = entries.map((entry) => {
    const marks = { fresh: fresh.has(entry.entry_id), linked: entry.entry_id === linked };
    return htm`<${EntryView} key=${entry.entry_id} topic=${topic} entry=${entry} ...${marks} />`;
  });
  const behind = htm`<div class="notice warn"><strong>${threadWords.syncFailed}</strong><p>${sync_problem}</p></div>`;
  return htm`
    <div class="entries" tabindex="0" ref=${scroller} onScroll=${onScroll}>
      ${opening && htm`<${Markdown} text=${opening} />`}
      ${remaining > 0 && htm`<${Button} label=${threadWords.older(remaining)} onClick=${showOlder} />`}
      ${articles}
      ${sync_problem && behind}
    </div>
  `;
}

interface EntryProps {
  topic: string;
  entry: Thread["entries"][number];
  fresh: boolean;
  linked: boolean;
}

function EntryView({ topic, entry, fresh, linked }: EntryProps): View {
  const { entry_id, agent, role, type, title, body, links } = entry;
  async function promote(): Promise<void> {
    const adr = await attempt("adr promote", { entry: entry_id });
    if (adr) go(recordHref("adr", adr.id));
  }
  // A title that was taken from the first line would only repeat it.
  const repeats = body.toLowerCase().startsWith(title.replace(/…$/, "").toLowerCase());
  return htm`
    <article class=${classes("entry", fresh && "fresh", linked && "linked")}>
      <${Avatar} name=${agent} />
      <header class="cluster">
        <strong>${agent}</strong><span class="muted small">${role}</span>
        <a class="small" href=${entryHref(topic, entry_id)}><${Age} time=${entry.timestamp || entry_id} /></a>
        <${Badge} text=${type !== "Note" && type} />
        <${Branch} name=${entry.unmerged} />
        <${Badge} tone="warn" text=${entry.pending && threadWords.notPushed} />
        <${Badge} tone="accent" text=${fresh && threadWords.new} />
      </header>
      ${!repeats && htm`<h3>${title}</h3>`}
      <${Markdown} text=${body} />
      <footer class="cluster">
        ${links.map((id) => htm`<a class="badge" href=${idHref(id)}>${id}</a>`)}
        ${type === "Decision" && htm`<${Button} icon="adr" label=${threadWords.makeAdr} onClick=${promote} />`}
      </footer>
    </article>
  `;
}
