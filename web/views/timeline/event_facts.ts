// What each type of event says, as labelled words and links.

import type { LedgerEvent } from "../../../lib/store/ledger/event.ts";
import { useQuery } from "../../data/query.ts";
import { entryHref, recordHref } from "../../shell/records.ts";
import { htm, type View } from "../../ui/html.ts";
import { Markdown } from "../../ui/markdown.ts";
import { Badge, Branch, Person, Status } from "../../ui/marks.ts";
import { kindWords, statusWords, words } from "../../words/common.ts";
import { formatDuration } from "../../words/formats.ts";
import { decisionWords } from "../decisions/words.ts";
import { evidenceWords } from "../evidence/words.ts";
import { taskWords } from "../tasks/words.ts";
import { RecordLink } from "./record_link.ts";
import { eventWords, timelineWords } from "./words.ts";

type Fact = [label: string, value: View];

/** Of a longer list, the rest is counted. */
const ITEMS_SHOWN = 12;

function list<T>(items: readonly T[] | undefined, render: (item: T) => View): View {
  if (!items?.length) return null;
  const hidden = items.length - ITEMS_SHOWN;
  return htm`
    <ul class="stack">
      ${items.slice(0, ITEMS_SHOWN).map((item) => htm`<li>${render(item)}</li>`)}
      ${hidden > 0 && htm`<li class="muted">${words.more(hidden)}</li>`}
    </ul>
  `;
}

// Each of these gives nothing for a value that is absent, and `facts` then leaves its label out.
const link = (id?: string | null, title?: string): View => id && htm`<${RecordLink} id=${id} title=${title} />`;
const links = (ids?: readonly string[]): View => list(ids && [...new Set(ids)], link);
const lines = (texts?: readonly string[]): View => list(texts, (text) => text);
const code = (text: string): View => htm`<code>${text}</code>`;
const paths = (names?: readonly string[]): View => list(names, code);
const prose = (text?: string | null): View => text && htm`<${Markdown} text=${text} />`;
// For text that is not Markdown, in which a name such as __init__ must keep its underscores.
const plain = (text?: string): View => text && htm`<p class="markdown plain">${text}</p>`;
const status = (word?: string): View => word && htm`<${Status} status=${word} />`;
const person = (name?: string | null): View => name && htm`<${Person} name=${name} />`;
const branch = (name?: string): View => name && htm`<${Branch} name=${name} />`;

function isOfFamily<Family extends `${string}.`>(event: LedgerEvent, family: Family): event is LedgerEvent<Family> {
  return event.type.startsWith(family);
}

export function factsOf(event: LedgerEvent): Fact[] {
  if (isOfFamily(event, "task.")) return [[kindWords.task, link(event.data.id, event.data.text)], ...taskFacts(event)];
  if (isOfFamily(event, "thread.")) return threadFacts(event);
  if (isOfFamily(event, "decision.")) return decisionFacts(event);
  if (isOfFamily(event, "claim.")) return claimFacts(event);
  return otherFacts(event);
}

function taskFacts({ type, data }: LedgerEvent<"task.">): Fact[] {
  switch (type) {
    case "task.added":
    case "task.edited":
    case "task.copied":
      return [
        [taskWords.partOf, link(data.parent)],
        [taskWords.waitsFor, links(data.after)],
        [taskWords.notes, prose(data.notes)],
      ];
    case "task.updated":
      return [
        [taskWords.labels, data.labels?.length ? data.labels.map((text) => htm`<${Badge} text=${text} />`) : null],
        [taskWords.assignee, person(data.assignee)],
        [taskWords.pullRequest, data.pull_request],
        [taskWords.criteria, lines(data.criteria)],
      ];
    case "task.ticked":
      return [[data.done ? eventWords.ticked : eventWords.unticked, lines(data.criteria)]];
    case "task.noted":
      return [[taskWords.notes, prose(data.note.body)]];
    case "task.dropped":
      return [[evidenceWords.reason, data.reason]];
    case "task.done":
      return [[words.restsOn, links(data.rests_on)], [words.branch, branch(data.awaits_merge)]];
    case "task.taken":
      return [[words.branch, branch(data.branch)]];
    case "task.released":
      return [[eventWords.files, paths(data.files)]];
    default:
      return [];
  }
}

function threadFacts({ data: { topic, entry_id, entry, ...state } }: LedgerEvent<"thread.">): Fact[] {
  return [
    [kindWords.thread, htm`<a class="link" href=${entryHref(topic, entry_id)}>${topic}</a>`],
    [words.title, entry?.title],
    [kindWords.entry, prose(entry?.body)],
    [eventWords.turn, person(state.ball)],
    [words.status, status(state.status)],
  ];
}

function decisionFacts({ type, data }: LedgerEvent<"decision.">): Fact[] {
  const question: Fact = [kindWords.decision, link(data.id, "question" in data ? data.question : undefined)];
  switch (type) {
    case "decision.asked":
      return [
        question,
        [eventWords.options, lines(data.options)],
        [evidenceWords.reason, plain(data.reason)],
        [words.restsOn, links(data.rests_on)],
        [kindWords.task, link(data.task)],
      ];
    case "decision.answered":
      return [question, [eventWords.answer, plain(data.choice)], [eventWords.comment, plain(data.comment)]];
    case "decision.cleared":
      return [question, [evidenceWords.reason, data.reason]];
    case "decision.promoted":
      return [question, [kindWords.adr, link(data.adr)]];
    default:
      return [question];
  }
}

function claimFacts({ type, data }: LedgerEvent<"claim.">): Fact[] {
  // These are too many for a label each. The panel lists them in sections.
  if (type === "claim.seen") return [];
  if (type === "claim.compared") {
    const compared = Object.keys({ ...data.values, ...data.lacks }).filter((key) => key.startsWith("claim-"));
    return [[kindWords.run, link(data.run)], [kindWords.claim, links(compared)]];
  }
  const facts: Fact[] = [[kindWords.claim, link(data.id, "text" in data ? data.text : undefined)]];
  if ("evidence" in data) facts.push([kindWords.run, links(data.evidence.map(({ run }) => run))]);
  if ("reason" in data) facts.push([evidenceWords.reason, data.reason]);
  if (type === "claim.recorded") {
    facts.push([words.restsOn, links([...data.rests_on ?? [], ...data.premises ?? []])]);
    facts.push([kindWords.hypothesis, link(data.hypothesis)], [eventWords.replaces, link(data.replaces)]);
  }
  if (type === "claim.reproduced") {
    facts.push([eventWords.outcome, data.message ?? data.outcome], [kindWords.run, links(data.runs)]);
  }
  return facts;
}

function runFacts({ data: run }: LedgerEvent<"run.recorded">): Fact[] {
  const exited = run.exit === 0 ? "succeeded" : "failed";
  return [
    [eventWords.command, link(run.id, run.command.join(" "))],
    // Not a badge: a green one would say that the run still holds, which the event cannot tell.
    [eventWords.outcome, statusWords[run.ending === "exited" ? exited : run.ending]],
    [eventWords.verdictNow, run.ending === "exited" && run.exit === 0 && htm`<${PresentVerdict} id=${run.id} />`],
    [eventWords.exitCode, run.exit],
    [evidenceWords.duration, formatDuration(run.durationMs)],
    [evidenceWords.outputs, paths(Object.keys(run.outputs ?? {}))],
  ];
}

function PresentVerdict({ id }: { id: string }): View {
  const why = useQuery("why", { id }).data;
  return why && htm`<${Status} status=${why.status} /><span class="soft">${why.reasons[0]?.cause}</span>`;
}

function otherFacts(event: LedgerEvent): Fact[] {
  const { type, data } = event;
  switch (type) {
    case "run.recorded":
      return runFacts(event);
    case "refused":
      return [[eventWords.call, code(data.operation)]];
    case "adr.added":
      return [
        [kindWords.adr, link(data.id, `${data.label} ${data.title}`)],
        [decisionWords.context, prose(data.context)],
        [kindWords.decision, prose(data.decision)],
        [decisionWords.consequence, prose(data.consequence)],
        [eventWords.replaces, link(data.supersedes)],
        [words.restsOn, links(data.rests_on)],
      ];
    case "handover.left":
      return [[kindWords.handover, prose(data.body)], [kindWords.task, links(data.tasks)]];
    case "milestone.set":
      return [[words.title, data.title], [taskWords.assignee, person(data.active_agent)]];
    case "blocker.added":
    case "blocker.removed":
      return [[evidenceWords.reason, data.text]];
    case "report.filed":
      return [
        [kindWords.report, link(data.id, data.summary)],
        [evidenceWords.reason, plain(data.why)],
        [eventWords.next, plain(data.next)],
        [eventWords.files, paths(data.files.map(({ path }) => path))],
        [eventWords.broke, links(data.broke)],
        [kindWords.task, link(data.task)],
      ];
    case "report.missed":
      return [[eventWords.files, paths(data.paths)]];
    case "hypothesis.set":
      return [
        [kindWords.hypothesis, link(data.id, data.label)],
        [words.status, status(data.status)],
        [words.restsOn, links(data.rests_on)],
      ];
    case "premise.recorded":
      return [[kindWords.premise, link(data.id, data.text)], [eventWords.risk, status(data.risk)]];
    case "premise.resolved":
      return [
        [kindWords.premise, link(data.id)],
        [words.status, status(data.verdict)],
        [words.restsOn, links(data.rests_on)],
      ];
    case "plan.set":
      return [[eventWords.stages, list(data.stages, stageLink)]];
    case "stage.set":
      return [
        [kindWords.stage, stageLink(data)],
        [words.status, status(data.status)],
        [words.restsOn, links(data.met_by)],
        [eventWords.approvedBy, person(data.approved_by)],
      ];
    case "review.recorded":
      return [[eventWords.findings, list(data.findings, ({ path, message }) => [code(path), ` ${message}`])]];
    case "events.discarded":
    case "events.copied":
      return [[timelineWords.events, list(data.ids, eventLink)]];
    case "removal.noted":
      return [[timelineWords.events, paths(data.events.map(({ id }) => id))]];
    default:
      return "id" in data ? [[words.title, link(data.id)]] : [];
  }
}

function stageLink({ id, title }: { id: string; title: string }): View {
  return htm`<a class="link" href=${recordHref("stage", id)}>${title}</a>`;
}

function eventLink(id: string): View {
  return htm`<a class="link" href=${recordHref("event", id)}>${id}</a>`;
}
