// Finds the changes that make a claim stale, and so what a person would vouch for.

import { CockpitError } from "../../base/errors.ts";
import { VOUCHED_FILES_MAX } from "../../base/limits.ts";
import type { Claim } from "../claims/claim_record.ts";
import type { Excused, VouchedChange } from "../claims/vouch_record.ts";
import type { Evidence } from "../evidence.ts";
import { isKeyed } from "../inputs/clone_key.ts";
import { keepCopy, nameCopy, readCopy } from "../inputs/copies.ts";
import { looksSecret } from "../inputs/guessable.ts";
import { Ignored } from "../inputs/ignored.ts";
import { manifestOf, parseManifest } from "../inputs/manifest.ts";
import type { Present } from "../inputs/present.ts";
import { recordedHash } from "../inputs/recorded_hash.ts";
import { storedHashes } from "../inputs/stored_hashes.ts";
import { countsNamesOnly, type RunRecord, type TreeInput } from "../runs/run_record.ts";
import { changedInputs } from "../verdicts/changed_inputs.ts";
import { changedTree } from "../verdicts/changed_tree.ts";
import type { Change } from "../verdicts/input_change.ts";
import { type Reason, showReasons } from "../verdicts/verdict.ts";
import { isEdit } from "../verdicts/vouched.ts";
import { privateAmong } from "./publish.ts";

/** With real paths and plain hashes, so not yet fit for the ledger. */
export interface Survey {
  excused: Record<string, Excused>;
  changes: VouchedChange[];
  /** What would leave the claim unverified even so. */
  doubts: Reason[];
}

class Surveyor {
  readonly excused: Record<string, Excused> = {};
  readonly changes = new Map<string, VouchedChange>();

  constructor(private readonly evidence: Evidence, private readonly present: Present) {}

  /** Excuses the change behind a reason. False if it is not one that a diff can show. */
  async excuse({ origin, path, contradicts }: Reason): Promise<boolean> {
    const run = this.evidence.history.get(origin);
    if (!run || path === null || contradicts) return false;
    const excused = this.excused[run.id] ??= { paths: [], packages: [] };
    const isThisChange = (change: Change): boolean => change.status === "stale" && change.path === path;
    const named = (await this.#namedChanges(run)).find(isThisChange);
    if (named && path.startsWith("package ") && !isEdit(named)) return addOnce(excused.packages, named.message);
    if (named && !isEdit(named)) return false;
    const after = await this.present.hash(path);
    // A folder has no one content to pin.
    const isFileOrGone = after !== undefined || !this.present.exists(path);
    let isNew = false;
    if (named && isFileOrGone) isNew = addOnce(excused.paths, path);
    for (const [index, tree] of (excused.trees ?? run.trees ?? []).entries()) {
      const context = { run, present: this.present, ignored: new Ignored(run.ignored), history: this.evidence.history };
      if (!(await changedTree(tree, context)).some((change) => isThisChange(change) && isEdit(change))) continue;
      const updated = await this.#withMember(tree, path, context.ignored);
      excused.trees = (excused.trees ?? run.trees!).with(index, updated);
      isNew ||= updated.hash !== tree.hash || updated.ignoredHash !== tree.ignoredHash;
    }
    const before = recordedHash(this.present.root, run, path);
    if (isNew) this.changes.getOrInsert(`${path}\0${before}`, { path, run: run.id, before, after });
    return isNew;
  }

  #namedChanges(run: RunRecord): Promise<Change[]> {
    const find = (): Promise<Change[]> => changedInputs({ ...run, trees: [] }, this.present, this.evidence.history);
    return this.present.once(`named changes ${run.id}`, find);
  }

  /** The tree with one member as it is now, and all others as they were. */
  async #withMember(tree: TreeInput, path: string, ignored: Ignored): Promise<TreeInput> {
    const { present, present: { root, keys } } = this;
    const part = ignored.entryFor(path) ? "ignoredHash" : "hash";
    const members = new Map(parseManifest(readCopy(root, tree[part] ?? "") ?? new Uint8Array()));
    const countBefore = members.size;
    const content = countsNamesOnly(tree.select) ? "" : (await storedHashes([path], present)).get(path) ?? "";
    if (present.exists(path)) members.set(path, content);
    else members.delete(path);
    const plain = await keepCopy(root, manifestOf([...members].sort(([a], [b]) => a < b ? -1 : 1)));
    const isPrivate = isKeyed(tree[part] ?? "") || looksSecret(path) || (await privateAmong([path], present)).size > 0;
    const hash = isPrivate ? keys.keyed(plain) : plain;
    if (isPrivate) nameCopy(root, plain, hash);
    return { ...tree, [part]: hash, count: tree.count + members.size - countBefore };
  }
}

/** False if the list has it already. */
function addOnce(list: string[], item: string): boolean {
  if (list.includes(item)) return false;
  list.push(item);
  return true;
}

function refusal({ id }: Claim, stale: Reason[]): CockpitError {
  const { base } = stale[0]!;
  const hint = base
    ? `That comes from ${base}, so settle that claim first`
    : `Only an edited file or a package's version can be vouched for; see \`cockpit why ${id}\``;
  return new CockpitError("refused", `Vouching cannot make ${id} valid: ${showReasons({ reasons: stale })}`, hint);
}

/** A verdict names only its first reasons, so this excuses them and asks again, until none is left. */
export async function surveyChanges(evidence: Evidence, claim: Claim): Promise<Survey> {
  const surveyor = new Surveyor(evidence, await evidence.present());
  const { excused, changes } = surveyor;
  while (changes.size <= VOUCHED_FILES_MAX) {
    const reasons = await evidence.claimJudge.reasonsDespite(claim, excused);
    const { stale = [], unverified = [] } = Object.groupBy(reasons, ({ status }) => status);
    if (stale.length === 0) return { excused, changes: [...changes.values()], doubts: unverified };
    let hasExcusedMore = false;
    for (const found of stale) {
      if (await surveyor.excuse(found)) hasExcusedMore = true;
    }
    if (!hasExcusedMore) throw refusal(claim, stale);
  }
  const message = `More than ${VOUCHED_FILES_MAX} files under ${claim.id} have changed, which is too many to vouch for`;
  throw new CockpitError("too_large", message, `Run it again with \`cockpit rerun ${claim.id}\`, or archive it`);
}
