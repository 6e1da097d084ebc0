import { useLayoutEffect } from "preact/hooks";
import { useQuery } from "../data/query.ts";
import { htm, type View } from "../ui/html.ts";
import { Page } from "../ui/layout.ts";
import { Markdown } from "../ui/markdown.ts";
import { Gone, loaded } from "../ui/states.ts";
import { kindWords } from "../words/common.ts";
import { phraseFor } from "../words/language.ts";
import { entryHref, recordHref } from "./records.ts";
import { href, route } from "./router.ts";

/** `#/id/ID` takes any id or prefix, and leads to the record's own view where it has one. */
export function AnyRecord(): View {
  const [first, id = ""] = route.value.path;
  const answer = useQuery("show", first === "id" && id ? { id } : undefined);
  const shown = answer.data;
  const home = shown?.kind === "entry"
    ? entryHref((shown.record as { topic: string }).topic, shown.id)
    : shown && recordHref(shown.kind, shown.id);
  useLayoutEffect(() => {
    if (home && home !== href(["id", id])) location.replace(home);
  }, [home]);
  const missing = first !== "id" || !id || answer.error?.code === "not_found";
  const page = loaded(answer, ({ text }) => htm`<div class="sheet"><${Markdown} text=${text} /></div>`);
  const title = shown ? phraseFor(kindWords, shown.kind) : id || first;
  return htm`<${Page} title=${title}>${missing ? htm`<${Gone} />` : page}<//>`;
}
