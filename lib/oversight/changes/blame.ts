// Which files are the cause of the stale claims on values.

import { REASONS_MAX } from "../../base/limits.ts";
import { ancestry, parentOf } from "../../base/paths.ts";
import { citationsUnder } from "../../evidence/claims/cited_values.ts";
import { type Claim, isLive } from "../../evidence/claims/claim_record.ts";
import { statesValue } from "../../evidence/claims/success_only.ts";
import type { Evidence } from "../../evidence/evidence.ts";
import { readCopy } from "../../evidence/inputs/copies.ts";
import { parseManifest } from "../../evidence/inputs/manifest.ts";
import type { Present } from "../../evidence/inputs/present.ts";
import { storedHashes } from "../../evidence/inputs/stored_hashes.ts";
import { leftOut, selector } from "../../evidence/inputs/trees.ts";
import { countsNamesOnly, type RunRecord, type TreeInput } from "../../evidence/runs/run_record.ts";
import { changedInputs } from "../../evidence/verdicts/changed_inputs.ts";
import { type Reason, reason } from "../../evidence/verdicts/verdict.ts";

/** A changed file. `isEdit` says that only its content changed: it was not added, deleted or renamed. */
export interface Suspect {
  path: string;
  isEdit: boolean;
}

/** A claim that a file made stale, with the function that caused it where one is known. */
export interface Damage {
  claim: string;
  unit: string | null;
}

/** The claims that a change can break. Those that only say that a command succeeded go out of date instead. */
export function claimsOnValues({ claims, log }: Evidence): Claim[] {
  return claims.filter((claim) => isLive(claim) && statesValue(log, claim));
}

export class Blame {
  /** By the path that a reason names, then by the reason's origin: the run or claim that used that path. */
  readonly #damage = new Map<string, Map<string, Damage[]>>();

  private constructor(private readonly evidence: Evidence, private readonly present: Present) {}

  /** For the files as `evidence` sees them. */
  static async now(evidence: Evidence): Promise<Blame> {
    const blame = new Blame(evidence, await evidence.present());
    for (const claim of await evidence.judgeClaims(claimsOnValues(evidence))) {
      // A verdict gives only its first reasons, and the files behind the others are causes too.
      const beyondLimit = claim.reasons.length >= REASONS_MAX ? await blame.#everyChangeUnder(claim) : [];
      for (const found of [...claim.reasons, ...beyondLimit]) {
        if (found.status !== "stale" || found.path === null) continue;
        const byOrigin = blame.#damage.getOrInsertComputed(found.path === "./" ? "." : found.path, () => new Map());
        byOrigin.getOrInsert(found.origin, []).push({ claim: claim.id, unit: found.unit });
      }
    }
    return blame;
  }

  async damageBy(suspect: Suspect): Promise<Damage[]> {
    const damage: Damage[] = [];
    for (const place of [...ancestry(suspect.path), "."]) {
      for (const [origin, found] of [...this.#damage.get(place) ?? [], ...this.#damage.get(`${place}/`) ?? []]) {
        if (place === suspect.path || await this.#mattersWithin(place, suspect, origin)) damage.push(...found);
      }
    }
    return damage;
  }

  /** A reason for each changed input of the claim's runs, and of the runs upstream of them. */
  async #everyChangeUnder(claim: Claim): Promise<Reason[]> {
    const { history, log } = this.evidence;
    const reasons = [];
    for (const run of history.withUpstream(citationsUnder(log, claim).map(({ run }) => run))) {
      const changes = await this.present.once(`changes ${run.id}`, () => changedInputs(run, this.present, history));
      reasons.push(...changes.map((change) => reason(run.id, change.message, change)));
    }
    return reasons;
  }

  /**
   * Whether the suspect is a cause of a reason that names only its folder. A reason does that when many of the folder's
   * files differ, or when this clone cannot tell which.
   */
  async #mattersWithin(folder: string, suspect: Suspect, origin: string): Promise<boolean> {
    const run = this.evidence.history.get(origin);
    const trees = run?.trees?.filter((tree) => tree.folder === folder) ?? [];
    // The folder itself has appeared or gone.
    if (!run || trees.length === 0) return folder !== "." && !suspect.isEdit;
    for (const tree of trees) {
      if (await this.#differsFromTree(suspect, tree, run)) return true;
    }
    return false;
  }

  async #differsFromTree({ path, isEdit }: Suspect, tree: TreeInput, run: RunRecord): Promise<boolean> {
    const { present } = this;
    const { folder, select } = tree;
    const member = select === "listing" ? ancestry(path).find((above) => parentOf(above) === folder)! : path;
    const selects = await present.once(`selector ${JSON.stringify(select)}`, () => selector(select));
    const left = present.once(`left out ${run.id} ${JSON.stringify(tree)}`, () => new Set(leftOut(tree, run)));
    if (!selects(member) || left.has(member)) return false;
    const recorded = present.once(`manifest ${tree.hash}`, () => {
      const manifest = readCopy(present.root, tree.hash);
      return manifest && new Map(parseManifest(manifest));
    });
    if (countsNamesOnly(select)) return recorded ? recorded.has(member) !== present.exists(member) : !isEdit;
    return !recorded || recorded.get(member) !== (await storedHashes([member], present)).get(member);
  }
}
