// A criterion that names a check or a claim is met while that holds, whatever its box in the file says.

import { CockpitError } from "../../base/errors.ts";
import type { Session } from "../../core/session.ts";
import type { Criterion } from "../format/task_body.ts";
import { boxOf } from "../format/task_line.ts";
import type { Task } from "../task.ts";

declare module "../../core/session.ts" {
  interface App {
    /** The state of each listed check on the present code. */
    checkStates(session: Session): Promise<{ name: string; state: string }[]>;
  }
}

export interface JudgedCriterion extends Criterion {
  /** For one that names checks or claims: why they do not tick it. */
  lacks?: string;
  /** For one that names claims: the ids of those that hold. */
  claims?: string[];
}

export type Ground = { kind: "check" | "claim"; name: string };

/** After a space, a word is a name only if the criterion says nothing else: "Check: the logs are clean" names none. */
const ALONE = /^(check|claim): (\S+)$/i;
/** A claim's id, or a start of one that cannot be a word such as "claim-based". */
const CLAIM_ID = /(?<![\w:-])claim-(?:[0-9a-hjkmnp-tv-z]{8}|(?=[a-z]*\d)[0-9a-hjkmnp-tv-z]{4,7})\b/g;

export function groundsIn(text: string): Ground[] {
  if (!/check|claim/i.test(text)) return [];
  // `check:test`, `claim:accuracy`, or with a name in backticks or quotes, which may have spaces.
  const naming = /\b(check|claim):(?: ?`([^`]+)`| ?"([^"]+)"|([\p{L}\p{N}_](?:[\p{L}\p{N}_.:/-]*[\p{L}\p{N}_])?))/giu;
  const named = Array.from(text.replace(ALONE, "$1:$2").matchAll(naming), ([, kind, ...spellings]): Ground => (
    { kind: kind!.toLowerCase() === "check" ? "check" : "claim", name: spellings.find(Boolean)! }
  ));
  const ids = (text.match(CLAIM_ID) ?? []).filter((id) => !named.some(({ name }) => name === id));
  return [...named, ...ids.map((name): Ground => ({ kind: "claim", name }))];
}

type Finding = { lacks?: string; claim?: string };

async function judgeCheck(session: Session, name: string): Promise<Finding> {
  const checks = await session.app.checkStates(session);
  const state = checks.find((check) => check.name.toLowerCase() === name.toLowerCase())?.state;
  if (state === undefined) return { lacks: `.context/system.md lists no check ${name}` };
  if (state === "passing") return {};
  return { lacks: state === "never" ? `the check ${name} was never run` : `the check ${name} is ${state}` };
}

async function judgeClaim(session: Session, name: string): Promise<Finding> {
  try {
    return { claim: await session.app.proofs.resolve(name, session) };
  } catch (error) {
    if (!(error instanceof CockpitError)) throw error;
    return { lacks: error.code === "not_found" ? `there is no claim ${name} yet` : error.message };
  }
}

/** The criteria, each with whether it is met now. Those of a finished task stay as they were when it was finished. */
export async function judgeCriteria(
  session: Session,
  { completed, criteria }: Pick<Task, "completed" | "criteria">,
): Promise<JudgedCriterion[]> {
  if (completed) return criteria;
  const judged: JudgedCriterion[] = [];
  for (const { text, done } of criteria) {
    const findings: Finding[] = [];
    for (const { kind, name } of groundsIn(text)) {
      findings.push(await (kind === "check" ? judgeCheck(session, name) : judgeClaim(session, name)));
    }
    const lacks = findings.flatMap((finding) => finding.lacks ?? []).join("; ");
    const claims = findings.flatMap(({ claim }) => claim ?? []);
    const isMet = findings.length > 0 ? lacks === "" : done;
    judged.push({ text, done: isMet, ...lacks && { lacks }, ...claims.length > 0 && { claims } });
  }
  return judged;
}

/** By its number, its whole text, or a part that only it has. */
function findCriterion({ id, criteria }: Pick<Task, "id" | "criteria">, typed: string): Criterion {
  const isNumber = /^\d+$/.test(typed);
  const exact = isNumber ? criteria[Number(typed) - 1] : criteria.find(({ text }) => text === typed);
  if (exact) return exact;
  const partial = isNumber ? [] : criteria.filter(({ text }) => text.toLowerCase().includes(typed.toLowerCase()));
  if (partial.length === 1) return partial[0]!;
  const message = partial.length > 1
    ? `Several criteria of ${id} match "${typed}"`
    : `No criterion of ${id} matches "${typed}"`;
  throw new CockpitError("not_found", message, `\`cockpit show ${id}\` lists them; give a number`);
}

/** The task's criteria, with the named ones ticked or unticked. */
export function withTicks(task: Pick<Task, "id" | "criteria">, typed: readonly string[], done: boolean): Criterion[] {
  const named = new Set(typed.map((one) => findCriterion(task, one).text));
  for (const text of named) {
    const [ground] = groundsIn(text);
    if (!ground) continue;
    const hint = ground.kind === "check" ? "Make it pass, and run `cockpit verify`" : "State that claim, or renew it";
    throw new CockpitError("refused", `"${text}" is ticked by the ${ground.kind} "${ground.name}" alone`, hint);
  }
  return task.criteria.map((criterion) => named.has(criterion.text) ? { ...criterion, done } : criterion);
}

/** Numbered from 1, as `task tick` takes them. */
export function criteriaLines(criteria: readonly JudgedCriterion[]): string[] {
  return criteria.map(({ text, done, lacks }, at) =>
    `  ${at + 1}. ${boxOf(done)} ${text}${lacks ? `  (${lacks})` : ""}`
  );
}
