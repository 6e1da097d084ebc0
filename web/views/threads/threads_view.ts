import type { Result } from "../../data/api.ts";
import { useQuery } from "../../data/query.ts";
import { href, route } from "../../shell/router.ts";
import { Button } from "../../ui/buttons.ts";
import { openDialog } from "../../ui/dialog.ts";
import { Filter, filtered } from "../../ui/filter.ts";
import { classes, htm, type View } from "../../ui/html.ts";
import { useKeys } from "../../ui/keys.ts";
import { Page } from "../../ui/layout.ts";
import { Age, Badge } from "../../ui/marks.ts";
import { Row } from "../../ui/rows.ts";
import { Empty, loaded, Problem } from "../../ui/states.ts";
import { matchList, TALL_ROW_PX } from "../../ui/virtual_list.ts";
import { viewWords } from "../../words/common.ts";
import { Conversation, Turn } from "./conversation.ts";
import { NewThreadDialog } from "./thread_forms.ts";
import { threadWords } from "./words.ts";

type Summary = Omit<Result<"threads">["threads"][number], "pending"> & { pending?: number };

const EXAMPLE = 'cockpit say feature-login --title "Plan" --body "…"';

export function ThreadsView(): View {
  const [, topic] = route.value.path;
  const start = () => openDialog(NewThreadDialog, {});
  useKeys({ c: start });
  function list(threads: Summary[]): View {
    if (threads.length === 0) {
      return htm`<${Empty} icon="thread" title=${threadWords.none} text=${threadWords.noneHint} command=${EXAMPLE} />`;
    }
    return matchList({
      label: viewWords.threads,
      items: filtered(threads, ({ topic, ball, last_entry }) => `${topic} ${ball} ${last_entry?.title}`),
      keyOf: ({ topic }) => topic,
      row: (thread) => threadRow(thread, thread.topic === topic),
      rowPx: TALL_ROW_PX,
      reveal: topic,
    });
  }
  const content = loaded(useQuery("threads", {}), ({ threads, damaged }) => [
    damaged.map((error) => htm`<div class="padded"><${Problem} error=${error} /></div>`),
    list(threads),
  ]);
  const actions = htm`
    <${Filter} />
    <${Button} primary icon="plus" label=${threadWords.start} shortcut="C" onClick=${start} />
  `;
  const panel = topic && htm`<${Conversation} key=${topic} topic=${topic} />`;
  return htm`<${Page} title=${viewWords.threads} actions=${actions} panel=${panel}>${content}<//>`;
}

export function threadRow(thread: Summary, selected: boolean): View {
  const { topic, status, closed, unread, last_entry, updated, my_turn, pending } = thread;
  return htm`
    <${Row}
      key=${topic}
      class=${classes(unread > 0 && "unread")}
      href=${href(["threads", topic], { q: route.value.query.q })}
      selected=${selected}
      status=${closed ? "closed" : status}
      title=${topic}
      below=${last_entry ? `${last_entry.agent}: ${last_entry.title}` : ""}
    >
      <${Badge} tone="warn" text=${Boolean(pending) && threadWords.notPushed} title=${threadWords.notPushedHint} />
      ${unread > 0 && htm`<span class="roomy"><${Badge} text=${threadWords.unread(unread)} /></span>`}
      ${!closed && htm`<span class=${classes(!my_turn && "roomy")}><${Turn} ...${thread} /></span>`}
      <${Age} time=${updated} />
    <//>
  `;
}
