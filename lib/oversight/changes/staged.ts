import { cachedParts, cachedUnits } from "../../code/source_cache.ts";
import type { Session } from "../../core/session.ts";
import { Evidence } from "../../evidence/evidence.ts";
import { Present, presentOf } from "../../evidence/inputs/present.ts";
import { Blame } from "./blame.ts";
import { bytesOf } from "./contents.ts";
import { type Change, withImpact } from "./impact.ts";
import { type FileChange, scanChanges } from "./scan.ts";

/** The disk, with some files as they are staged. */
class Staged extends Present {
  constructor({ workspace, cache, allowed }: Present, private readonly staged: Map<string, string | undefined>) {
    super(workspace, cache, allowed);
  }

  override async hashAll(paths: string[]): Promise<ReadonlyMap<string, string | undefined>> {
    const onDisk = await super.hashAll(paths);
    return new Map(paths.map((path) => [path, (this.staged.has(path) ? this.staged : onDisk).get(path)]));
  }
}

/** The unreported changes in the commit that is being made, and the claims that its content breaks. */
export async function findStaged(session: Session): Promise<Change[]> {
  const changes = await scanChanges(session, { staged: true });
  const asOnDisk = await withImpact(session, changes.filter(({ onlyStaged }) => !onlyStaged));
  const partlyStaged = changes.filter(({ onlyStaged }) => onlyStaged);
  if (partlyStaged.length === 0) return asOnDisk;
  return [...asOnDisk, ...await withImpact(session, partlyStaged, await blameIfStaged(session, partlyStaged))];
}

async function blameIfStaged(session: Session, changes: FileChange[]): Promise<Blame> {
  const { workspace } = session;
  const hashes = new Map<string, string | undefined>();
  for (const [index, [, bytes]] of (await bytesOf(session, changes)).entries()) {
    const { path, from, after } = changes[index]!;
    if (from !== undefined) hashes.set(from, undefined);
    hashes.set(path, after.hash);
    if (!after.hash) continue;
    // Fill the caches now: the judge looks these up by hash, and could not parse the staged content from the disk.
    await cachedUnits(workspace.root, path, after.hash, () => bytes);
    await cachedParts(workspace.root, path, after.hash, () => bytes);
  }
  return await Blame.now(new Evidence(session, new Staged(await presentOf(workspace), hashes)));
}
