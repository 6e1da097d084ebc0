import { SCRIPT_EXTENSIONS } from "../../code/language.ts";
import { shellWord } from "../../platform/shell.ts";

/**
 * What the ledger keeps of a run. Paths are relative to the repository, with forward slashes and symlinks resolved
 * ("." is the root); hashes are SHA-256 in hex, or `keyed-…` where a plain one could be guessed. An empty
 * collection is left out, since most runs use few of them.
 */
export type RunRecord = {
  id: string;
  /** Secrets are masked; the exact words stay in this clone. */
  command: string[];
  masked?: true;
  folder: string;
  startedAt: string;
  durationMs: number;
  /** Only a run that `exited` with 0 is evidence of success. */
  ending: "exited" | "interrupted" | "cancelled" | "timed_out";
  /** 128 plus the signal's number for a killed command; null when nobody saw it end. */
  exit: number | null;
  commit?: string;
  rerunOf?: string;
  options?: RunOptions;
  /** It may have read input that a program outside the run piped in, so it cannot be repeated. */
  piped?: true;
  observers: ObserverName[];
  /** Recording failed after the command had run, so nothing is known of what it used. */
  inputsUnknown?: true;
  /** Git would not say which files it ignores, so every file was taken for one that it may. */
  gitRefusal?: true;
  /** The first few compiled or generated files for whose sake the run rests on all the source. */
  madeFromSource?: string[];
  /** For a check, the first few files that it took from its own cache. It rests on all the source, and not on their authors. */
  reusedCaches?: string[];
  /** For a check, the first few files that it read which other runs wrote and git does not ignore. Only their content counts. */
  takenAsGiven?: string[];
  /** It used a product that was older than its source, so it is stale for good. */
  notRebuilt?: { product: string; source: string };
  /** It ran a tool that rebuilds whatever is out of date. */
  usedBuildTool?: true;
  /** Why files count as read that nothing saw being read, such as "make has no hook". */
  blindSpots?: string[];
  /** The hooks alone saw all that it used, so its command can do without strace. */
  hooksSawAll?: true;
  /** strace was left out for speed, and then the run did something that only strace can see into. */
  lackedTrace?: true;
  /** The shell script that took a path from a command's output, while nothing saw where that led. */
  unseenPathIn?: string;
  /** It failed after trying what strace prevents, so the failure says nothing of the code. */
  failedUnderTrace?: true;

  /** Source that was loaded as code and not also read as data. */
  code?: Record<string, CodeInput>;
  /** For source that was loaded and also read as data, or is private, the functions that are known not to have run. */
  idle?: Record<string, string[]>;
  /** Files that count whole. A symlink that led to an input is one too, hashed as its target's name. */
  files?: Record<string, string>;
  /**
   * For those of `files` that count by their meaning, the hashes of the parts that do: a notebook's code cells, the
   * keys that `--dep` named, or "" for all of a parsed data file or an R script.
   */
  parts?: Record<string, Record<string, string>>;
  trees?: TreeInput[];
  /** Paths that were looked for and missing. */
  absent?: string[];
  /** More of them, outside the repository or with private names, by ids that only the clone that ran it can read. */
  absentHere?: string[];
  /** Paths outside that it found or resolved and never opened, by ids that only the clone that ran it can read. */
  foundHere?: string[];
  /** Paths that were looked for and found, but never read. */
  present?: string[];
  /** What each of `present` was, and which of the project's files the run may have needed to be programs. */
  kinds?: Record<string, PathKind>;
  /** Of the source that counts whole, the first files that were executable. Another becoming so outdates a check. */
  executable?: string[];
  /** For each folder on Python's import path, the module names that were sought there in vain. */
  absentModules?: Record<string, string[]>;
  /** The files and folders among the inputs that git ignores, so that a clone may lack them; also `dir/*.ext`. */
  ignored?: string[];
  /**
   * Data outside the repository, by absolute path. `~/` is home, and `FOLDER/*` stands for the names in a folder. A
   * hash that starts with `stat-` is of sizes and times. Null stands for what could not be looked at.
   */
  outside?: Record<string, string | null>;
  toolchain?: Toolchain;
  /** Names of the environment variables that the project's code read. */
  variables?: string[];
  /** Equal, within one clone, for runs whose variables and masked words had the same values; "none" if none was set. */
  settingsHash?: string;
  /** Names that its scripts use as variables, and that were not exported. Most are the scripts' own. `APP_` is a prefix. */
  unsetVariables?: string[];
  /** Equal, within one clone, for runs whose code found the same values in the secret variables that it read. */
  secretsHash?: string;
  /** A hash, within one clone, of each exported variable such as `TZ` or `PYTHONPATH`. They bind a check, but no claim. */
  machineVariables?: Record<string, string>;
  /** A hash for each part of git's state that it asked about. It binds a check, but no claim. */
  gitState?: Partial<Record<GitTopic, string>>;
  /** Folders that it wrote into, and would not have made. They bind a check, but no claim. */
  neededFolders?: string[];
  upstream?: Upstream[];

  /** Inputs that someone else changed while the command ran: the run is stale for good. */
  changedDuring?: string[];
  /** Files that were edited while the command ran, after it had loaded them. It rests on what it loaded. */
  editedAfterLoading?: string[];
  /** Code that was loaded from another worktree: the run is not evidence. */
  foreignCode?: string[];

  outputs?: Record<string, Output>;
  /** Files that it wrote outside the repository, with their sizes. A folder with too many to name ends in `/`. */
  outsideOutputs?: Record<string, string>;
  /** Folders with too many outputs to name, and how many each got. */
  outputFolders?: Record<string, number>;
  /** Files that either this run or one running beside it wrote. They are evidence for neither. */
  disputed?: Record<string, string>;
  removed?: string[];
  /** The first few outputs that are new to its command, and that a person may have created, as nothing saw by whom. */
  appearedUnseen?: string[];
  /** Absent when it went to a terminal that could not be read along on. `withStderr` if both streams went to one. */
  stdout?: KeptStream & { bytes?: number; withStderr?: true };
  /** Absent also when it was empty. */
  stderr?: KeptStream;
  /** The outside files that can be cited: those in a folder that `cockpit allow` named, which it wrote from scratch. */
  allowedOutputs?: Record<string, Output>;
};

/** The copy named by `hash` lacks the middle if `cut`. */
export type KeptStream = { hash: string; cut?: true };

/** A `program` is a file that the system can start. */
export type PathKind = "file" | "folder" | "program";

export type GitTopic = "head" | "tags" | "refs" | "changes" | "tracked" | "config";

export type ObserverName = "python" | "node" | "deno" | "strace" | "tree";

/** What a rerun repeats. `env` names the variables that were given, or exported and read; values stay in the clone. */
export type RunOptions = {
  deps?: string[];
  env?: string[];
  stdin?: string;
  timeoutSeconds?: number;
  trace?: true;
  noTrace?: true;
};

export type CodeInput = {
  /** Of the whole file: while it matches, nothing needs parsing. It also names the copy that `why` compares with. */
  hash: string;
  /** The hashes of all that runs at import, and of each function body that ran, by unit name. */
  units: Record<string, string>;
  /** For a file that was transpiled, the kinds of optional syntax, such as JSX, that it had. */
  optionalSyntax?: string[];
  /** Python's warnings were errors as it loaded the file, and the file gave none. */
  warningsFail?: true;
  /**
   * Present if the run read no docstring and printed no help, so that `units` leave those out of function bodies. A
   * change at the top level then counts only if it changes `hash`, which covers the definitions that the run needed.
   */
  needed?: {
    hash: string;
    /** A library loaded the file, and may look up any name in it. */
    exposed?: true;
    /** Definitions that count although no code names them, since a pickle or a config file may. */
    foundUnseen?: string[];
  };
};

/**
 * Which paths below a folder a tree holds. Content counts for `all`, `given` (data files that no run created, and no
 * figures), `source` (all of the repository that git does not ignore, less prose), a glob and a list of extensions.
 * Only names count for `names` (every file), `tests` (test files, and those that a runner's own patterns find at any depth), `listing` (one level), `named` (the files that any of
 * its globs match) and `matching` (the files and folders that a pattern of Python's `glob` finds). Imported runs, and
 * those of version 0.1.0, have `data`: all that is neither source nor prose.
 */
export type Selection =
  | "all"
  | "given"
  | "data"
  | "source"
  | "names"
  | "tests"
  | "listing"
  | { glob: string }
  | { extensions: string[] }
  | { tests: string[] }
  | { named: string[] }
  | { matching: string };

/** Many files as one hash. The outputs that the run names are never part of it. */
export type TreeInput = {
  folder: string;
  select: Selection;
  hash: string;
  /** What git ignores is hashed apart, so that a clone that lacks it can still judge the remainder. */
  ignoredHash?: string;
  count: number;
  /** Nothing saw these files being read. Files that later runs created are then no change. */
  assumed?: true;
  except?: string[];
  /** The patterns of the `ignore` setting that narrowed an assumed tree. */
  ignore?: string[];
  /** A coverage tool measured it. If that only `reports`, the tree counts once something rests on the figures. */
  coverage?: "reports" | "decides";
};

export type Ecosystem = "python" | "node" | "r" | "conda";

/** The packages that a run loaded from one place, each with its version. */
export type Environment = {
  ecosystem: Ecosystem;
  /** Tells the clone that ran it where that place is. */
  id: string;
  /** The environment's folder, if it lies in the repository. */
  folder?: string;
  packages: Record<string, string>;
  /** The modules that the project's own code tried to import, and did not find. */
  missing?: string[];
  /** Names a list, in the clone that ran it, that holds the hash of each file that it used of these packages. */
  sourceHash?: string;
  /** For other clones, those of these files that were written after their package was installed. */
  patches?: Patch[];
  /** Of all that was installed there. It binds a check in the clone that ran it, but no claim. */
  installationHash?: string;
  /** The run listed what is installed there, as a type checker does, so that hash binds a check in every clone. */
  listed?: true;
  /** The installed plugins of these packages that were not loaded, as when a setting turns one off. */
  idlePlugins?: string[];
};

/** `path` starts at the folder of packages. */
export type Patch = { packageName: string; path: string; hash: string };

/** `id` tells the clone that ran it which file it is. A program that reports no version gets one from its stat. */
export type Program = { name: string; id: string; version: string };

/** The installed software that a run used. */
export type Toolchain = {
  /** Such as `{ python: "3.12.4" }`. */
  versions: Record<string, string>;
  programs?: Program[];
  /** The programs that it got from PATH, by ids that only the clone that ran it can read. They bind a check there. */
  onPath?: string[];
  environments?: Environment[];
  /** Lock files that count whole. */
  lockFiles?: Record<string, string>;
  /** Lock files of which only the lines on the packages in `environments` count. */
  pins?: Record<string, string>;
  /** Package folders inside the repository that may have been used unseen, each hashed as its names and versions. */
  packages?: Record<string, string>;
  /**
   * From an outside interpreter and a hash of its machine and place, to a hash of all versions there. It tells runs
   * under different interpreters apart, and is all that there is to judge a run of version 0.1.0 by.
   */
  installations?: Record<string, string>;
};

/** An earlier run whose output this one read, even if it then overwrote it. */
export type Upstream = {
  run: string;
  /** The first few such files. */
  paths: string[];
  /** They merely lay in an assumed tree. */
  assumed?: true;
  /** They are all compiled or generated code, which a later build may find up to date. */
  built?: true;
};

export type Output = {
  hash: string;
  /** Its hash as git stores it, if git converts its line ends. */
  storedHash?: string;
  bytes: number;
  /**
   * What the content owes to the file that was there before:
   * - `created`, `replaced`: nothing. There was none, or it was overwritten unread, so every value is this run's.
   * - `appended`: the first `before.bytes` bytes; the rest is this run's.
   * - `updated`: the run read it first, or changed it in place. Only values that differ from `before` are surely its own.
   * - `unseen`: it changed while no observer could see how; as `updated`, but the old content may never have been read.
   */
  how: "created" | "replaced" | "appended" | "updated" | "unseen";
  /** `hash` names a copy if the file was small, and is absent if the old content was never seen. */
  before?: { bytes: number; hash?: string };
  /** Nothing shows that the run, and not a person, wrote it. So it is in `files` too, and may be in `changedDuring`. */
  guessed?: true;
  /** A tracker's database, which still holds what earlier runs added, though this run did not rest on that. */
  addedTo?: true;
};

export function succeeded(run: RunRecord): boolean {
  return run.ending === "exited" && run.exit === 0;
}

/** What a run left in a file: one of the repository, or one outside it that is named as in `outside`. */
export function outputOf({ outputs = {}, allowedOutputs = {} }: RunRecord, path: string): Output | undefined {
  return [outputs, allowedOutputs].find((written) => Object.hasOwn(written, path))?.[path];
}

/** Whether `path` changed during the run either as its output or as an input that a person edited. */
export function isDoubtful(run: RunRecord, path: string): boolean {
  return !!run.outputs?.[path]?.guessed && !!run.changedDuring?.includes(path);
}

/** Equal for runs of the same words in the same folder. */
export function commandKey({ folder, command, masked, settingsHash }: RunRecord): string {
  return JSON.stringify([folder, command, masked && settingsHash]);
}

type Command = Pick<RunRecord, "folder" | "command">;

/** Whether two runs were published with the same words and folder. Unlike `commandKey`, it ignores what was masked. */
export function isSameAsPublished(one: Command, other: Command): boolean {
  return one.folder === other.folder && one.command.join("\0") === other.command.join("\0");
}

const UP_TO_SCRIPT = new RegExp(`^.*?\\S\\.(${SCRIPT_EXTENSIONS.join("|")})(?=\\s|$)|^\\./\\S+`, "is");

/** Equal for the runs of a sweep: the command up to its script, or else without its numbers and settings. */
export function sweepKey({ folder, command }: Pick<RunRecord, "folder" | "command">): string {
  const line = command.join(" ");
  const script = UP_TO_SCRIPT.exec(line)?.[0];
  return `${folder}\0${script ?? line.replace(/=\S*|[\d.]+/g, "")}`;
}

export function countsNamesOnly(select: Selection): boolean {
  if (typeof select === "object") return "tests" in select || "named" in select || "matching" in select;
  return select === "names" || select === "tests" || select === "listing";
}

/** The files and trees that a run rests on, for display; a tree ends in a slash. */
export function inputPaths(run: RunRecord): string[] {
  const trees = (run.trees ?? []).filter((tree) => !countsNamesOnly(tree.select)).map((tree) => `${tree.folder}/`);
  return [...new Set([...Object.keys({ ...run.code, ...run.files, ...run.outside }), ...trees])].sort();
}

export function outputPaths(run: RunRecord): string[] {
  return [...Object.keys(run.outputs ?? {}), ...Object.keys(run.outputFolders ?? {}).map((folder) => `${folder}/`)];
}

/** The command as a POSIX shell would need it typed. */
export function commandLine(command: readonly string[]): string {
  return command.map(shellWord).join(" ");
}

export type RunStatus = "running" | "succeeded" | "failed" | Exclude<RunRecord["ending"], "exited">;

export function statusOf({ ending, exit }: RunRecord): RunStatus {
  if (ending !== "exited") return ending;
  return exit === 0 ? "succeeded" : "failed";
}
