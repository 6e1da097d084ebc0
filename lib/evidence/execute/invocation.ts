import { CockpitError } from "../../base/errors.ts";
import { PRIVATE_FOLDER_MODE } from "../../platform/file_system.ts";
import { confined, isMissing, listFolder, removeIfPresent } from "../../store/files.ts";
import { writeAtomic } from "../../store/write_atomic.ts";
import { commandLine, type RunRecord } from "../runs/run_record.ts";
import { isSecretName } from "./secrets/names.ts";

/** Exactly what to run. It may hold secrets, so it stays in this clone. */
export type Invocation = {
  command: string[];
  /** Relative to the root. */
  folder: string;
  deps?: string[];
  env?: Record<string, string>;
  /** Variables that the command must not find, whatever the caller has exported. */
  unset?: string[];
  /** A file of the project to feed to the command. */
  stdin?: string;
  timeoutSeconds?: number;
  /** Use strace even where the hooks are expected to see everything. */
  trace?: boolean;
  noTrace?: boolean;
  rerunOf?: string;
  /** It is one of the project's checks, of which only passing matters. */
  isCheck?: boolean;
  /** Files whose rules `make` must run, even if it finds them up to date. */
  remake?: string[];
  /** Both output streams go to one terminal, as they did for the run that is repeated, even if the caller has none. */
  onTerminal?: boolean;
};

/** `birth` identifies the run's folder on this disk, so that a file which came with a branch is not trusted. */
type Kept = { invocation: Invocation; birth: string };

/** Where a run keeps its exact arguments and its log. */
export function runFolder(root: string, id: string): string {
  // The id may come from the ledger, which anyone with a branch can write.
  return confined(`${root}/.context/.local/runs/${id.replace(/[^\w-]/g, "_")}`, "read");
}

/** A branch can force files into the local folder, but it cannot know when a checkout will create them. */
function birthOf(root: string, id: string): string {
  const { birthtime, ino } = Deno.statSync(runFolder(root, id));
  return String(birthtime?.getTime() || ino);
}

export function keepInvocation(root: string, id: string, invocation: Invocation): void {
  Deno.mkdirSync(runFolder(root, id), { recursive: true, mode: PRIVATE_FOLDER_MODE });
  const kept: Kept = { invocation, birth: birthOf(root, id) };
  writeAtomic(`${runFolder(root, id)}/invocation.json`, JSON.stringify(kept));
}

function readKept(root: string, id: string): Kept | undefined {
  try {
    const kept: Kept = JSON.parse(Deno.readTextFileSync(`${runFolder(root, id)}/invocation.json`));
    return kept.birth === birthOf(root, id) ? kept : undefined;
  } catch (error) {
    if (!isMissing(error) && !(error instanceof SyntaxError)) throw error;
  }
}

/** Runs with the same exact words and variables share this name for them, once their own folders are gone. */
function settingsId({ settingsHash }: RunRecord): string {
  return `settings-${settingsHash}`;
}

/** Whether the ledger lacks some of a run's words, or the values of its variables. */
function hasPrivateSettings({ masked, options }: RunRecord): boolean {
  return Boolean(masked || options?.env);
}

/** A run's exact words and variables, if this worktree has them and the ledger does not. */
function readSettings(root: string, run: RunRecord): Pick<Invocation, "command" | "env"> | undefined {
  if (!hasPrivateSettings(run)) return undefined;
  return (readKept(root, run.id) ?? readKept(root, settingsId(run)))?.invocation;
}

export function withFolder(root: string, runs: readonly RunRecord[]): RunRecord[] {
  const names = new Set(listFolder(runFolder(root, "")).map(({ name }) => name));
  return runs.filter(({ id }) => names.has(id));
}

/** Removes the folders of these runs. One copy stays of each set of words and variables that the ledger lacks. */
export function dropRunFolders(root: string, runs: readonly RunRecord[]): void {
  for (const run of runs) {
    const folder = confined(runFolder(root, run.id), "write");
    const isOnlyCopy = hasPrivateSettings(run) && !readKept(root, settingsId(run)) && recordedHere(root, run.id);
    // Version 0.1.0 made no hash to name the copy by.
    if (isOnlyCopy && !run.settingsHash) continue;
    if (isOnlyCopy) keepInvocation(root, settingsId(run), readKept(root, run.id)!.invocation);
    for (const { name } of listFolder(folder)) removeIfPresent(`${folder}/${name}`);
    removeIfPresent(folder);
  }
}

/** Whether someone ran this command here, so that it did not merely arrive with a pull. An old run is forgotten. */
export function recordedHere(root: string, id: string): boolean {
  return readKept(root, id) !== undefined;
}

/** The variables that a run was given or read, with their values. Empty in any worktree but the one that ran it. */
export function settingsOf(root: string, run: RunRecord): Record<string, string> {
  return run.options?.env ? readSettings(root, run)?.env ?? {} : {};
}

/** A run's command with nothing masked, in the worktree that ran it. Never for the ledger. */
export function exactCommandOf(root: string, run: RunRecord): string[] {
  return (run.masked && readSettings(root, run)?.command) || run.command;
}

/** Each setting as `NAME=value`, for a reply and never for the ledger. A value that is not kept here shows as `…`. */
export function showSettings(root: string, run: RunRecord): string[] {
  const values = settingsOf(root, run);
  return (run.options?.env ?? []).map((name) => {
    const value = values[name];
    if (value === undefined) return `${name}=…`;
    const mayHoldPassword = /:\/\/[^\s/]+@/.test(value);
    return `${name}=${isSecretName(name) || mayHoldPassword ? "***" : commandLine([value])}`;
  });
}

/** The command with its settings in front, as one would type it. */
export function showCommand(root: string, run: RunRecord): string {
  return [...showSettings(root, run), commandLine(run.command)].join(" ");
}

/** What repeats a run exactly. Refuses where it cannot be repeated. */
export function replayOf(root: string, run: RunRecord): Invocation {
  const refuse = (reason: string, hint: string): CockpitError =>
    new CockpitError("refused", `Cannot rerun ${run.id}: ${reason}`, hint);
  const byHand = `Run it yourself: cockpit run -- ${commandLine(run.command)}`;
  if (run.piped) {
    throw refuse("its input was piped in from outside the run", 'Record the whole pipeline: cockpit run "a | b"');
  }
  const repeat = { rerunOf: run.id, onTerminal: run.stdout?.withStderr };
  const kept = readKept(root, run.id);
  if (kept) return { ...kept.invocation, stdin: run.options?.stdin, ...repeat };
  const { env: names = [], ...options } = run.options ?? {};
  const settings = readSettings(root, run);
  if (settings) return { ...options, command: settings.command, folder: run.folder, env: settings.env, ...repeat };
  if (run.masked) throw refuse("an argument was masked as a secret, and this clone lacks it", byHand);
  const unset = names.filter((name) => !Deno.env.has(name));
  if (unset.length > 0) {
    throw refuse(
      `it ran with ${unset.join(", ")} set, and values stay in the clone that ran it`,
      "Export it and retry",
    );
  }
  const env = Object.fromEntries(names.map((name) => [name, Deno.env.get(name)!]));
  return { ...options, command: run.command, folder: run.folder, env, ...repeat };
}
