// Oversight's records as `show`, `search`, `log` and the evidence graph see them.

import { hashText } from "../base/hash.ts";
import { matchId } from "../base/ids.ts";
import type { RecordGroup, SearchRecord, Shown } from "../core/feature.ts";
import type { Session } from "../core/session.ts";
import type { LedgerEvent } from "../store/ledger/event.ts";
import { type Report, REPORT_FILED, reportLog, type ReportRecord } from "./changes/report_log.ts";
import type { DecisionEvent } from "./decisions/decision_log.ts";
import { listDecisions, withGrounds } from "./decisions/list.ts";
import { decisionText } from "./decisions/wording.ts";
import { type HypothesisChange, hypothesisLine, hypothesisLog, listHypotheses } from "./hypotheses.ts";
import { nameSome } from "./short_lists.ts";
import { listPremises, premiseLine, premiseLog, type PremiseRecord, type PremiseVerdict } from "./premises.ts";

function reportText({ id, actor, time, summary, why, next, task, files, broke }: Report): string {
  return [
    `${id} by ${actor} at ${time}${task ? `, for ${task}` : ""}`,
    summary,
    `Why: ${why}`,
    ...next ? [`Next: ${next}`] : [],
    ...broke ? [`Broke: ${broke.join(", ")}`] : [],
    ...files.map(({ path, blob, units }) => `  ${path}${blob ? units ? `: ${units.join(", ")}` : "" : " (deleted)"}`),
  ].join("\n");
}

export async function showRecord(typed: string, session: Session): Promise<Shown | undefined> {
  const [decisions, reports] = [await listDecisions(session), session.fold(reportLog)];
  const hypotheses = session.fold(hypothesisLog);
  const { id } =
    matchId<{ id: string }>([...decisions, ...reports, ...hypotheses, ...session.fold(premiseLog)], typed) ?? {};
  if (id === undefined) return undefined;
  const isIt = (record: { id: string }) => record.id === id;
  const [decision] = await withGrounds(session, decisions.filter(isIt));
  if (decision) return { kind: "decision", id, text: decisionText(decision), record: decision };
  const report = reports.find(isIt);
  if (report) return { kind: "report", id, text: reportText(report), record: report };
  if (hypotheses.some(isIt)) {
    const record = (await listHypotheses(session)).find(isIt)!;
    const claims = record.claims.map((claim) => `  ${claim.id} ${claim.status}: ${claim.text}`);
    return {
      kind: "hypothesis",
      id,
      text: [hypothesisLine(record), record.one ?? [], claims].flat().join("\n"),
      record,
    };
  }
  const record = (await listPremises(session)).find(isIt)!;
  const details = Object.entries({ "Used by": record.used_by, Grounds: record.grounds, Claims: record.claims })
    .filter(([, value]) => value?.length).map(([name, value]) => `${name}: ${[value].flat().join(", ")}`);
  return { kind: "premise", id, text: [premiseLine(record), ...details].join("\n"), record };
}

export async function searchRecords(session: Session): Promise<RecordGroup[]> {
  const group = (key: string, records: SearchRecord[]) => ({
    key,
    version: hashText(records.map(({ id, status, time }) => `${id} ${status} ${time}`).join()),
    load: () => records,
  });
  const decisions = (await listDecisions(session)).map(
    ({ id, question, options, reason, answer, asker, status, time }) => {
      const body = [...options, reason, answer?.comment ?? ""].join("\n");
      return { kind: "decision", id, title: question, body, author: asker, status, time };
    },
  );
  const hypotheses = (await listHypotheses(session)).map(({ id, label, one = "", group = "", actor, status, time }) => (
    { kind: "hypothesis", id, title: label, body: `${id} ${one} ${group}`, author: actor, status, time }
  ));
  const premises = (await listPremises(session)).map(({ id, text, used_by = "", grounds, actor, status, time }) => (
    { kind: "premise", id, title: text, body: [used_by, ...grounds].join("\n"), author: actor, status, time }
  ));
  const reports = session.fold(reportLog);
  const loadReports = () =>
    reports.map(({ id, summary, why, next = "", files, actor, time }) => {
      const body = [why, next, ...files.map(({ path }) => path)].join("\n");
      return { kind: "report", id, title: summary, body, author: actor, time };
    });
  return [
    group("decisions", decisions),
    group("assumptions", [...hypotheses, ...premises]),
    { key: "reports", version: `${reports.length} ${reports.at(-1)?.id}`, load: loadReports },
  ];
}

/** What rests on runs and claims. A decision about a break only tells of them. */
export async function dependents(session: Session) {
  const decisions = (await listDecisions(session)).filter(({ status, branch, cause }) =>
    status === "open" && !branch && cause?.kind !== "break"
  );
  return [
    ...decisions.map(({ id, question, rests_on }) => ({ id, kind: "decision" as const, label: question, rests_on })),
    ...session.fold(hypothesisLog).map(({ id, label = "", rests_on = [] }) => (
      { id, kind: "hypothesis" as const, label, rests_on }
    )),
  ].filter(({ rests_on }) => rests_on.length > 0);
}

export function describe(event: LedgerEvent): string | undefined {
  const { type, data } = event as DecisionEvent;
  if (type === "decision.asked") return `${data.id}${data.blocking ? " (blocking)" : ""}: ${data.question}`;
  if (type === "decision.answered") return `${data.id}: [${data.option}] ${data.choice}`;
  if (type === "decision.cleared") return `${data.id}: ${data.reason}`;
  if (type === "decision.promoted") return `${data.id} is now ${data.adr}`;
  if (event.type === REPORT_FILED) {
    const { id, summary, files } = event.data as ReportRecord;
    return `${id}: ${summary} (${nameSome(files.map(({ path }) => path), 3) || "no files"})`;
  }
  if (event.type === "hypothesis.set") {
    const { id, status, label } = event.data as HypothesisChange;
    return [[id, status].join(" ").trim(), label].filter(Boolean).join(": ");
  }
  if (event.type.startsWith("premise.")) {
    const { id, text, verdict } = event.data as Partial<PremiseRecord & PremiseVerdict>;
    return `${id}: ${text ?? verdict}`;
  }
}
