// The config files that runs read, as settings.

import { basename } from "pathe";
import { CONFIG_BYTES_MAX, CONFIG_NUMBERS_MAX } from "../../base/limits.ts";
import { listTracked, trackedAsIs } from "../../git/listings.ts";
import type { Evidence } from "../evidence.ts";
import { isKeyed } from "../inputs/clone_key.ts";
import { looksSecret } from "../inputs/guessable.ts";
import { Ignored } from "../inputs/ignored.ts";
import type { RunRecord } from "../runs/run_record.ts";
import { parseBytes } from "../values/read_value.ts";
import { CONFIG_FILE } from "../values/settings.ts";
import { isRecord } from "../values/value.ts";
import { ifReadable } from "../verdicts/result_files.ts";
import type { RunIndex } from "../verdicts/run_index.ts";
import { leavesOf, scalarOf, type Settings } from "./scalars.ts";

/** A number that a person typed has fewer digits than one that was fitted. */
const FITTED_NUMBER = /\d\.\d{9}/g;

/** Whether the content of a file with a config's name is settings, and not data. */
export function holdsSettings(bytes: Uint8Array | undefined): bytes is Uint8Array {
  if (!bytes || bytes.length > CONFIG_BYTES_MAX) return false;
  const text = new TextDecoder().decode(bytes);
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return count(/[[,]\s*-?\d/g) <= CONFIG_NUMBERS_MAX && count(FITTED_NUMBER) <= Math.max(2, count(/[:=]/g));
}

/** The files with a config's name that a run read, each with its hash. What a run wrote is a result, not a setting. */
export function configsRead(history: RunIndex, run: RunRecord): [path: string, hash: string][] {
  return Object.entries(run.files ?? {}).filter(([path]) =>
    CONFIG_FILE.test(path) && history.writers(path).length === 0
  );
}

/** Reads the configs of some runs, each version once. For a file that git does not publish it gives only "version N". */
export class Configs {
  readonly #versions = new Map<string, Map<string, Promise<Settings>>>();
  #hidden: Promise<Set<string>> | undefined;

  constructor(private readonly evidence: Evidence, private readonly runs: readonly RunRecord[]) {}

  /** The keys of these files. One that several of them have is named after its file too. */
  async settingsIn(run: RunRecord, files: [path: string, hash: string][]): Promise<Settings> {
    const entries = [];
    for (const [path, hash] of files) {
      const versions = this.#versions.getOrInsert(path, new Map());
      const settings = await versions.getOrInsertComputed(hash, () => this.#read(run, path, hash, versions.size + 1));
      entries.push(...Object.entries(settings).map(([name, value]) => ({ path, name, value })));
    }
    const byName = Map.groupBy(entries, ({ name }) => name);
    const fullName = (path: string, name: string): string => byName.get(name)!.length > 1 ? `${path}#${name}` : name;
    return Object.fromEntries(entries.map(({ path, name, value }) => [fullName(path, name), value]));
  }

  async isPrivate(run: RunRecord, path: string, hash: string): Promise<boolean> {
    if (isKeyed(hash) || looksSecret(path) || run.gitRefusal || new Ignored(run.ignored).entryFor(path)) return true;
    this.#hidden ??= this.#findHidden();
    return (await this.#hidden).has(path);
  }

  /** Tracked files whose content git does not publish: it encrypts them, or was told to overlook their edits. */
  async #findHidden(): Promise<Set<string>> {
    const { history, session: { workspace: { root, git } } } = this.evidence;
    const paths = [...new Set(this.runs.flatMap((run) => configsRead(history, run).map(([path]) => path)))];
    if (!git || paths.length === 0) return new Set();
    const [tracked, published] = await Promise.all([listTracked(root, paths), trackedAsIs(root, paths)]);
    return new Set(tracked).difference(published);
  }

  async #read(run: RunRecord, path: string, hash: string, version: number): Promise<Settings> {
    const byVersion = { [basename(path)]: `version ${version}` };
    if (await this.isPrivate(run, path, hash)) return byVersion;
    const bytes = await ifReadable(() => this.evidence.files.bytes(path, hash));
    const document = holdsSettings(bytes) ? await ifReadable(() => parseBytes(bytes, path, undefined)) : undefined;
    return isRecord(document?.root) ? settingsOfDocument(document.root) : byVersion;
  }
}

export function settingsOfDocument(root: unknown): Settings {
  return Object.fromEntries(leavesOf(root).map(([name, value]) => [name, scalarOf(name, value)]));
}
