// Oversight's records as `show` and `search` see them.

import { hashText } from "../base/hash.ts";
import { matchId } from "../base/ids.ts";
import type { Lookup, RecordGroup, SearchRecord } from "../core/lookup.ts";
import { premiseLog } from "../evidence/claims/premise_log.ts";
import { type Report, type ReportedFile, reportLog } from "./changes/report_log.ts";
import { listDecisions } from "./decisions/list.ts";
import { asShown } from "./decisions/shown.ts";
import { decisionText } from "./decisions/wording.ts";
import { hypothesisLog } from "./hypotheses/hypothesis_log.ts";
import { hypothesisLine, listHypotheses } from "./hypotheses/list.ts";
import { listPremises, premiseLine } from "./premises/list.ts";

function fileLine({ path, blob, units }: ReportedFile): string {
  if (!blob) return `  ${path} (deleted)`;
  return units ? `  ${path}: ${units.join(", ")}` : `  ${path}`;
}

function reportText({ id, actor, time, summary, why, next, task, files, broke }: Report): string {
  return [
    `${id} by ${actor} at ${time}${task ? `, for ${task}` : ""}`,
    summary,
    `Why: ${why}`,
    ...next ? [`Next: ${next}`] : [],
    ...broke ? [`Broke: ${broke.join(", ")}`] : [],
    ...files.map(fileLine),
  ].join("\n");
}

/** For records that are few, so that listing them costs no more than telling whether they have changed. */
function groupOf(key: string, records: SearchRecord[]): RecordGroup[] {
  const version = hashText(records.map(({ id, status, time }) => `${id} ${status} ${time}`).join());
  return [{ key, version, load: () => records }];
}

export const decisionLookup: Lookup = {
  async show(typed, session) {
    const decision = matchId(await listDecisions(session), typed);
    if (!decision) return undefined;
    const record = await asShown(session, decision);
    return { kind: "decision", id: record.id, text: decisionText(record), record };
  },

  async search(session) {
    const records = (await listDecisions(session)).map(({ id, question, options, reason, answer, ...facts }) => {
      const ownWords = answer?.option === null ? answer.choice : "";
      const body = [...options, reason, ownWords, answer?.comment ?? ""].join("\n");
      return {
        kind: "decision",
        id,
        title: question,
        body,
        author: facts.asker,
        status: facts.status,
        time: facts.time,
      };
    });
    return groupOf("decisions", records);
  },
};

export const reportLookup: Lookup = {
  show(typed, session) {
    const record = matchId(session.fold(reportLog), typed);
    return record && { kind: "report", id: record.id, text: reportText(record), record };
  },

  search(session) {
    const reports = session.fold(reportLog);
    const load = (): SearchRecord[] =>
      reports.map(({ id, summary, why, next = "", files, actor, time }) => {
        const body = [why, next, ...files.map(({ path }) => path)].join("\n");
        return { kind: "report", id, title: summary, body, author: actor, time };
      });
    return [{ key: "reports", version: `${reports.length} ${reports.at(-1)?.id}`, load }];
  },
};

export const hypothesisLookup: Lookup = {
  async show(typed, session) {
    const { id } = matchId(session.fold(hypothesisLog), typed) ?? {};
    if (id === undefined) return undefined;
    const record = (await listHypotheses(session)).find((hypothesis) => hypothesis.id === id)!;
    const claims = record.claims.map((claim) => `  ${claim.id} ${claim.status}: ${claim.text}`);
    const text = [hypothesisLine(record), record.one ?? [], claims].flat().join("\n");
    return { kind: "hypothesis", id, text, record };
  },

  async search(session) {
    const records = (await listHypotheses(session)).map(({ id, label, one = "", group = "", actor, status, time }) => (
      { kind: "hypothesis", id, title: label, body: `${id} ${one} ${group}`, author: actor, status, time }
    ));
    return groupOf("hypotheses", records);
  },
};

export const premiseLookup: Lookup = {
  async show(typed, session) {
    const { id } = matchId(session.fold(premiseLog).values(), typed) ?? {};
    if (id === undefined) return undefined;
    const record = (await listPremises(session)).find((premise) => premise.id === id)!;
    const lines = [premiseLine(record)];
    if (record.used_by) lines.push(`Used by: ${record.used_by}`);
    if (record.grounds.length > 0) lines.push(`Grounds: ${record.grounds.join(", ")}`);
    if (record.claims.length > 0) lines.push(`Claims: ${record.claims.join(", ")}`);
    return { kind: "premise", id, text: lines.join("\n"), record };
  },

  async search(session) {
    const records = (await listPremises(session)).map(({ id, text, used_by = "", grounds, actor, status, time }) => (
      { kind: "premise", id, title: text, body: [used_by, ...grounds].join("\n"), author: actor, status, time }
    ));
    return groupOf("premises", records);
  },
};
