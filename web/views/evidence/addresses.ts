// Where a link leads without taking the person out of the tab, or the moment, that they are in.

import { nodeHref, recordHref } from "../../shell/records.ts";
import { href, hrefWithin, route } from "../../shell/router.ts";

function isInTab(name: string): boolean {
  const [view, tab = "graph"] = route.value.path;
  return view === "evidence" && tab === name;
}

export function isInReplay(): boolean {
  return route.value.path[0] === "timeline";
}

/** Opens a node of the graph that is on screen, or closes the open one. In replay that graph is of the past. */
export function cardHref(id: string | undefined, changes: Record<string, string> = {}): string {
  const { path, query } = route.value;
  if (isInReplay()) return href(path, { ...query, ...changes, node: id });
  return href(["evidence", "graph", ...id ? [id] : []], { ...query, ...changes });
}

/** From within the graph a link stays in the graph. A quote is shown nowhere else. */
export function evidenceHref(kind: string, id: string): string {
  if (isInTab("graph")) return cardHref(id);
  return kind === "quote" ? nodeHref(id) : recordHref(kind, id);
}

/** What a run wrote to one file, in the place of the panel of the run. */
export function outputHref(run: string, path: string): string {
  const tab = ["graph", "compare", "runs"].find(isInTab);
  return tab ? hrefWithin("evidence", tab, run, path) : href(["evidence", "runs", run, path]);
}
