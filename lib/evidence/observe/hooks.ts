import rHook from "../../../templates/observers/packages.R" with { type: "text" };
import { join } from "pathe";
import { VERSION } from "../../base/version.ts";
import { toNativePath } from "../../platform/paths.ts";
import { PATH_LIST_SEPARATOR } from "../../platform/search_path.ts";
import { HAS_POSIX_SHELL, shellQuote } from "../../platform/shell.ts";
import { confined } from "../../store/files.ts";
import { readText } from "../../store/text_file.ts";
import { writeAtomic } from "../../store/write_atomic.ts";
import { checksForChanges } from "./git_calls.ts";
import { HookLog } from "./hook_log.ts";
import { JAVASCRIPT_HOOK } from "./javascript_hook.ts";
import { Launches } from "./launches.ts";
import type { Observed, Observer } from "./observer.ts";
import { PYTHON_HOOK } from "./python_hook.ts";

const HOOKS = {
  ...PYTHON_HOOK,
  ...JAVASCRIPT_HOOK,
  "r.hook": rHook,
};
const FOLDER = "/.context/.local/observers/";

/** A shell command that starts by setting Python's path, or else a quoted text, in which nothing is a command. */
const SETS_PYTHON_PATH =
  /((?:^|[;&|\n])\s*(?:export +|env +)?(?:\w+=[^\s"']* +)*PYTHONPATH=)(?![\s;&|]|""|''|$)|<<[^]*|'[^']*'|"(?:[^"\\]|\\.)*"/g;

/** Code that each Python, Node, Deno and R process loads as it starts, and that reports into one log. */
export const languageHooks: Observer = {
  prepare: ({ words, env }, run) => ({
    words: keepingHook(words, run.root),
    env: { ...env, ...hookEnvironment(run, env) },
  }),

  async read(observation, { root, folder, command, cwd, traced }) {
    // Without strace, each program that the run starts must prove that it has a hook.
    const launches = traced ? undefined : new Launches(observation);
    launches?.expect(keepingHook(command, root), cwd);
    if (checksForChanges(command)) observation.blindSpots.add("git compares every file");
    const log = new HookLog(observation, launches);
    await log.read(folder);
    return () => log.finish();
  },
};

/**
 * Each version's hooks have a folder that outlives the run, since a background process may still load them. Their size
 * tells two builds apart well enough, and hashing them would slow every run.
 */
function hooksFolder(root: string): string {
  const size = Object.values(HOOKS).reduce((sum, text) => sum + text.length, 0);
  return confined(`${root}${FOLDER}${VERSION}-${size}`, "write");
}

/** If the command sets `PYTHONPATH`, puts the hook's folder first in it. The hook removes that entry once loaded. */
function keepingHook(command: string[], root: string): string[] {
  if (!HAS_POSIX_SHELL || !command.some((word) => word.includes("PYTHONPATH="))) return command;
  const [program = "", ...args] = command;
  const hooks = hooksFolder(root);
  if (/(^|\/)(ba|da|z)?sh$/.test(program) && args[0] === "-c") {
    const quoted = shellQuote(hooks);
    return command.with(2, args[1]!.replace(SETS_PYTHON_PATH, (text, start) => start ? `${start}${quoted}:` : text));
  }
  const settingCount = /(^|\/)env$/.test(program) ? args.findIndex((word) => !/^\w+=/.test(word)) : 0;
  return command.map((word, at) =>
    at > 0 && at <= settingCount ? word.replace(/^PYTHONPATH=(?=.)/, () => `PYTHONPATH=${hooks}:`) : word
  );
}

function installHooks(root: string): string {
  const folder = hooksFolder(root);
  Deno.mkdirSync(confined(`${folder}/marked`, "write"), { recursive: true });
  for (const [name, text] of Object.entries(HOOKS)) {
    if (readText(`${folder}/${name}`) !== text) writeAtomic(`${folder}/${name}`, text, { durable: false });
  }
  return folder;
}

/** The variables that make each Python, Node, Deno and R process below a command report into the run's folder. */
function hookEnvironment(
  { root, top, folder, traced }: Observed,
  env: Record<string, string>,
): Record<string, string> {
  const hooks = installHooks(root);
  Deno.writeTextFileSync(`${folder}/hooks.log`, "");
  // A run inside a run has only its own hooks; the outer one sees cockpit as a program without any.
  const givenPath = env.PYTHONPATH ? env.PYTHONPATH.split(PATH_LIST_SEPARATOR) : [];
  const pythonPath = givenPath.filter((entry) => !entry.includes(toNativePath(FOLDER)));
  const nodeOptions = (env.NODE_OPTIONS ?? "").replace(/--require "[^"]*\/javascript\.cjs" ?/, "");
  return {
    COCKPIT_RUN_ROOT: toNativePath(join(root, top)),
    COCKPIT_RUN_LOG: toNativePath(`${folder}/hooks.log`),
    COCKPIT_RUN_TRACED: traced ? "1" : "0",
    PYTHONPATH: [toNativePath(hooks), ...pythonPath].join(PATH_LIST_SEPARATOR),
    NODE_OPTIONS: `--require ${JSON.stringify(`${hooks}/node_modules/javascript.cjs`)} ${nodeOptions}`.trim(),
    R_TESTS: env.R_TESTS && !env.R_TESTS.includes(FOLDER) ? env.R_TESTS : `${hooks}/r.hook`,
    DENO_COVERAGE_DIR: env.COCKPIT_RUN_LOG ? `${folder}/deno` : env.DENO_COVERAGE_DIR ?? `${folder}/deno`,
  };
}
