import { basename } from "pathe";
import { hashBytes } from "../../base/hash.ts";
import { SETTING_CHARS_MAX } from "../../base/limits.ts";
import { languageOf } from "../../code/language.ts";
import { cachedUnits } from "../../code/source_cache.ts";
import { shapeOf, type Source } from "../../code/units.ts";
import type { Evidence } from "../../evidence/evidence.ts";
import { exactCommandOf, settingsOf } from "../../evidence/execute/invocation.ts";
import { isKeyed } from "../../evidence/inputs/clone_key.ts";
import { readCopy } from "../../evidence/inputs/copies.ts";
import { argumentsOf, marksRepeat } from "../../evidence/results/arguments.ts";
import { holdsSettings } from "../../evidence/results/configs.ts";
import type { RunRecord } from "../../evidence/runs/run_record.ts";
import { CONFIG_FILE } from "../../evidence/values/settings.ts";

const SEED_ARGUMENT = /((seed|random_?state|rng|random)\w*["']?\s*[:=(]\s*)\d+/gi;

function inputsOf(run: RunRecord): Map<string, string> {
  const code = Object.entries(run.code ?? {}).map(([path, { hash }]) => [path, hash] as const);
  return new Map([...Object.entries(run.files ?? {}), ...code].filter(([path]) => !run.outputs?.[path]));
}

function isConfig({ history, session }: Evidence, path: string, hash: string): boolean {
  // What a run wrote, such as a model's weights, is no setting, whatever its extension.
  const isWritten = history.writers(path).length > 0;
  return CONFIG_FILE.test(path) && !isWritten && holdsSettings(readCopy(session.workspace.root, hash));
}

/** Parsed source is cached under its plain hash, which is not the one that is published for a private file. */
async function unitsOfCopy(root: string, path: string, published: string): Promise<Source | undefined> {
  const read = (): Uint8Array<ArrayBuffer> | undefined => readCopy(root, published);
  const privateBytes = isKeyed(published) && read();
  return await cachedUnits(root, path, privateBytes ? await hashBytes(privateBytes) : published, read);
}

/** Whether two runs used the same code on the same data, so that only flags, config files or constants can differ. */
export async function differOnlyInSettings(evidence: Evidence, a: RunRecord, b: RunRecord): Promise<boolean> {
  const { root } = evidence.session.workspace;
  // A tree that is merely assumed to hold data holds the config files too.
  const trees = ({ trees = [] }: RunRecord): string =>
    trees.filter(({ assumed, select }) => !assumed || select === "all").map(({ hash }) => hash).join();
  if (trees(a) !== trees(b) || jobOf(a) !== jobOf(b)) return false;
  const before = inputsOf(a);
  const after = inputsOf(b);
  for (const path of new Set([...before.keys(), ...after.keys()])) {
    const hashes = [before.get(path), after.get(path)].filter((hash) => hash !== undefined);
    if (hashes[0] === hashes[1] || hashes.every((hash) => isConfig(evidence, path, hash))) continue;
    // A flag can decide whether a module is imported at all.
    if (hashes.length === 1 && languageOf(path)) continue;
    const [old, now] = await Promise.all(hashes.map((hash) => unitsOfCopy(root, path, hash)));
    if (!old || !now || shapeOf(old) !== shapeOf(now)) return false;
  }
  return true;
}

/** One thing that was set for a run. `text` may hold a secret: `publishedSettings` gives what can be told of it. */
export type Setting =
  | { kind: "flag"; text: string }
  | { kind: "variable"; text: string; name: string }
  | { kind: "line"; text: string; path: string; hash: string };

export function identityOf(setting: Setting): string {
  return JSON.stringify([setting.kind === "line" ? basename(setting.path) : setting.kind, setting.text]);
}

/** For each run, the flags and lines that set it apart from the others. Seeds and names of outputs are left out. */
export function distinguishingSettings(root: string, runs: readonly RunRecord[]): Setting[][] {
  const inputs = runs.map(inputsOf);
  const varies = (path: string, hash: string): boolean => inputs.some((other) => (other.get(path) ?? hash) !== hash);
  const settings = runs.map((run, index): Setting[] => {
    const files = [...inputs[index]!].filter(([path, hash]) => varies(path, hash));
    // Masked values all look alike, so only the worktree that ran them can tell such runs apart.
    const flags = flagsOf({ ...run, command: exactCommandOf(root, run) });
    return [
      ...flags.map((text): Setting => ({ kind: "flag", text })),
      ...variablesOf(root, run),
      ...files.flatMap(([path, hash]) => linesOf(root, path, hash)),
    ];
  });
  const identities = settings.map((own) => new Set(own.map(identityOf)));
  const isShared = (identity: string): boolean => identities.every((other) => other.has(identity));
  return settings.map((own) => own.filter((setting) => !isShared(identityOf(setting))));
}

/** The plain words after the script, such as a subcommand, choose a job and not a setting. */
function jobOf(run: RunRecord): string {
  const words = argumentsOf(run).filter(({ kind }) => kind === "positional").map(({ text }) => text);
  return words.filter((word) => /^[a-z][a-z_-]*$/i.test(word)).join();
}

export function flagsOf(run: RunRecord): string[] {
  return argumentsOf(run).filter(({ name }) => !marksRepeat(name)).map(({ text }) => text);
}

function variablesOf(root: string, run: RunRecord): Setting[] {
  return Object.entries(settingsOf(root, run))
    .filter(([name]) => !marksRepeat(name))
    .map(([name, value]) => ({ kind: "variable", name, text: `${name}=${value}` }));
}

/** The entries of a config file, or the lines of source, without comments. */
function linesOf(root: string, path: string, hash: string): Setting[] {
  const text = new TextDecoder().decode(readCopy(root, hash)).replace(/(^|\s)(#|\/\/).*/g, "$1");
  return text.split(CONFIG_FILE.test(path) ? /[\n{}]|,\s*(?=")/ : "\n")
    .map(normalizeLine)
    .filter((line) => line && !marksRepeat(line))
    .map((text) => ({ kind: "line", text, path, hash }));
}

/** Drops what does not make a line another setting: seeds, a final comma, and spaces around `=` and `:`. */
function normalizeLine(line: string): string {
  return line.trim().slice(0, SETTING_CHARS_MAX)
    .replace(SEED_ARGUMENT, "$1")
    .replace(/[,;]$/, "")
    .replace(/\s*([:=])\s*/g, "$1");
}
