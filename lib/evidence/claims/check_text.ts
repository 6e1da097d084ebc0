// The gate for a claim's text: its numbers must follow from its evidence.

import { CockpitError } from "../../base/errors.ts";
import type { Evidence } from "../evidence.ts";
import { NumberCheck } from "../values/number_check.ts";
import { isSetting } from "../values/settings.ts";
import type { Stated } from "../values/stated_numbers.ts";
import { isPreview } from "../values/value.ts";
import { ifReadable } from "../verdicts/result_files.ts";
import { citationsUnder, citedValue } from "./cited_values.ts";
import { type Citation, type ClaimRecord, hasSelector, showAddress, showCitation } from "./claim_record.ts";
import { printoutOf, settingsBehind } from "./run_texts.ts";
import { readWritten } from "./written_value.ts";

type Draft = Pick<ClaimRecord, "text" | "evidence" | "rests_on">;

/** What one run shows of the numbers that no cited value bears out. */
interface Showing {
  shown: Stated[];
  /** Those that it gives otherwise, such as "486 tests pass" where it printed "488 passed". */
  miscounted: { stated: Stated; count: number }[];
  /** False if the claim leans on a stdout that this clone does not have. */
  isKnown: boolean;
}

/** Whether two counts are so close that they are surely of the same thing. A year is no count. */
function isNearMiss({ value, bound }: Stated, count: number): boolean {
  const isYear = value >= 1990 && value <= 2100;
  return !bound && !isYear && value >= 10 && count > value * 0.8 && count < value / 0.8;
}

function quoted(numbers: string[]): string {
  return [...new Set(numbers)].slice(0, 5).map((number) => `"${number}"`).join(" and ");
}

/** A claim's text with its cited values, which are read again in full where the ledger has only their start. */
export class TextCheck {
  /** The numbers that no cited value bears out. Integers are among them, though most are prose: "over 4 seeds". */
  private readonly uncited: Stated[];

  private constructor(
    private readonly evidence: Evidence,
    private readonly citations: Citation[],
    private readonly check: NumberCheck,
  ) {
    this.uncited = check.statements.flatMap((statement) => check.unsupported(statement));
  }

  static async of(evidence: Evidence, draft: Draft): Promise<TextCheck> {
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

  /** The citation, with the numbers of the text that only its run's settings or output bear out. */
  async withShown(citation: Citation): Promise<Citation> {
    if (this.uncited.length === 0 || citation.shown) return citation;
    const { shown, isKnown } = await this.#showing(citation);
    return isKnown ? { ...citation, shown: [...new Set(shown.map(({ written }) => written))] } : citation;
  }

  /** Refuses a decimal or a percentage that nothing bears out, and a count that the evidence gives otherwise. */
  async requireBorne(): Promise<void> {
    const unborne = new Set(this.uncited);
    const miscounted = [];
    for (const citation of this.citations) {
      if (unborne.size === 0) return;
      const showing = await this.#showing(citation);
      for (const stated of unborne) {
        if (showing.shown.includes(stated) || citation.shown?.includes(stated.written)) unborne.delete(stated);
      }
      miscounted.push(...showing.miscounted.map((miscount) => ({ ...miscount, run: citation.run })));
    }
    const denied = [...unborne].filter((stated) => stated.kind !== "integer" || this.#missesCitedCount(stated));
    if (denied.length > 0) throw this.#refusal(denied);
    const miscount = miscounted.find(({ stated }) => unborne.has(stated));
    if (!miscount) return;
    const message = `The text says "${miscount.stated.written}", but ${miscount.run} printed "${miscount.count}"`;
    throw new CockpitError("refused", message, "State the real count, and cite it with --match PATTERN");
  }

  /**
   * The numbers of the text that the run of `old` showed and that of `fresh` does not. If it is not known what the
   * old one printed, `inDoubt` counts every number as shown by it.
   */
  async lostNumbers(old: Citation, fresh: Citation, { inDoubt }: { inDoubt: boolean }): Promise<string[]> {
    if (this.uncited.length === 0) return [];
    const before = (await this.withShown(old)).shown;
    const { shown, miscounted, isKnown } = await this.#showing(fresh);
    if (!isKnown && !inDoubt) return [];
    const wasShown = (stated: Stated): boolean =>
      before?.includes(stated.written) ?? (inDoubt || miscounted.some((miscount) => miscount.stated === stated));
    return this.uncited.filter((stated) => wasShown(stated) && !shown.includes(stated)).map(({ written }) => written);
  }

  /** Refuses to renew a claim by a run that no longer shows a number of its text. */
  async requireStillShown(old: Citation, fresh: Citation, options: { inDoubt: boolean }): Promise<void> {
    const lost = await this.lostNumbers(old, fresh, options);
    if (lost.length === 0) return;
    const message = `The text says ${quoted(lost)}, which ${fresh.run} did not print or have as a setting`;
    const hint = "State what it gave, with --id to replace the claim. Put a number that is no result in `backticks`";
    throw new CockpitError("refused", message, hint);
  }

  async #showing(citation: Citation): Promise<Showing> {
    const run = this.evidence.history.get(citation.run);
    if (!run) return { shown: [], miscounted: [], isKnown: false };
    const settings = settingsBehind(this.evidence, run);
    const { printout, isWhole } = await printoutOf(this.evidence, run, citation);
    const spreads = this.check.statements.flatMap(({ form, numbers }) => form === "spread" ? numbers : []);
    const isShown = (stated: Stated): boolean => {
      // A number that the text gives as a cited field's value must be that value.
      if (this.check.named(stated).length > 0) return false;
      if (!spreads.includes(stated) && isSetting(stated, settings)) return true;
      // A log holds a decimal for every epoch, so a claim that cites one value may not lean on the others.
      return (stated.kind === "integer" || !hasSelector(citation)) && printout.shows(stated);
    };
    const shown = this.uncited.filter(isShown);
    const miscounted = this.uncited.filter((stated) => stated.kind === "integer" && !shown.includes(stated))
      .flatMap((stated) => {
        return printout.countsLike(stated).filter((count) => isNearMiss(stated, count)).map((count) => ({
          stated,
          count,
        }));
      });
    return { shown, miscounted, isKnown: isWhole || hasSelector(citation) };
  }

  /** "486 tests pass", citing 488. If the text gives a cited number too, this one is about something else. */
  #missesCitedCount(stated: Stated): boolean {
    const { numbers, statements } = this.check;
    const statesNoCitedNumber = this.uncited.length === statements.flatMap(({ numbers }) => numbers).length;
    return statesNoCitedNumber && numbers.some(({ value }) => Number.isInteger(value) && isNearMiss(stated, value));
  }

  #refusal(denied: Stated[]): CockpitError {
    const says = `The text says ${quoted(denied.map(({ written }) => written))}`;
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
