// The ledger is published, so the hashes of private files that could be guessed enter it keyed to this clone.

import { listTracked } from "../../git/listings.ts";
import { isAbsolute } from "../../platform/paths.ts";
import { nameCopy } from "../inputs/copies.ts";
import { isGuessable, looksSecret } from "../inputs/guessable.ts";
import type { Output, RunRecord } from "../runs/run_record.ts";
import { type FinishedRun, mayBeIgnored } from "./finished_run.ts";
import { statFile } from "./snapshot.ts";

/** Tells which of a run's files must not have their plain hash published. */
export class PrivateFiles {
  readonly #madeByRuns = new Set<string>();

  private constructor(private readonly finished: FinishedRun, private readonly untrackedSecrets: Set<string>) {
    for (const { outputs = {} } of finished.earlier) {
      for (const [path, { hash, guessed }] of Object.entries(outputs)) {
        if (!guessed) this.#madeByRuns.add(`${hash} ${path}`);
      }
    }
  }

  /** A secrets file that someone forgot to ignore is private too, for as long as git does not track it. */
  static async of(finished: FinishedRun): Promise<PrivateFiles> {
    const { before, observation, git, present: { workspace } } = finished;
    const paths = [...before.stats.keys(), ...observation.touches.keys().filter((path) => !isAbsolute(path))];
    const secrets = paths.filter((path) => looksSecret(path) && !mayBeIgnored(path, finished));
    const canAsk = secrets.length > 0 && workspace.git && !git.refusal;
    const tracked = canAsk ? await listTracked(workspace.root, secrets) : [];
    return new PrivateFiles(finished, new Set(secrets).difference(new Set(tracked)));
  }

  isSecret(path: string): boolean {
    return this.untrackedSecrets.has(path) || looksSecret(path) && mayBeIgnored(path, this.finished);
  }

  /** Whether the file was private when it had this hash. */
  has(path: string, hash: string | undefined): boolean {
    const { before, present } = this.finished;
    if (this.isSecret(path)) return true;
    if (!mayBeIgnored(path, this.finished) || this.#madeByRuns.has(`${hash} ${path}`)) return false;
    const { bytes = 0 } = before.stats.get(path) ?? statFile(present.root, path) ?? {};
    return isGuessable({ path, bytes });
  }

  /** The keyed form of a hash. A copy that was kept under the plain hash is found under this one too. */
  key(hash: string): string {
    const { root, keys } = this.finished.present;
    nameCopy(root, hash, keys.keyed(hash));
    return keys.keyed(hash);
  }
}

type Hashes = Pick<RunRecord, "files" | "outputs" | "disputed" | "toolchain">;

/** Replaces, in place, the plain hashes of private files. */
export function keyPrivateHashes(
  { files, outputs = {}, disputed, toolchain }: Hashes,
  privateFiles: PrivateFiles,
): void {
  const keyEach = (hashes: Record<string, string> = {}, isPrivate: (path: string, hash: string) => boolean): void => {
    for (const [path, hash] of Object.entries(hashes)) if (isPrivate(path, hash)) hashes[path] = privateFiles.key(hash);
  };
  for (const hashes of [files, toolchain?.lockFiles, toolchain?.pins]) {
    keyEach(hashes, (path, hash) => privateFiles.has(path, hash));
  }
  keyEach(disputed, (path) => privateFiles.isSecret(path));
  for (const [path, output] of Object.entries<Output>(outputs)) {
    const { before } = output;
    if (before?.hash && privateFiles.has(path, before.hash)) before.hash = privateFiles.key(before.hash);
    if (privateFiles.isSecret(path)) output.hash = privateFiles.key(output.hash);
  }
}
