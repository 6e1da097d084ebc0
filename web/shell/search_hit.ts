import type { Result } from "../data/api.ts";
import { htm, type View } from "../ui/html.ts";
import { Age } from "../ui/marks.ts";
import type { Choice } from "../ui/picker.ts";
import { kindWords, statusWords } from "../words/common.ts";
import { phraseFor } from "../words/language.ts";
import { entryHref, iconOf, recordHref } from "./records.ts";
import { go } from "./router.ts";
import { shellWords } from "./words.ts";

type Hit = Result<"search">["hits"][number];

/** A match further into a snippet than this would be cut off on a phone. */
const CHARS_BEFORE_MATCH = 24;

export function hitChoice(hit: Hit): Choice {
  const { kind, id, title, snippet, topic, highlights } = hit;
  return {
    icon: iconOf(kind),
    title: highlighted(title, highlights.title),
    detail: snippet !== title && highlighted(snippet, highlights.snippet, startOfExcerpt(snippet, highlights.snippet)),
    origin: originOf(hit),
    aside: kind === "adr" ? id : phraseFor(kindWords, kind),
    pick: () => go(kind === "entry" && topic ? entryHref(topic, id) : recordHref(kind, id)),
  };
}

function originOf({ kind, topic, author, status, time }: Hit): View {
  // An entry's status is that of its thread, and says nothing about the entry.
  const place = kind === "entry" ? topic && shellWords.inThread(topic) : status && statusLabel(status);
  const texts = [place, author].filter(Boolean).map((text) => htm`<span class="truncate">${text}</span>`);
  return (texts.length > 0 || time) && htm`${texts}${time && htm`<${Age} time=${time} />`}`;
}

function statusLabel(status: string): string {
  return phraseFor(statusWords, status.toLowerCase());
}

/** Where to start so that the first match is in view: at a word, shortly before it. */
function startOfExcerpt(text: string, spans: Hit["highlights"]["snippet"]): number {
  const firstMatch = spans[0]?.[0] ?? 0;
  if (firstMatch <= CHARS_BEFORE_MATCH) return 0;
  const space = text.indexOf(" ", firstMatch - CHARS_BEFORE_MATCH);
  return space !== -1 && space < firstMatch ? space + 1 : firstMatch;
}

function highlighted(text: string, spans: Hit["highlights"]["title"], from = 0): View {
  const parts: View[] = from > 0 ? ["…"] : [];
  let position = from;
  for (const [start, end] of spans) {
    parts.push(text.slice(position, start), htm`<mark>${text.slice(start, end)}</mark>`);
    position = end;
  }
  return [...parts, text.slice(position)];
}
