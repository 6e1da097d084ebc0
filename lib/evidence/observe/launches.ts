import { resolve } from "pathe";
import { gitCallsIn, readsOnlyGitState } from "./git_calls.ts";
import type { Observation } from "./observation.ts";
import { parsePlainScript, type Redirect, type SimpleCommand } from "./plain_script.ts";
import { isHarmless, programName } from "./programs.ts";
import { isDenoTestRunner, isNodeTestRunner } from "./test_commands.ts";

/** Filters that name no file, and the line that enters a Python environment. Words are joined by line ends. */
const HARMLESS_LINES = [
  /^(head|tail)(\n(-n?\d+|-[cn]\n\+?\d+))*$/,
  /^(wc|sort|uniq)(\n-[clnruw]+)*$/,
  /^grep(\n-[cEFiovw]+)*\n(?!-).+$/,
  /^(\.|source)\n.*\/bin\/activate$/,
];
const DATE_OF_FILE = /^date\n(.*\n)*(-[fr]|--file|--reference)/;
/** Words that only start the command after them. */
const LAUNCHER = new RegExp(`^(?:${
  [
    "env|exec|time|nice|nohup|command|timeout \\d\\S*",
    "(?:uv|poetry|pdm|pipenv) run(?: --(?:with|python|extra|group) \\S+| (?:--frozen|--locked|--offline|--no-[\\w-]+|-q))*",
    "(?:conda|mamba|micromamba) run(?: (?:-n|-p|--name|--prefix) \\S+| --no-capture-output)*",
  ].join("|")
}) `);
const SHELL = /^(sh|bash|dash|zsh|cmd)$/;
const DROPS_HOOK = /^(PYTHONPATH|NODE_OPTIONS|COCKPIT_RUN_\w+)=(?!.*\/\.context\/\.local\/observers\/)/;

/** Stands for what a command such as `$(git rev-parse HEAD)` puts into a shell line. */
const LABEL = "\u0001";

function readsNothing(words: string[]): boolean {
  const [first = "", ...args] = words;
  const line = [programName(first), ...args].join("\n");
  if (DATE_OF_FILE.test(line)) return false;
  return isHarmless(first) || HARMLESS_LINES.some((it) => it.test(line)) || readsOnlyGitState(words);
}

/** The commands of a plain script, which may also take a label such as a commit id or the date from a command. */
function parseLabelledScript(script: string): SimpleCommand[] | undefined {
  const commands = parsePlainScript(script.replace(/\$\(([^()]+)\)/g, (text, inner: string) => {
    const isLabel = parsePlainScript(inner)?.every(({ words, redirects }) =>
      readsNothing(words) && redirects.every(({ path }) => path === "/dev/null")
    );
    return isLabel ? LABEL : text;
  }));
  // Where the shell or a filter takes a label for a path, nothing tells which file that was.
  const hidesPath = ({ words, redirects }: SimpleCommand): boolean =>
    redirects.some(({ path }) => path.includes(LABEL)) ||
    /^(cd|cat|tee)$/.test(programName(words[0] ?? "")) && words.some((word) => word.includes(LABEL));
  return commands?.some(hidesPath) ? undefined : commands;
}

/** Whether Python is given `-I`, `-E` or `-S` before its script, which keeps the hook from loading. */
function isolatesPython(args: string[]): boolean {
  const scriptAt = args.findIndex((word) => !/^-[A-Za-z]+$/.test(word) || /[cm]$/.test(word));
  return args.slice(0, scriptAt + 1).some((word) => /^-[A-Za-z]*[IES]/.test(word));
}

/** The files that Node or Deno is told to read before any hook loads. */
function settingsFiles(program: string, args: string[]): string[] {
  const files = args.flatMap((word) => /^--(?:env-file[\w-]*|config|import-map)=(.+)/.exec(word)?.[1] ?? []);
  if (program === "deno" && args.includes("--env-file")) files.push(".env");
  if (program === "node") files.push(...args.filter((_, at) => /^--env-file[\w-]*$/.test(args[at - 1] ?? "")));
  return files;
}

/** A program whose hook must report in, and the redirections that its shell makes before starting it. */
type Step = { program?: string; redirects: Redirect[] };

/**
 * Without strace, a run is fully observed only if every program that it starts reports in through a hook.
 * This pairs the launches that were seen with those reports; what is left over is a blind spot.
 */
export class Launches {
  readonly #scripts: Step[][] = [];

  constructor(private readonly observation: Observation) {}

  /** `bare` means that it was given an environment without the hooks. */
  expect(words: string[], cwd: string, { bare = false } = {}): void {
    this.#scripts.push(this.#steps(words, cwd, bare));
  }

  /** A hook reported in, from an interpreter running a script. */
  arrive(interpreter: string, script: string): void {
    // pnpm starts a package's program through a shell script that has the package's name.
    const names = [interpreter, programName(script), /.*[\\/]node_modules[\\/]([^\\/]+)/.exec(script)?.[1]];
    for (const [index, steps] of this.#scripts.entries()) {
      const at = steps.findIndex(({ program }) => program !== undefined && names.includes(program));
      if (at < 0) continue;
      // The programs of a pipeline report in any order, so earlier steps stay pending.
      for (const step of steps.slice(0, at + 1)) this.#redirect(step);
      steps[at] = { redirects: [] };
      if (steps.every((step) => !step.program && step.redirects.length === 0)) this.#scripts.splice(index, 1);
      return;
    }
  }

  finish(): void {
    for (const step of this.#scripts.splice(0).flat()) {
      this.#redirect(step);
      if (step.program) this.observation.blindSpots.add(`${step.program} has no hook`);
    }
  }

  #redirect(step: Step): void {
    for (const { mode, path } of step.redirects.splice(0)) {
      if (mode === "read") this.observation.read(path);
      else this.observation.write(path, mode);
    }
  }

  #steps(words: string[], cwd: string, bare: boolean): Step[] {
    const [first, ...args] = words;
    if (first === undefined) return [];
    if (/^\w+=/.test(first)) return this.#steps(args, cwd, bare || DROPS_HOOK.test(first));
    const program = programName(first);
    this.observation.noteCommand(words, cwd);
    const launcher = LAUNCHER.exec([program, ...args].join(" "));
    if (launcher) return this.#steps(words.slice(launcher[0].split(" ").length - 1), cwd, bare);
    if (program === "mkdir") {
      for (const path of args.filter((word) => !word.startsWith("-"))) this.observation.makeFolder(resolve(cwd, path));
    }
    if (readsNothing(words)) return [];
    if (program === "tee") {
      const mode = args.includes("-a") ? "append" : "replace";
      return [{ redirects: args.filter((word) => word !== "-a").map((path) => ({ mode, path: resolve(cwd, path) })) }];
    }
    if (program === "cat" && !args.some((word) => word.startsWith("-"))) {
      return [{ redirects: args.map((path) => ({ mode: "read", path: resolve(cwd, path) })) }];
    }
    const scriptAt = SHELL.test(program) ? args.findIndex((word) => /^(-[eu]*c|\/c)$/.test(word)) + 1 : 0;
    if (scriptAt > 0) return this.#scriptSteps(args.slice(scriptAt).find((word) => word !== "--") ?? "", cwd, bare);
    return [this.#programStep(words, cwd, bare)];
  }

  /** The step for a program that is neither a shell nor a launcher. */
  #programStep(words: string[], cwd: string, bare: boolean): Step {
    const [first = "", ...args] = words;
    const program = programName(first);
    const droppedHook = bare || (program === "python" && isolatesPython(args));
    this.observation.noteProgramWord(first);
    // A program with a hook reports its own path.
    const hasHook = !droppedHook && /^(python|node|deno)$/.test(program);
    if (!hasHook) this.observation.startProgram(first.includes("/") ? resolve(cwd, first) : first);
    if (droppedHook) this.observation.blindSpots.add(`${program} was started without its hook`);
    if (isNodeTestRunner(words) || isDenoTestRunner(words)) this.observation.list(cwd, "tests");
    const redirects = settingsFiles(program, args).map((path): Redirect => ({
      mode: "read",
      path: resolve(cwd, path),
    }));
    return droppedHook ? { redirects } : { program, redirects };
  }

  #scriptSteps(script: string, cwd: string, bare: boolean): Step[] {
    const commands = parseLabelledScript(script);
    const unparsed = commands ? script.match(/\$\([^()]+\)/g)?.join("\n") ?? "" : script;
    for (const call of gitCallsIn(unparsed)) this.observation.noteGitCall(call, cwd);
    if (!commands) this.observation.blindSpots.add("a shell script has no hook");
    return (commands ?? []).flatMap(({ words, redirects }) => {
      const opened = { redirects: redirects.map(({ mode, path }) => ({ mode, path: resolve(cwd, path) })) };
      if (words[0] === "cd") cwd = resolve(cwd, words[1] ?? "/");
      else if (words[0] === "export") bare ||= words.some((word) => DROPS_HOOK.test(word));
      else return [opened, ...this.#steps(words, cwd, bare)];
      return [opened];
    });
  }
}
