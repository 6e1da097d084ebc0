import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Result } from "../../data/api.ts";
import { refresh } from "../../data/query.ts";
import { route } from "../../shell/router.ts";
import { Button } from "../../ui/buttons.ts";
import { htm, type View } from "../../ui/html.ts";
import { Markdown } from "../../ui/markdown.ts";
import { notice } from "../../ui/notice.ts";
import { EntryView } from "./entry.ts";
import { threadWords } from "./words.ts";

type Thread = Result<"read">;

/** Within this of the end, the list follows new entries. */
const AT_END_PX = 40;

/** Opens at the linked entry, else at the first unread one, else at the end. */
export function Entries({ thread, showOlder }: { thread: Thread; showOlder(): void }): View {
  const { topic, opening, entries, sync_problem } = thread;
  const earlier = entries[0]?.index ?? 0;
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  // The server clears an entry's mark as it is read; here it stays until the reader leaves the thread.
  const fresh = useRef(new Set<string>()).current;
  for (const { unread, entry_id } of entries) if (unread) fresh.add(entry_id);
  useLayoutEffect(() => {
    // Reading has changed the counts of unread entries, which the server does not announce.
    if (fresh.size > 0) refresh();
  }, [fresh.size]);

  useSteadyPlace(scroller, entries[0]?.entry_id);
  const linked = route.value.query.entry;
  const reached = entries.some(({ entry_id }) => entry_id === linked);
  useLayoutEffect(() => {
    if (following.current) scroller.current!.scrollTo(0, scroller.current!.scrollHeight);
  }, [entries.at(-1)?.entry_id]);
  useLayoutEffect(() => {
    scroller.current!.querySelector(reached ? ".linked" : ".fresh")?.scrollIntoView();
  }, [linked, reached]);
  useLayoutEffect(() => {
    if (linked && !reached && earlier > 0) showOlder();
  }, [linked, earlier]);
  function onScroll(): void {
    const { scrollTop, clientHeight, scrollHeight } = scroller.current!;
    following.current = scrollTop + clientHeight > scrollHeight - AT_END_PX;
  }

  const articles = entries.map((entry) => {
    const marks = { fresh: fresh.has(entry.entry_id), linked: entry.entry_id === linked };
    return htm`<${EntryView} key=${entry.entry_id} topic=${topic} entry=${entry} ...${marks} />`;
  });
  return htm`
    <div class="entries" tabindex="0" ref=${scroller} onScroll=${onScroll}>
      ${earlier === 0 && opening && htm`<${Markdown} text=${opening} />`}
      ${earlier > 0 && htm`<${Button} label=${threadWords.older(earlier)} onClick=${showOlder} />`}
      ${articles}
      ${sync_problem && notice("warn", threadWords.syncFailed, sync_problem)}
    </div>
  `;
}

/** Keeps the entry that is being read where it is on the screen, when entries come or go above it. */
function useSteadyPlace(scroller: RefObject<HTMLElement | null>, firstId: string | undefined): void {
  // Measured while rendering, which is the last moment at which the page still shows the earlier entries.
  const anchor = useMemo(() => scroller.current && lastEntryInView(scroller.current), [firstId]);
  useLayoutEffect(() => {
    if (!anchor?.entry.isConnected) return;
    scroller.current!.scrollTop += anchor.entry.getBoundingClientRect().top - anchor.top;
  }, [anchor]);
}

/** The last and not the first, because the first may be about to go. */
function lastEntryInView(scroller: HTMLElement): { entry: Element; top: number } | undefined {
  const { bottom } = scroller.getBoundingClientRect();
  const entry = [...scroller.querySelectorAll(".entry")].findLast((each) => each.getBoundingClientRect().top < bottom);
  return entry && { entry, top: entry.getBoundingClientRect().top };
}
