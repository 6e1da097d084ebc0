import { useState } from "preact/hooks";
import type { Result } from "../../data/api.ts";
import { attempt } from "../../data/change.ts";
import { useSteadyQuery } from "../../data/query.ts";
import { go, hrefWithin } from "../../shell/router.ts";
import { Button, IconButton } from "../../ui/buttons.ts";
import { Menu } from "../../ui/control.ts";
import { openDialog } from "../../ui/dialog.ts";
import { htm, type View } from "../../ui/html.ts";
import { useKeys } from "../../ui/keys.ts";
import { Badge } from "../../ui/marks.ts";
import { loaded } from "../../ui/states.ts";
import { statusWords, words } from "../../words/common.ts";
import { phraseFor } from "../../words/language.ts";
import { Entries } from "./entries.ts";
import { Composer, HandOffDialog } from "./thread_forms.ts";
import { threadWords } from "./words.ts";

type Thread = Result<"read">;

const STATUSES = ["OPEN", "IN_REVIEW", "BLOCKED", "CLOSED"];
const ENTRIES_AT_FIRST = 50;

export function Turn({ my_turn, ball, closed }: Pick<Thread, "my_turn" | "ball" | "closed">): View {
  if (my_turn) return htm`<${Badge} tone="accent" text=${threadWords.yourTurn} />`;
  return htm`<${Badge} text=${!closed && ball && threadWords.turnOf(ball)} />`;
}

export function Conversation({ topic }: { topic: string }): View {
  // Once earlier entries were asked for, the first one shown stays, however many arrive after it.
  const [first, setFirst] = useState<number>();
  const range = first === undefined ? { limit: ENTRIES_AT_FIRST } : { from_entry: first };
  const answer = useSteadyQuery("read", { topic, ...range });
  const close = () => go(hrefWithin("threads"));
  useKeys({ escape: close, r: () => document.querySelector<HTMLElement>(".composer textarea")?.focus() });
  const body = loaded(answer, (thread) => {
    // Each time doubles what is shown, so that the start of a long thread is a few clicks away.
    const showOlder = (): void => setFirst(Math.max(0, thread.entry_count - 2 * thread.entries.length));
    return htm`<${Entries} thread=${thread} showOlder=${showOlder} /><${Composer} topic=${topic} />`;
  });
  return htm`
    <section class="panel conversation" aria-label=${topic}>
      <header>
        <h2 class="truncate">${topic}</h2>
        ${answer.data ? htm`<${ThreadStatus} thread=${answer.data} />` : htm`<span class="grow" />`}
        <${IconButton} icon="close" label=${words.close} shortcut="Esc" onClick=${close} />
      </header>
      ${body}
    </section>
  `;
}

function ThreadStatus({ thread }: { thread: Thread }): View {
  const { topic, status } = thread;
  const statuses = STATUSES.map((value) => ({ value, label: phraseFor(statusWords, value.toLowerCase()) }));
  const setStatus = (status: string) => attempt("set-status", { topic, status });
  return htm`
    <${Turn} ...${thread} />
    <span class="grow" />
    <${Menu} label=${words.status} value=${status} options=${statuses} onChange=${setStatus} />
    <${Button} label=${threadWords.handOff} onClick=${() => openDialog(HandOffDialog, { topic })} />
  `;
}
