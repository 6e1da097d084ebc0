// What `gh issue list --json FIELDS` prints. Only `number` and `title` must be among the fields.

import * as z from "zod/mini";
import { extractCriteria } from "./criteria.ts";
import { otherFields, parseRecord, type Source, type SourceTask } from "./source.ts";

const text = z.nullish(z.string());
const Person = z.object({ login: z.string() });
const Link = z.object({ number: z.int(), url: text });
const Links = z.nullish(
  z.union([z.array(Link), z.pipe(z.object({ nodes: z.array(Link) }), z.transform(({ nodes }) => nodes))]),
);

const Issue = z.looseObject({
  number: z.int(),
  title: z.string(),
  body: text,
  state: z.nullish(z.string().check(z.trim(), z.toUpperCase(), z.regex(/^(OPEN|CLOSED)$/))),
  stateReason: text,
  closed: z.nullish(z.boolean()),
  url: text,
  author: z.nullish(Person),
  assignees: z.nullish(z.array(Person)),
  labels: z.nullish(z.array(z.object({ name: z.string() }))),
  comments: z.nullish(z.array(z.object({ author: z.nullish(Person), body: z.string(), createdAt: text }))),
  parent: z.nullish(Link),
  subIssues: Links,
  blockedBy: Links,
  blocking: Links,
  closedByPullRequestsReferences: Links,
});
type Issue = z.output<typeof Issue>;

const HINT = "Export it with `gh issue list --state all --json number,title,body,state,stateReason,labels,url`";
const GIVEN_UP = new Map([["NOT_PLANNED", "Not planned"], ["DUPLICATE", "Duplicate"]]);
/** How issues were linked before GitHub had fields for it: `Blocked by #3, #4`, and a task list of `- [ ] #5`. */
const WAITS_FOR = /^[ \t\u00a0>*_-]*(?:blocked by|depends on)[\s:*_]*((?:#\d+(?:[\s,&]|and)*)+)/gim;
const TRACKED = /^[ \t\u00a0]*[-*+] \[[ xX]\] #(\d+)\b/gm;

export function readGitHub(document: unknown[], path: string): Source {
  const issues = document.map((raw, index) => parseRecord(Issue, raw, `${path}, issue ${index + 1}`, HINT));
  const scope = repositoryOf(issues[0]?.url);
  const idOf = ({ number, url }: z.output<typeof Link>): string => {
    const repository = repositoryOf(url);
    return `${scope && repository !== scope ? repository : ""}#${number}`;
  };
  // gh lists the newest first, and the board hands out the first.
  issues.sort((a, b) => a.number - b.number);
  const parents = new Map<string, string>();
  const blockers = new Map<string, string[]>();
  for (const issue of issues) {
    const tracked = Array.from((issue.body ?? "").matchAll(TRACKED), ([, number]) => `#${number}`);
    for (const child of tracked) parents.getOrInsert(child, idOf(issue));
    for (const child of issue.subIssues ?? []) parents.set(idOf(child), idOf(issue));
    for (const blocked of issue.blocking ?? []) blockers.getOrInsert(idOf(blocked), []).push(idOf(issue));
  }
  const tasks = issues.map((issue): SourceTask => {
    const old_id = idOf(issue);
    const inBody = Array.from((issue.body ?? "").matchAll(WAITS_FOR), ([, list]) => list!.match(/#\d+/g)!).flat();
    return {
      old_id,
      ...contentOf(issue),
      parent: issue.parent ? idOf(issue.parent) : parents.get(old_id),
      after: [...(issue.blockedBy ?? []).map(idOf), ...blockers.get(old_id) ?? [], ...inBody],
    };
  });
  return { tracker: "GitHub", path, scope, tasks };
}

/** Such as `owner/name`; empty if the export has no addresses. */
function repositoryOf(url: string | null | undefined): string {
  return /(?<![^/])([^/]+\/[^/]+)\/issues\/\d+$/.exec(url ?? "")?.[1] ?? "";
}

function contentOf(issue: Issue): Omit<SourceTask, "old_id"> {
  const { title, body, state, stateReason, closed, author, assignees, labels, comments, ...more } = issue;
  const { closedByPullRequestsReferences: pullRequests, ...fields } = more;
  for (const placed of ["id", "number", "parent", "subIssues", "subIssuesSummary", "blockedBy", "blocking"]) {
    delete fields[placed];
  }
  const { criteria, rest } = extractCriteria((body ?? "").replaceAll("\r\n", "\n"));
  const [assignee, ...others] = (assignees ?? []).map(({ login }) => login);
  const isClosed = state ? state === "CLOSED" : closed ?? Boolean(fields.closedAt);
  const reason = GIVEN_UP.get(stateReason?.toUpperCase() ?? "");
  const closedAs = reason ? "dropped" : "done";
  return {
    text: title,
    state: isClosed ? closedAs : "open",
    reason,
    assignee,
    labels: (labels ?? []).map(({ name }) => name),
    pull_request: pullRequests?.[0]?.url,
    criteria,
    notes: [
      rest,
      otherFields({
        ...fields,
        author: author?.login,
        "other assignees": others,
        "other pull requests": pullRequests?.slice(1).map(({ url }) => url),
      }),
    ],
    added_notes: (comments ?? []).map(({ author, body, createdAt }) => (
      { author: author?.login ?? "", timestamp: createdAt ?? "", body }
    )),
  };
}
