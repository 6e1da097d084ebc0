import type { Result } from "../../data/api.ts";
import { useQuery } from "../../data/query.ts";
import { htm, type View } from "../../ui/html.ts";
import { groundRows } from "../evidence/grounds.ts";
import { changesIn, FileDiff } from "../now/file_diff.ts";
import { decisionWords } from "./words.ts";

export type Decision = Result<"decisions">["decisions"][number];

/**
 * What there is to judge: the grounds, or for changes that broke claims, the changes themselves. A file that is still
 * unreported shows as it is now, since that is what "keep it" would keep. Any other shows as the question recorded it.
 */
export function Subject({ decision: { diff, cause, status, branch, grounds } }: { decision: Decision }): View {
  const paths = cause?.kind === "break" ? (cause.files ?? [cause]).map(({ path }) => path) : [];
  const isLive = paths.length > 0 && status === "open" && !branch;
  const unreported = useQuery("diff", isLive ? {} : undefined, { patient: true }).data?.diffs;
  // A further file that breaks only the same claims joins the question, so the answer is about it too.
  const claims = new Set(cause?.kind === "break" ? cause.claims ?? grounds.map(({ id }) => id) : []);
  const joins = (broke: string[]) => broke.length > 0 && broke.every((id) => claims.has(id));
  const present = unreported?.filter(({ path, broke }) => paths.includes(path) || joins(broke)) ?? [];
  const recorded = diff ? changesIn(diff).filter(({ path }) => !present.some((change) => change.path === path)) : [];
  if (present.length + recorded.length === 0) return groundRows(grounds);
  const note = unreported && decisionWords.asRecorded;
  return [
    ...present.map((change) => htm`<${FileDiff} key=${change.path} change=${change} />`),
    ...recorded.map((change) => htm`<${FileDiff} key=${change.path} change=${change} note=${note} />`),
  ];
}
