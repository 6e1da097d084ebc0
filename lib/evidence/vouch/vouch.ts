import { CockpitError } from "../../base/errors.ts";
import { NOTED_REASONS_MAX } from "../../base/limits.ts";
import type { Session } from "../../core/session.ts";
import { type Claim, isLive } from "../claims/claim_record.ts";
import { comparisonsFor } from "../claims/compare_repeats.ts";
import { COMPARED } from "../claims/comparison_log.ts";
import { packagesOf, type VouchedChange, type VouchRecord } from "../claims/vouch_record.ts";
import { type Evidence, openEvidence } from "../evidence.ts";
import type { FileDiff } from "../explain/diffs.ts";
import { vouchedDiff } from "../explain/vouched_diffs.ts";
import { ensureCloneKey } from "../inputs/clone_key.ts";
import { keepSmallFiles } from "../inputs/copies.ts";
import { noteVerdicts } from "../verdicts/note_verdicts.ts";
import { keepPrivateNames } from "../verdicts/pins.ts";
import { type Reason, showReasons } from "../verdicts/verdict.ts";
import { publishable } from "./publish.ts";
import { pinsFor } from "./reach.ts";
import { changesInLoaded, changesInUnloaded } from "./side_changes.ts";
import { surveyChanges } from "./survey.ts";

/** All that a vouch covers, as a person is shown it. */
export interface Covered {
  id: string;
  /** Names exactly these changes. */
  diff: string;
  diffs: FileDiff[];
  packages: string[];
}

async function requireStale(evidence: Evidence, claim: Claim): Promise<void> {
  const verdict = await evidence.verdict(claim.id);
  if (verdict.status === "stale") return;
  const doubt = verdict.status === "unverified" ? `: ${showReasons(verdict)}` : "";
  const hint = isLive(claim) ? "Only a stale claim has changes to vouch for" : "Make a new claim from a recorded run";
  throw new CockpitError("refused", `${claim.id} is ${verdict.status}${doubt}`, hint);
}

/** The changes that a person is shown, each once, with its diff. */
class ShownChanges {
  readonly changes: VouchedChange[] = [];
  readonly diffs: FileDiff[] = [];

  constructor(private readonly evidence: Evidence) {}

  get addedText(): string {
    return this.diffs.flatMap(({ diff }) => diff.match(/(?<=^\+).*/gm) ?? []).join("\n");
  }

  async add(changes: VouchedChange[]): Promise<void> {
    for (const change of changes) {
      const { path, before, after } = change;
      if (this.changes.some((shown) => shown.path === path && shown.before === before)) continue;
      if (after) await keepSmallFiles(this.evidence.session.workspace.root, [[path, after]]);
      const { diff, lost } = await vouchedDiff(this.evidence, change);
      if (lost) {
        const message = `A vouch covers only what can be shown, and ${path} cannot be ${diff}`;
        throw new CockpitError("refused", message, "Run the claim again, or vouch in the worktree that made its run");
      }
      this.changes.push(change);
      this.diffs.push({ path, diff });
    }
  }
}

type DraftVouch = {
  evidence: Evidence;
  claim: Claim;
  covered: Covered;
  record: Omit<VouchRecord, "reason">;
  privatePaths: string[];
  doubts: Reason[];
};

/** Everything comes from one look at the disk, so an edit in the meantime is neither shown nor covered. */
async function draftVouch(session: Session, typed: string): Promise<DraftVouch> {
  await ensureCloneKey(session.workspace);
  session.refresh();
  const evidence = openEvidence(session);
  const claim = evidence.requireClaim(typed);
  await requireStale(evidence, claim);
  const present = await evidence.present();
  const { excused, changes, doubts } = await surveyChanges(evidence, claim);
  const edited = evidence.runs.filter(({ id }) => excused[id]?.paths.length || excused[id]?.trees);
  const shown = new ShownChanges(evidence);
  await shown.add([...changes, ...await changesInLoaded(edited, present)]);
  const changed = edited.flatMap(({ id }) => excused[id]!.paths);
  const pins = await pinsFor(edited, { changed, addedText: shown.addedText }, present);
  const pinnedFiles = [...pins.keys()].filter((name) => !pins.get(name)!.glob);
  await shown.add(await changesInUnloaded(pinnedFiles, edited, present));
  const { record, privatePaths } = await publishable({ excused, changes: shown.changes, pins }, present);
  const covered: Covered = { id: claim.id, diff: record.diff, diffs: shown.diffs, packages: packagesOf(record) };
  return { evidence, claim, covered, record, privatePaths, doubts };
}

/** What a vouch for this claim would cover now. */
export async function previewVouch(session: Session, typed: string): Promise<Covered> {
  return (await draftVouch(session, typed)).covered;
}

/** `seen` names the changes that the person has read, if they looked first. */
export async function recordVouch(session: Session, typed: string, reason: string, seen?: string): Promise<Covered> {
  await session.admit();
  // So that replay shows the break that is about to end.
  await noteVerdicts(session);
  const { evidence, claim, covered, record, privatePaths, doubts } = await draftVouch(session, typed);
  if (seen !== undefined && seen !== covered.diff) {
    const message = `The changes under ${claim.id} are no longer those of diff ${seen}`;
    throw new CockpitError("conflict", message, `Read them again with \`cockpit vouch ${claim.id} --preview\``);
  }
  const comparisons = await comparisonsFor(evidence, claim, { anyInputs: true });
  await keepPrivateNames(privatePaths, await evidence.present());
  await session.write((transaction) => {
    for (const comparison of comparisons) transaction.record(COMPARED, comparison);
    const noted = doubts.length > 0 && { doubts: doubts.slice(0, NOTED_REASONS_MAX) };
    transaction.record("claim.vouched", { id: claim.id, reason, ...record, ...noted });
  });
  await noteVerdicts(session);
  return covered;
}

/** Takes back all vouches for a claim, and gives its id. */
export async function withdrawVouches(session: Session, typed: string): Promise<string> {
  const id = await session.write((transaction) => {
    const evidence = openEvidence(session);
    const { id } = evidence.requireClaim(typed);
    if (!evidence.log.vouches[id]) {
      throw new CockpitError("refused", `Nobody has vouched for ${id}`, "See `cockpit claims`");
    }
    transaction.record("claim.unvouched", { id });
    return id;
  });
  await noteVerdicts(session);
  return id;
}
