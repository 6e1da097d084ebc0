import { ANSWER_NEWS_MS, PATHS_NAMED_MAX } from "../base/limits.ts";
import { plural } from "../base/text.ts";
import type { Brief, BriefSection } from "../core/brief.ts";
import type { Session } from "../core/session.ts";
import { needsReport, type ReportPolicy } from "./changes/policy.ts";
import { changeLine } from "./changes/unreported.ts";
import { isAsker } from "./decisions/awaited.ts";
import { blockingFirst, type Decision, listDecisions } from "./decisions/list.ts";
import { type ShownDecision, withGrounds } from "./decisions/shown.ts";
import { answerCommand, decisionLine, outcomeLine } from "./decisions/wording.ts";
import { hypothesisLine, listHypotheses } from "./hypotheses/list.ts";
import { triedText } from "./loops/loop.ts";
import { isPerson } from "./person.ts";
import { listPremises, premiseLine } from "./premises/list.ts";
import { type Survey, surveyIfAble } from "./survey.ts";

type OversightFacts = Survey & { reports: ReportPolicy; decisions: ShownDecision[]; scan_problem?: string };

function section<T>(urgency: number, title: string, records: T[], line: (record: T) => string): BriefSection {
  return { urgency, title, items: records.slice(0, PATHS_NAMED_MAX).map(line), total: records.length };
}

export async function oversightBrief(session: Session): Promise<Brief & { facts: OversightFacts }> {
  const { unreported, loops, reports, problem } = await surveyIfAble(session);
  const all = await listDecisions(session);
  const open = blockingFirst(all.filter(({ status }) => status === "open"));
  const decisions = await withGrounds(session, open);
  const nowMs = session.nowMs();
  const answered = all.filter(({ answer }) => answer && nowMs - Date.parse(answer.time) < ANSWER_NEWS_MS).reverse();
  const unsupported = (await listHypotheses(session)).filter(({ status, declared, unmerged }) =>
    status !== declared && !unmerged
  );
  const risky = (await listPremises(session)).filter(({ status, risk }) => status === "open" && risk === "high");
  const missed = unreported.filter((change) => needsReport(change, reports));
  const harmless = unreported.filter((change) => !needsReport(change, reports));
  const harmlessTitle = `${plural(harmless.length, "uncommitted change")}, needing no report:`;
  const reportNext = {
    cli: "cockpit report FILE… --summary TEXT --why TEXT",
    mcp: "cockpit_report, with the files that you changed",
  };
  const sections = [
    section(0, "Cannot look for unreported changes:", problem ? [problem] : [], String),
    { ...section(10, "Waiting for a person:", decisions, decisionLine), next: decisionNext(session, open, decisions) },
    section(25, "Hypotheses that lost their evidence:", unsupported, hypothesisLine),
    { ...section(30, `${plural(missed.length, "unreported change")}:`, missed, changeLine), next: reportNext },
    section(35, "Going in circles:", loops, (loop) => `${loop.script}: ${triedText(loop)}`),
    section(65, "Untested premises with a high risk:", risky, premiseLine),
    section(72, harmlessTitle, harmless, changeLine),
    section(78, "Lately answered:", answered.slice(0, 3), outcomeLine),
  ];
  return { facts: { unreported, reports, decisions, loops, ...problem && { scan_problem: problem } }, sections };
}

/** A person is told how to answer, and an asker that is blocked how to wait. Anyone else can go on working. */
function decisionNext(session: Session, open: Decision[], [first]: ShownDecision[]): BriefSection["next"] {
  const own = open.find((decision) => decision.blocking && !decision.task && isAsker(session, decision));
  if (first && isPerson(session)) return { cli: answerCommand(first), mcp: "" };
  return own && { cli: `cockpit wait ${own.id}`, mcp: `cockpit_wait {"id":"${own.id}"}` };
}
