import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Result } from "../../data/api.ts";
import { attempt } from "../../data/change.ts";
import { refresh, useSteadyQuery } from "../../data/query.ts";
import { entryHref, idHref, recordHref } from "../../shell/records.ts";
import { go, hrefWithin, route } from "../../shell/router.ts";
import { Button, IconButton } from "../../ui/buttons.ts";
import { openDialog } from "../../ui/dialog.ts";
import { classes, htm, type View, withValue } from "../../ui/html.ts";
import { useKeys } from "../../ui/keys.ts";
import { Markdown } from "../../ui/markdown.ts";
import { Age, Avatar, Badge, Branch } from "../../ui/marks.ts";
import { loaded } from "../../ui/states.ts";
import { statusWords, words } from "../../words/common.ts";
import { phraseFor } from "../../words/language.ts";
import { Composer, HandOffDialog } from "./thread_forms.ts";
import { threadWords } from "./words.ts";

type Thread = Result<"read">;
type Entry = Thread["entries"][number];

const STATUSES = ["OPEN", "IN_REVIEW", "BLOCKED", "CLOSED"];
const ENTRIES_AT_FIRST = 50;

export function Turn({ my_turn, ball }: Pick<Thread, "my_turn" | "ball">): View {
  return my_turn
    ? htm`<${Badge} tone="accent" text=${threadWords.yourTurn} />`
    : ball && htm`<${Badge} text=${threadWords.turnOf(ball)} />`;
}

export function Conversation({ topic }: { topic: string }): View {
  const [limit, setLimit] = useState(ENTRIES_AT_FIRST);
  const answer = useSteadyQuery("read", { topic, limit });
  const close = () => go(hrefWithin("threads"));
  useKeys({ escape: close, r: () => document.querySelector<HTMLElement>(".composer textarea")?.focus() });
  return htm`<section class="panel conversation" aria-label=${topic}>
    <header>
      <h2 class="truncate">${topic}</h2>
      ${answer.data && htm`<${Standing} thread=${answer.data} />`}
      <${IconButton} icon="close" label=${words.close} shortcut="Esc" onClick=${close} />
    </header>
    ${
    loaded(answer, (thread) =>
      htm`<${Entries} thread=${thread} showOlder=${() =>
        setLimit(2 * thread.entries.length)} /><${Composer} topic=${topic} />`)
  }
  </section>`;
}

function Standing({ thread }: { thread: Thread }): View {
  const { topic, status, entries } = thread;
  const speakers = [...new Set(entries.map(({ agent }) => agent))];
  return htm`
    <${Turn} ...${thread} />
    <span class="grow" />
    <select aria-label=${words.status} value=${status} onChange=${
    withValue((status) => attempt("set-status", { topic, status }))
  }>
      ${
    [...new Set([...STATUSES, status])].map((value) =>
      htm`<option value=${value}>${phraseFor(statusWords, value.toLowerCase())}</option>`
    )
  }
    </select>
    <${Button} label=${threadWords.handOff} onClick=${() => openDialog(HandOffDialog, { topic, speakers })} />
  `;
}

function Entries({ thread, showOlder }: { thread: Thread; showOlder(): void }): View {
  const { topic, opening, entries, remaining, sync_problem } = thread;
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  // The server clears an entry's mark as it is read; here it stays until the reader leaves the thread.
  const fresh = useRef(new Set<string>()).current;
  for (const { unread, entry_id } of entries) if (unread) fresh.add(entry_id);
  useLayoutEffect(() => void (fresh.size > 0 && refresh()), [fresh.size]);

  const linked = route.value.query.entry;
  const reached = entries.some(({ entry_id }) => entry_id === linked);
  useLayoutEffect(() => void (following.current && scroller.current!.scrollTo(0, scroller.current!.scrollHeight)), [
    entries.at(-1)?.entry_id,
  ]);
  useLayoutEffect(() => scroller.current!.querySelector(reached ? ".linked" : ".fresh")?.scrollIntoView(), [
    linked,
    reached,
  ]);
  useLayoutEffect(() => void (linked && !reached && remaining > 0 && showOlder()), [linked, remaining]);
  function onScroll(): void {
    const { scrollTop, clientHeight, scrollHeight } = scroller.current!;
    following.current = scrollTop + clientHeight > scrollHeight - 40;
  }

  return htm`<div class="entries" tabindex="0" ref=${scroller} onScroll=${onScroll}>
    ${
    sync_problem && htm`<div class="notice warn"><strong>${threadWords.syncFailed}</strong><p>${sync_problem}</p></div>`
  }
    ${opening && htm`<${Markdown} text=${opening} />`}
    ${remaining > 0 && htm`<${Button} label=${threadWords.older(remaining)} onClick=${showOlder} />`}
    ${
    entries.map((entry) =>
      htm`<${EntryView} key=${entry.entry_id} topic=${topic} entry=${entry} fresh=${fresh.has(entry.entry_id)} linked=${
        entry.entry_id === linked
      } />`
    )
  }
  </div>`;
}

function EntryView(
  { topic, entry, fresh, linked }: { topic: string; entry: Entry; fresh: boolean; linked: boolean },
): View {
  const { entry_id, agent, role, type, title, body, links } = entry;
  async function promote(): Promise<void> {
    const adr = await attempt("adr promote", { entry: entry_id });
    if (adr) go(recordHref("adr", adr.id));
  }
  // A title that was taken from the first line would only repeat it.
  const repeats = body.toLowerCase().startsWith(title.replace(/…$/, "").toLowerCase());
  return htm`<article class=${classes("entry", fresh && "fresh", linked && "linked")}>
    <${Avatar} name=${agent} />
    <header class="cluster">
      <strong>${agent}</strong><span class="muted small">${role}</span>
      <a href=${entryHref(topic, entry_id)}><${Age} time=${entry.timestamp || entry_id} /></a>
      ${type !== "Note" && htm`<${Badge} text=${type} />`}
      <${Branch} name=${entry.unmerged} />
      ${entry.pending && htm`<${Badge} tone="warn" text=${threadWords.notPushed} />`}
      ${fresh && htm`<${Badge} tone="accent" text=${threadWords.new} />`}
    </header>
    ${!repeats && htm`<h3>${title}</h3>`}
    <${Markdown} text=${body} />
    ${
    (links.length > 0 || type === "Decision") && htm`<footer class="cluster">
      ${links.map((id) => htm`<a class="badge" href=${idHref(id)}>${id}</a>`)}
      ${type === "Decision" && htm`<${Button} icon="adr" label=${threadWords.makeAdr} onClick=${promote} />`}
    </footer>`
  }
  </article>`;
}
