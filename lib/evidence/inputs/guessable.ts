// Which files have so little unknown in them that their plain hash would give their content away.

import { CROWDED_FOLDER_ENTRIES_MIN, GUESSABLE_BYTES_MAX } from "../../base/limits.ts";
import { Workspace } from "../../core/workspace.ts";
import { notIgnored } from "../../git/listings.ts";
import { statIfPresent } from "../../store/files.ts";
import { CloneKeys, ensureCloneKey } from "./clone_key.ts";

type Sized = { path: string; bytes: number };

const HOLDS_SECRETS =
  /(^|\/)(\.env(\.[^/]*|rc)?|[^/]*\.(env|pem|key|tfvars)|\.?(secrets?|credentials)(\.\w+)?|\.(netrc|npmrc|pypirc))$/i;
const PRIVATE_SETTINGS = /(^|\/)([^/]*\.local\.\w+|local_settings\.py|\.?secrets\/[^/]+)$/i;

/** Such a file is neither copied nor diffed, since a diff would print the secrets. */
export function holdsSecrets(path: string): boolean {
  return HOLDS_SECRETS.test(path);
}

export function looksSecret(path: string): boolean {
  return holdsSecrets(path) || PRIVATE_SETTINGS.test(path);
}

export function isGuessable({ path, bytes }: Sized): boolean {
  return bytes <= GUESSABLE_BYTES_MAX || looksSecret(path);
}

/** The hashes as they may be published: keyed for each file that could be guessed and that git does not publish. */
export async function publishableHashes(
  workspace: Workspace,
  hashes: Map<string, string>,
): Promise<Map<string, string>> {
  const { root, git } = workspace;
  const guessable = [...hashes.keys()].filter((path) =>
    isGuessable({ path, bytes: statIfPresent(`${root}/${path}`)?.size ?? 0 })
  );
  const published = git ? await notIgnored(root, guessable) : new Set(guessable);
  const isPrivate = (path: string): boolean => guessable.includes(path) && (!published.has(path) || holdsSecrets(path));
  if (!hashes.keys().some(isPrivate)) return hashes;
  await ensureCloneKey(workspace);
  const keys = new CloneKeys(workspace);
  return new Map(Array.from(hashes, ([path, hash]) => [path, isPrivate(path) ? keys.keyed(hash) : hash]));
}

/** For files that share one hash. Many small files are a data set, which another clone should be able to verify. */
export function areGuessable(files: Sized[]): boolean {
  return files.length < CROWDED_FOLDER_ENTRIES_MIN
    ? files.some(isGuessable)
    : files.some(({ path }) => looksSecret(path));
}
