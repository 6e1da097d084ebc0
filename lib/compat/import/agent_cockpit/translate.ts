import { clip, oneLine } from "../../../base/text.ts";
import type { BoardFiles } from "../../../board/files.ts";
import type { PremiseRecord, PremiseVerdict } from "../../../evidence/claims/premise_log.ts";
import { maskText } from "../../../evidence/execute/secrets/text.ts";
import { RUN_RECORDED } from "../../../evidence/runs/run_history.ts";
import type { RunRecord } from "../../../evidence/runs/run_record.ts";
import { REPORT_FILED, type ReportRecord } from "../../../oversight/changes/report_log.ts";
import type { Answer, Question } from "../../../oversight/decisions/decision_log.ts";
import type { HypothesisChange } from "../../../oversight/hypotheses/hypothesis_log.ts";
import { toLevel } from "../../../oversight/level.ts";
import { NEEDS, type PlannedStage, type StageMark } from "../../../plan/plan_log.ts";
import { staysInside } from "../../../platform/paths.ts";
import type { NewEvent } from "../../../store/ledger/event.ts";
import { needOfToolName } from "../../names.ts";
import { ClaimHistory } from "./claims.ts";
import { type Entry, type EntryOf, idFor } from "./events.ts";
import type { OldFiles } from "./old_files.ts";
import { placeCard } from "./tasks.ts";

/** Turns a log's events into ledger events, one at a time and in order, remembering the record behind each short id. */
export class Translator {
  readonly #history = new ClaimHistory();
  readonly #tasks = new Map<string | null | undefined, string>();
  readonly #premises = new Map<string, string>();
  readonly #questions = new Map<string, Question>();
  #stages: PlannedStage[] = [];

  constructor(
    private readonly board: BoardFiles,
    private readonly runs: Map<string, RunRecord>,
    private readonly old: OldFiles,
  ) {}

  /** The board is edited only for an entry that `isNew`. */
  async translate(entry: Entry, isNew: boolean): Promise<NewEvent[]> {
    switch (entry.type) {
      case "run_recorded":
        this.#history.noteRun(entry);
        return isNew ? [[RUN_RECORDED, this.runs.get(entry.key)!]] : [];
      case "claim_recorded":
        return this.#history.eventsFor(entry);
      case "hypothesis_upserted":
        return [["hypothesis.set", this.#hypothesis(entry)]];
      case "premise_recorded":
        return [["premise.recorded", await this.#premise(entry)]];
      case "premise_resolved": {
        const id = this.#premises.get(entry.premiseId);
        return id ? [["premise.resolved", { id, verdict: entry.verdict } satisfies PremiseVerdict]] : [];
      }
      case "decision_requested":
        return [["decision.asked", this.#question(entry)]];
      case "decision_answered":
        return this.#answer(entry);
      case "stages_planned":
        this.#stages = entry.stages.map((stage, at) => plannedStage(stage, at, entry));
        return [["plan.set", { stages: this.#stages }]];
      case "stage_updated": {
        const stage = this.#stages.find(({ name }) => name === entry.id_);
        if (!stage) return [];
        return [["stage.set", { id: stage.id, title: stage.title, status: entry.status } satisfies StageMark]];
      }
      case "task_upserted": {
        const isFirst = !this.#tasks.has(entry.task.id);
        const id = this.#tasks.getOrInsert(entry.task.id, idFor("task", entry));
        return isNew ? placeCard(this.board, id, entry.task, isFirst) : [];
      }
      case "progress_reported":
        return [[REPORT_FILED, this.#report(entry)]];
      case "gate_rejected": {
        const message = clip(maskText(entry.message), 300);
        return [["refused", { operation: entry.tool, code: "refused", message }]];
      }
      case "node_created":
        return [];
    }
  }

  /** A verdict rests on the claims that name the hypothesis. Without one, the hypothesis is open. */
  #hypothesis({ hypothesis: { value, status, ...rest } }: EntryOf<"hypothesis_upserted">): HypothesisChange {
    const change = { ...rest, ...value && { value: toLevel(value) } };
    if (!status) return change;
    if (!["verified", "optimized", "refuted"].includes(status)) return { ...change, status, rests_on: [] };
    const claims = [...this.#history.claims.values()].filter(({ hypothesis }) => hypothesis === rest.id);
    const rests_on = claims.map(({ id }) => id);
    return { ...change, status: rests_on.length > 0 ? status : "open", rests_on };
  }

  async #premise(entry: EntryOf<"premise_recorded">): Promise<PremiseRecord> {
    const { id, text, used, risk, groundHashes } = entry.premise;
    const grounds = [];
    for (const [path, sha1] of Object.entries(groundHashes).filter(([path]) => staysInside(path))) {
      grounds.push({ path, hash: (await this.old.find(path, sha1)).hash });
    }
    this.#premises.set(id, idFor("premise", entry));
    return { id: idFor("premise", entry), text: oneLine(text), risk: toLevel(risk), used_by: used, grounds };
  }

  #question(entry: EntryOf<"decision_requested">): Question {
    const { id, question, options, rec, reason, grounds, blocking, task } = entry.decision;
    const claims = grounds.flatMap((ground) => this.#history.claims.get(ground) ?? []);
    const asked: Question = {
      id: idFor("decision", entry),
      question: oneLine(question),
      options: options.map(oneLine),
      recommendation: rec,
      reason,
      blocking,
      task: this.#tasks.get(task),
      rests_on: claims.map((claim) => claim.id),
      ground_texts: claims.map((claim) => clip(claim.text, 300)),
    };
    this.#questions.set(id, asked);
    return asked;
  }

  /** The decisions that Agent Cockpit raised by itself have no question in the log. */
  #answer({ decisionId, answer: option, comment }: EntryOf<"decision_answered">): NewEvent[] {
    const asked = this.#questions.get(decisionId);
    const choice = asked?.options[option];
    if (!asked || choice === undefined) return [];
    const answer: Answer = { id: asked.id, question: asked.question, option, choice, comment: comment || undefined };
    return [["decision.answered", answer]];
  }

  /** Agent Cockpit did not record the files' content with a report, so an imported report covers no change. */
  #report(entry: EntryOf<"progress_reported">): ReportRecord {
    const { files, summary, why, next, task } = entry;
    const named = files.length > 0 ? ` (${clip(files.join(", "), 500)})` : "";
    return {
      id: idFor("report", entry),
      summary: summary + named,
      why,
      files: [],
      next: next ?? undefined,
      task: this.#tasks.get(task),
    };
  }
}

function plannedStage(stage: EntryOf<"stages_planned">["stages"][number], at: number, entry: Entry): PlannedStage {
  const asked = stage.needs.map(needOfToolName);
  return {
    id: `${idFor("stage", entry)}${at}`,
    name: stage.id,
    title: oneLine(stage.title),
    out: oneLine(stage.out),
    tasks: [],
    needs: NEEDS.filter((need) => asked.includes(need)),
    human: stage.human,
    planned: entry.ts,
  };
}
