import type { Result } from "../../data/api.ts";
import { useQuery } from "../../data/query.ts";
import { href, route } from "../../shell/router.ts";
import { Button } from "../../ui/buttons.ts";
import { openDialog } from "../../ui/dialog.ts";
import { classes, htm, type View } from "../../ui/html.ts";
import { useKeys } from "../../ui/keys.ts";
import { Filter, filtered, Page } from "../../ui/layout.ts";
import { Age, Badge, StatusIcon } from "../../ui/marks.ts";
import { Row } from "../../ui/rows.ts";
import { Empty, loaded, NoMatch, Problem } from "../../ui/states.ts";
import { TALL_ROW_PX, virtualList } from "../../ui/virtual_list.ts";
import { viewWords } from "../../words/common.ts";
import { Conversation, Turn } from "./conversation.ts";
import { NewThreadDialog } from "./thread_forms.ts";
import { threadWords } from "./words.ts";

type Summary = Omit<Result<"threads">["threads"][number], "pending">;

export function ThreadsView(): View {
  const [, topic] = route.value.path;
  const answer = useQuery("threads", {});
  const start = () => openDialog(NewThreadDialog, {});
  useKeys({ c: start });
  function list({ threads, damaged }: Result<"threads">): View {
    const items = filtered(threads, ({ topic, ball, last_entry }) => `${topic} ${ball} ${last_entry?.title}`);
    const row = (thread: Summary) => htm`<${ThreadRow} thread=${thread} selected=${thread.topic === topic} />`;
    return htm`
      ${damaged.map((error) => htm`<div class="padded"><${Problem} error=${error} /></div>`)}
      ${
      threads.length === 0
        ? htm`<${Empty} icon="thread" title=${threadWords.none} text=${threadWords.noneHint} command='cockpit say feature-login --title "Plan" --body "…"' />`
        : items.length === 0
        ? htm`<${NoMatch} />`
        : virtualList({
          label: viewWords.threads,
          items,
          keyOf: ({ topic }) => topic,
          row,
          rowPx: TALL_ROW_PX,
          reveal: topic,
        })
    }
    `;
  }
  return htm`<${Page}
    title=${viewWords.threads}
    actions=${htm`<${Filter} /><${Button} primary icon="plus" label=${threadWords.start} shortcut="C" onClick=${start} />`}
    panel=${topic && htm`<${Conversation} key=${topic} topic=${topic} />`}
  >
    ${loaded(answer, list)}
  <//>`;
}

export function ThreadRow({ thread, selected }: { thread: Summary; selected?: boolean }): View {
  const { topic, status, closed, unread, last_entry, updated, my_turn } = thread;
  return htm`<${Row}
    class=${classes("tall", unread > 0 && "unread")}
    href=${href(["threads", topic], { q: route.value.query.q })}
    selected=${selected}
    lead=${htm`<${StatusIcon} status=${closed ? "closed" : status} />`}
    title=${htm`<p>${topic}</p><p class="muted">${last_entry && `${last_entry.agent}: ${last_entry.title}`}</p>`}
  >
    ${unread > 0 && htm`<span class="roomy"><${Badge} text=${threadWords.unread(unread)} /></span>`}
    ${!closed && htm`<span class=${classes(!my_turn && "roomy")}><${Turn} ...${thread} /></span>`}
    <${Age} time=${updated} />
  <//>`;
}
