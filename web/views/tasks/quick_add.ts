import { useRef } from "preact/hooks";
import type { Input } from "../../data/api.ts";
import { attempt } from "../../data/change.ts";
import { setAside, useDraft } from "../../data/drafts.ts";
import { htm, type View, withValue } from "../../ui/html.ts";
import { Icon } from "../../ui/icon.ts";
import { onKeys } from "../../ui/keys.ts";
import { showToast } from "../../ui/toasts.ts";
import { words } from "../../words/common.ts";
import { taskWords } from "./words.ts";

/** A new task gets the label and assignee that the list is filtered by, or it would vanish as it is added. */
export function QuickAdd({ audience }: { audience: Pick<Input<"task add">, "labels" | "assignee"> }): View {
  const field = useRef<HTMLInputElement>(null);
  const draft = useDraft("quick task", { text: "" });
  const { text } = draft.values;
  async function add(): Promise<void> {
    if (!text.trim()) return;
    // Cleared at once, so that the next task can be typed while this one is saved.
    await draft.sent();
    const added = await attempt("task add", { text, ...audience });
    if (!added) return keep(text);
    const list = document.querySelector(".content .virtual");
    list?.scrollTo(0, list.scrollHeight);
  }
  /** Joined to the next task's words they would make a third task, beside a first that may have been saved. */
  function keep(unsent: string): void {
    if (field.current?.value === "") return draft.set({ text: unsent });
    setAside(unsent);
    showToast({ text: taskWords.notConfirmed(unsent), hint: words.keptInDrafts, tone: "warn" });
  }
  return htm`
    <label class="quick-add">
      <${Icon} name="plus" />
      <input
        ref=${field}
        aria-label=${taskWords.quickAdd}
        placeholder=${taskWords.quickAdd}
        autocomplete="off"
        value=${text}
        onInput=${withValue((text) => draft.set({ text }))}
        onKeyDown=${onKeys({ enter: add, escape: () => field.current!.blur() })}
      />
    </label>
  `;
}
