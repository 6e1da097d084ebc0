import { basename } from "pathe";
import { hashBytes } from "../../base/hash.ts";
import { CONFIG_BYTES_MAX, SETTING_CHARS_MAX } from "../../base/limits.ts";
import { isWithin } from "../../base/paths.ts";
import { languageOf } from "../../code/language.ts";
import { cachedUnits } from "../../code/source_cache.ts";
import { shapeOf, type Source } from "../../code/units.ts";
import { exactCommandOf, settingsOf } from "../../evidence/execute/invocation.ts";
import { isKeyed } from "../../evidence/inputs/clone_key.ts";
import { readCopy } from "../../evidence/inputs/copies.ts";
import { outputPaths, type RunRecord } from "../../evidence/runs/run_record.ts";
import { wordsOf } from "./script.ts";

const CONFIG = /\.(json[c5]?|ya?ml|toml|ini|cfg|conf|gin|properties)$/i;
/** A setting that tells repeats of one experiment apart. */
const REPEAT = /^[^:=(]*(seed|random[_-]?state|(?<![a-z])(fold|shard|rank|trial|repeat|run[_-]?(id|name))(?![a-z]))/i;
const SEED_ARGUMENT = /((seed|random_?state|rng|random)\w*["']?\s*[:=(]\s*)\d+/gi;

function inputsOf(run: RunRecord): Map<string, string> {
  const code = Object.entries(run.code ?? {}).map(([path, { hash }]) => [path, hash] as const);
  return new Map([...Object.entries(run.files ?? {}), ...code].filter(([path]) => !run.outputs?.[path]));
}

function isConfig(root: string, path: string, hash: string): boolean {
  return CONFIG.test(path) && (readCopy(root, hash)?.length ?? Infinity) <= CONFIG_BYTES_MAX;
}

/** Parsed source is cached under its plain hash, which is not the one that is published for a private file. */
async function unitsOfCopy(root: string, path: string, published: string): Promise<Source | undefined> {
  const read = (): Uint8Array<ArrayBuffer> | undefined => readCopy(root, published);
  const privateBytes = isKeyed(published) && read();
  return await cachedUnits(root, path, privateBytes ? await hashBytes(privateBytes) : published, read);
}

/** Whether two runs used the same code on the same data, so that only flags, config files or constants can differ. */
export async function differOnlyInSettings(root: string, a: RunRecord, b: RunRecord): Promise<boolean> {
  // A tree that is merely assumed to hold data holds the config files too.
  const trees = ({ trees = [] }: RunRecord) =>
    trees.filter(({ assumed, select }) => !assumed || select === "all").map(({ hash }) => hash).join();
  if (trees(a) !== trees(b) || jobOf(a) !== jobOf(b)) return false;
  const [before, after] = [inputsOf(a), inputsOf(b)];
  for (const path of new Set([...before.keys(), ...after.keys()])) {
    const hashes = [before.get(path), after.get(path)].filter((hash) => hash !== undefined);
    if (hashes[0] === hashes[1] || hashes.every((hash) => isConfig(root, path, hash))) continue;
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
  const varies = (path: string, hash: string) => inputs.some((other) => (other.get(path) ?? hash) !== hash);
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
  const flags = flagsOf(run);
  return flags.slice(flags.findIndex((flag) => flag.includes(".")) + 1).filter((flag) => /^[a-z][a-z_-]*$/i.test(flag))
    .join();
}

export function flagsOf(run: RunRecord): string[] {
  const flags: string[] = [];
  for (const word of wordsOf(run)) {
    if (/^--?[a-z][^=\s]*$/i.test(flags.at(-1) ?? "") && !/^--?[a-z]/i.test(word)) flags.push(`${flags.pop()} ${word}`);
    else flags.push(word);
  }
  const outputs = outputPaths(run);
  const namesOutput = (value: string) =>
    value !== "." && outputs.some((path) => isWithin(value.replace(/^\.\//, ""), path) || path.endsWith(`/${value}`));
  return flags.filter((flag) => !REPEAT.test(flag) && !namesOutput(flag.split(/[ =]/).at(-1)!));
}

function variablesOf(root: string, run: RunRecord): Setting[] {
  return Object.entries(settingsOf(root, run))
    .filter(([name]) => !REPEAT.test(name))
    .map(([name, value]) => ({ kind: "variable", name, text: `${name}=${value}` }));
}

/** The entries of a config file, or the lines of source, without comments. */
function linesOf(root: string, path: string, hash: string): Setting[] {
  const text = new TextDecoder().decode(readCopy(root, hash)).replace(/(^|\s)(#|\/\/).*/g, "$1");
  return text.split(CONFIG.test(path) ? /[\n{}]|,\s*(?=")/ : "\n")
    .map((line) =>
      line.trim().slice(0, SETTING_CHARS_MAX).replace(SEED_ARGUMENT, "$1").replace(/[,;]$/, "").replace(
        /\s*([:=])\s*/g,
        "$1",
      )
    )
    .filter((line) => line && !REPEAT.test(line))
    .map((text) => ({ kind: "line", text, path, hash }));
}
