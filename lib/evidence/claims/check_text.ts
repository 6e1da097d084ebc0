// The gate for a claim's text: its numbers must follow from its evidence.

import { CockpitError } from "../../base/errors.ts";
import { NumberCheck } from "../values/number_check.ts";
import { isSetting } from "../values/settings.ts";
import type { Stated } from "../values/stated_numbers.ts";
import { isPreview } from "../values/value.ts";
import type { Records } from "../verdicts/records.ts";
import { ifReadable } from "../verdicts/result_files.ts";
import { citationsUnder, citedValue } from "./cited_values.ts";
import { type Citation, type ClaimRecord, hasSelector, showAddress, showCitation } from "./claim_record.ts";
import { printoutOf, settingsBehind } from "./run_texts.ts";
import { readWritten } from "./written_value.ts";

type Draft = Pick<ClaimRecord, "text" | "evidence" | "rests_on">;

/** Which of the text's uncited numbers one run printed, or had as settings. */
interface Showing {
  printed: Stated[];
  /** Those that are among the run's settings. */
  set: Stated[];
  /** Its other counts of the same things, such as 488 for "486 tests pass" where it printed "488 passed". */
  miscounts: { stated: Stated; count: number }[];
  /** False if its stdout was not kept, or stayed in another clone. */
  hasStdout: boolean;
}

function spellings(numbers: Stated[]): string[] {
  return [...new Set(numbers.map(({ written }) => written))];
}

/** Whether two counts are so close that they are surely of the same thing. A year is not a count. */
function isNearMiss({ value, bound }: Stated, count: number): boolean {
  const isYear = value >= 1990 && value <= 2100;
  return !bound && !isYear && value >= 10 && count > value * 0.8 && count < value / 0.8;
}

const VERB_BEFORE =
  /(?:\b(?:is|was|are|were|reache[sd]|scores|equals|gets|achieves|stays)|=)\s*(?:(?:now|only|just|exactly|about|above|below|over|under|at least|at most|[~≈<>≤≥])\s*)?$/i;
const LABEL_BEFORE = /(?::|\bof|[<>≤≥≈])\s*$/;
const CLAUSE_ENDS = /^\s*(?:[nµμm]?s\b\s*)?(?:$|[.,;)]|(?:on|in|at|for|with|after|and|but|when|over|across)\b)/i;
const COMPARES =
  /^\s*(?:[x×]|-?fold|times|of|out of)(?!\p{L})|^(?:\s*\p{L}+)?\s*(?:\p{L}+er|more|less|worse|above|below|ahead|behind|up|down|apart)\b/iu;

/** As in "n is 400" or "accuracy: 99", but not "accuracy is 3 points higher" or "the accuracy of 3 models". */
function isGivenAsValue({ before, after }: Stated): boolean {
  if (CLAUSE_ENDS.test(after)) return VERB_BEFORE.test(before) || LABEL_BEFORE.test(before);
  return VERB_BEFORE.test(before) && !COMPARES.test(after);
}

function quoted(numbers: string[]): string {
  return numbers.slice(0, 5).map((number) => `"${number}"`).join(" and ");
}

/** A claim's text with its cited values, which are read again in full where the ledger has only their start. */
export class TextCheck {
  /** The numbers that no cited value supports. Integers are among them, though most are prose: "over 4 seeds". */
  private readonly uncited: Stated[];

  private constructor(
    private readonly evidence: Records,
    private readonly citations: Citation[],
    private readonly check: NumberCheck,
  ) {
    this.uncited = check.statements.flatMap((statement) => check.unsupported(statement));
  }

  static async of(evidence: Records, draft: Draft): Promise<TextCheck> {
    const citations = citationsUnder(evidence.log, draft);
    const values = [];
    for (const citation of citations.filter(hasSelector)) {
      const run = evidence.history.get(citation.run);
      const read = run && isPreview(citation.value)
        ? await ifReadable(() => readWritten(evidence.files, run, citation))
        : undefined;
      values.push({ ...citedValue(evidence.history, citation), ...read?.place && { value: read.place.value } });
    }
    return new TextCheck(evidence, citations, new NumberCheck(draft.text, values));
  }

  /** The citation, with the numbers of the text that only its run's settings or output support. */
  async withShown(citation: Citation): Promise<Citation> {
    if (this.uncited.length === 0 || citation.shown) return citation;
    const { printed, set, hasStdout } = await this.#showing(citation);
    return { ...citation, shown: { set: spellings(set), ...hasStdout && { printed: spellings(printed) } } };
  }

  /** Refuses a decimal or a percentage that nothing supports, and a count that the evidence contradicts. */
  async requireSupported(): Promise<void> {
    const unsupported = new Set(this.uncited);
    const miscounts = [];
    for (const citation of this.citations) {
      if (unsupported.size === 0) return;
      const now = await this.#showing(citation);
      // This clone may lack the run's settings and stdout, so what the ledger says that it showed counts too.
      const { printed = [], set = [] } = citation.shown ?? {};
      const shown = [...spellings([...now.printed, ...now.set]), ...printed, ...set];
      for (const stated of unsupported) if (shown.includes(stated.written)) unsupported.delete(stated);
      miscounts.push(...now.miscounts.map((miscount) => ({ ...miscount, run: citation.run })));
    }
    const denied = [...unsupported].filter((stated) => stated.kind !== "integer" || this.#isWrongResult(stated));
    if (denied.length > 0) throw this.#refusal(denied);
    const miscount = miscounts.find(({ stated, count }) => unsupported.has(stated) && isNearMiss(stated, count));
    if (!miscount) return;
    const message = `The text says "${miscount.stated.written}", but ${miscount.run} printed "${miscount.count}"`;
    throw new CockpitError("refused", message, "State the real count, and cite it with --match PATTERN");
  }

  /**
   * The numbers of the text that the run of `old` printed or had as settings, and the run of `fresh` does not.
   * `inDoubt` is the strict choice for when the old run's output is unknown: in a claim that cites no value, every number
   * that is not a setting is then assumed to have been printed.
   */
  async lostNumbers(old: Citation, fresh: Citation, { inDoubt }: { inDoubt: boolean }): Promise<string[]> {
    if (this.uncited.length === 0) return [];
    const before = (await this.withShown(old)).shown!;
    const now = await this.#showing(fresh);
    const wasPrinted = (stated: Stated): boolean => {
      if (before.printed) return before.printed.includes(stated.written);
      const counts = now.miscounts.filter((miscount) => miscount.stated === stated);
      if (!inDoubt) return counts.some(({ count }) => isNearMiss(stated, count));
      return counts.length > 0 || (!hasSelector(old) && !now.set.includes(stated));
    };
    const isLost = (stated: Stated): boolean => {
      if (before.set.includes(stated.written) && !now.set.includes(stated)) return true;
      return (now.hasStdout || inDoubt) && wasPrinted(stated) && !now.printed.includes(stated);
    };
    return spellings(this.uncited.filter(isLost));
  }

  /** Refuses to renew a claim by a run that no longer shows a number of its text. */
  async requireStillShown(old: Citation, fresh: Citation, options: { inDoubt: boolean }): Promise<void> {
    const lost = await this.lostNumbers(old, fresh, options);
    if (lost.length === 0) return;
    const message = `The text says ${quoted(lost)}, which ${fresh.run} no longer prints or has as a setting`;
    const hint = "State what it gave, with --id to replace the claim. Put a number that is no result in `backticks`";
    throw new CockpitError("refused", message, hint);
  }

  async #showing(citation: Citation): Promise<Showing> {
    const run = this.evidence.history.get(citation.run);
    if (!run) return { printed: [], set: [], miscounts: [], hasStdout: false };
    const settings = settingsBehind(this.evidence, run);
    const { printout, hasStdout } = await printoutOf(this.evidence, run, citation);
    const spreads = this.check.statements.flatMap(({ form, numbers }) => form === "spread" ? numbers : []);
    // A number that the text gives as a cited field's value must be that value.
    const free = this.uncited.filter((stated) => this.check.named(stated).length === 0);
    // A log holds a decimal for every epoch, so a claim that cites one value may not take others from there.
    const printable = free.filter(({ kind }) => kind === "integer" || !hasSelector(citation));
    const printed = printable.filter((stated) => printout.shows(stated));
    const set = free.filter((stated) => !spreads.includes(stated) && isSetting(stated, settings));
    const miscounts = this.uncited.filter((stated) => stated.kind === "integer" && !printed.includes(stated))
      .flatMap((stated) => printout.countsLike(stated).map((count) => ({ stated, count })));
    return { printed, set, miscounts, hasStdout };
  }

  /** Whether an unsupported integer is stated as the result, unlike the 4 in "over 4 seeds". */
  #isWrongResult(stated: Stated): boolean {
    const { numbers, statements } = this.check;
    // "Accuracy is 91" may leave out the percent sign of a cited 0.912.
    const inPercent = this.check.unsupported({ form: "single", numbers: [{ ...stated, kind: "percentage" }] });
    if (inPercent.length === 0 && numbers.some(({ value }) => !Number.isInteger(value))) return false;
    if (isGivenAsValue(stated) && this.check.named(stated).length > 0) return true;
    // If the text gives a cited number too, this one is about something else.
    if (numbers.length === 0 || this.uncited.length < statements.flatMap(({ numbers }) => numbers).length) return false;
    // "Accuracy is 99".
    if (VERB_BEFORE.test(stated.before) && CLAUSE_ENDS.test(stated.after)) return true;
    // "486 tests pass", citing 488.
    return numbers.some(({ value }) => Number.isInteger(value) && isNearMiss(stated, value));
  }

  #refusal(denied: Stated[]): CockpitError {
    const says = `The text says ${quoted(spellings(denied))}`;
    const cited = this.citations.filter(hasSelector);
    const unclear = this.check.numbers.find(({ ambiguous }) => ambiguous)?.ambiguous;
    if (unclear) {
      const readings = `${unclear.replace(/[.,]/, "")} or ${unclear.replace(",", ".")}`;
      const message = `${says}, but the cited ${unclear} is ambiguous: it may mean ${readings}`;
      return new CockpitError(
        "refused",
        message,
        `Write ${unclear} in the text too, or have the run write plain numbers`,
      );
    }
    const exempt = "Put a number that is no result in `backticks`";
    if (cited.length === 0) {
      const where = this.citations.map((citation) => citation.path ? showAddress(citation) : citation.run).slice(0, 5);
      const message = `${says}, but the claim cites no value, and that number was not found in ${where.join(", ")}`;
      return new CockpitError("refused", message, `Cite the value with --path and --key, or with --match. ${exempt}`);
    }
    const lacking = this.check.numbers.length === 0 ? ", which holds no number" : "";
    const message = `${says}, but the evidence is ${cited.slice(0, 5).map(showCitation).join("; ")}${lacking}`;
    const hint = `State the real value (rounding is fine), or cite every value that it is computed from. ${exempt}`;
    return new CockpitError("refused", message, hint);
  }
}
