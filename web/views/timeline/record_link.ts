import { useQuery } from "../../data/query.ts";
import { idHref } from "../../shell/records.ts";
import { htm, type View } from "../../ui/html.ts";

/** The members in which the kinds of record keep their few words. */
interface Titled {
  label?: string;
  title?: string;
  text?: string;
  question?: string;
  summary?: unknown;
  command?: string | string[];
}

/** The record's own words, or its id while those are on their way or if it is gone. */
export function useRecordTitle(id: string | undefined): string | undefined {
  const record: Titled | undefined = useQuery("show", id ? { id } : undefined, { patient: true }).data?.record;
  if (!record) return id;
  const { label, title, text, question, summary, command = [] } = record;
  const named = [label, title].filter(Boolean).join(" ");
  return text || question || named || [command].flat().join(" ") || (typeof summary === "string" ? summary : id);
}

/** A link to a record. `title` is for an event that says what the record was called at the time. */
export function RecordLink({ id, title }: { id: string; title?: string }): View {
  const presentTitle = useRecordTitle(title ? undefined : id);
  return htm`<a class="link" href=${idHref(id)}>${title || presentTitle}</a>`;
}
