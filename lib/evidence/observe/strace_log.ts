import { basename, dirname, normalize, resolve } from "pathe";
import { languageOf } from "../../code/language.ts";
import { formatOf } from "../../code/parts/parts.ts";
import { isKernelPath } from "../../platform/system_paths.ts";
import { packagePathOf } from "../packages/owners.ts";
import { readsOnlyGitState } from "./git_calls.ts";
import type { Observation } from "./observation.ts";
import { isInstaller, programName, runsBuildTool } from "./programs.ts";
import { readRecords } from "./records.ts";
import { isNodeTestRunner } from "./test_commands.ts";

/** One program, shared by the threads and forks that have not called `exec` since. */
type Image = {
  /** How often it opened each of the project's source files. */
  sources: Map<string, number>;
  listings: Set<string>;
  /** The files whose size and times it asked for. */
  statted: Set<string>;
  /** The paths that it looked for in vain. */
  missed: Set<string>;
  packageFiles: Set<string>;
  /** It is a git command that only reads git's own state, so the files that it touches do not count. */
  muted: boolean;
  /** It is Python or JavaScript, or was started by such a program. */
  isInterpreted: boolean;
  isBuildTool: boolean;
  isInstaller: boolean;
  lister?: "make" | "tests";
};
/** `script` is source that it started by its `#!` line, which may pass through `env` and shims to its interpreter. */
type Task = { image: Image; cwd: { path: string }; script?: string };
type Call = { name: string; args: string; result: string };

const LINE = /^(\d+) +(?:<\.\.\. \w+ resumed>)?(.*?)( <(?:unfinished|pid changed to \d+) \.\.\.>)?$/;
const CALL = /^(\w+)\((.*)\) += (.*)$/;
/** A quoted path, with the folder that the descriptor before it stands for. */
const PATH = /(?:<((?:[^>\\]|\\.)*)>, )?"((?:[^"\\]|\\.)*)"/g;
const DESCRIPTOR = /^\d+<((?:[^>\\]|\\.)*)>/;
const STATS = /^(l?stat(64)?|newfstatat|fstatat64|statx)$/;
/** A whole stat of a descriptor, or of an absolute path with no escapes in it. */
const PLAIN_STAT =
  /^(\d+) +(?:l?stat\(|(?:statx|newfstatat)\(\w+<[^>"]*>, )"((?:\/[^"\\]*)?)",[^"]*\) += (0|-1)(?: |$)/;
const ACCESSES = /^(access|faccessat2?)$/;
/** A `..` that follows a name, which may be a link's. */
const GOES_BACK_UP = /"[^"]*[^./"]\/\.\.[/"]/;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", v: "\v", f: "\f" };

/** Reads strace's log into an observation, following each process's folder and program. */
export class StraceLog {
  /** Whether the command was found and started at all. */
  started = false;
  readonly #tasks = new Map<string, Task>();
  readonly #images: Image[] = [];
  readonly #executed = new Set<string>();
  readonly #unfinished = new Map<string, string>();
  /** A child may be heard from before its parent's `clone` returns. */
  readonly #early = new Map<string, Call[]>();

  constructor(private readonly observation: Observation, private readonly cwd: string) {}

  async read(log: string): Promise<void> {
    for await (const lines of readRecords(log, "\n")) for (const line of lines) this.#line(line);
    // Their parent was killed inside `clone`.
    for (const pid of this.#early.keys()) this.#adopt(pid, { image: this.#newImage(), cwd: { path: this.cwd } });
  }

  /** Source and folders opened by a program with a hook count as that hook says. Other programs read them as data. */
  settle(): void {
    const { hookedPids, runners, places, outside } = this.observation;
    const imageOf = (pid: string): Image | undefined => this.#tasks.get(pid)?.image;
    const hooked = new Set(hookedPids.values().map(imageOf));
    const helpers = new Set(runners.helperPids.values().map(imageOf));
    const readsByImage = new Map(runners.reads.entries().map(([pid, reads]) => [imageOf(pid), reads]));
    for (const image of this.#images) {
      for (const [path, opens] of image.sources) {
        const explained = readsByImage.get(image)?.get(places.resolve(path).path);
        // One open more than a runner accounts for was made by native code, which may have used the text.
        if (!hooked.has(image) || opens > (explained ?? Infinity)) this.observation.read(path, "data");
        else if (explained === undefined) this.observation.read(path, "code");
      }
      const lister = helpers.has(image) ? "glob" : image.lister ?? (hooked.has(image) ? "native" : "own");
      for (const path of image.listings) this.observation.list(path, lister);
      for (const path of hooked.has(image) ? [] : image.packageFiles) this.observation.loadPackage(packagePathOf(path));
      // Any program that cockpit cannot see into may have skipped work because of what it found.
      const isOpaque = !hooked.has(image) && !helpers.has(image) && image.lister !== "tests";
      if (isOpaque && !image.isInstaller) image.listings.forEach((path) => this.observation.listPackages(path));
      for (const path of image.missed) outside.missedInTrace.add(path);
      for (const path of isOpaque ? image.missed : []) outside.missedWithoutHook.add(path);
      if (!image.isBuildTool && !isOpaque) continue;
      for (const path of image.statted) {
        // A shell looks at a script before it starts it.
        if (image.isBuildTool || !this.#executed.has(this.observation.places.resolve(path).path)) {
          this.observation.compare(path);
        }
      }
    }
  }

  #line(line: string): void {
    if (this.#plainStat(line)) return;
    const [, pid, text, unfinished] = LINE.exec(line) ?? [];
    if (!pid) return;
    const whole = (this.#unfinished.get(pid) ?? "") + text;
    if (unfinished) {
      this.#unfinished.set(pid, whole);
      return;
    }
    this.#unfinished.delete(pid);
    const [, name, args, result] = CALL.exec(whole) ?? [];
    if (!name) return;
    if (this.#tasks.size === 0) this.#tasks.set(pid, { image: this.#newImage(), cwd: { path: this.cwd } });
    const call = { name, args: args!, result: result! };
    const task = this.#tasks.get(pid);
    if (task) this.#call(task, call);
    else this.#early.getOrInsert(pid, []).push(call);
  }

  /** Most of a log is stats by interpreters in search of modules, so those skip the general parsing. */
  #plainStat(line: string): boolean {
    const [, pid = "", path = "", result] = PLAIN_STAT.exec(line) ?? [];
    const task = this.#tasks.get(pid);
    if (!task) return false;
    if (path !== "" && !task.image.muted) this.#looked(task, path, result === "0" ? "times" : "nothing");
    return true;
  }

  #looked({ image }: Task, path: string, found: "times" | "name" | "nothing"): void {
    const { observation } = this;
    if (found === "times") image.statted.add(path);
    const mayBeInside = observation.places.mayBeInside(path);
    if (found === "nothing") image.missed.add(mayBeInside ? normalize(path) : path);
    if (mayBeInside) observation.look(path, image.lister === "tests" ? "tests" : "native");
  }

  #adopt(pid: string, task: Task): void {
    this.#tasks.set(pid, task);
    const calls = this.#early.get(pid) ?? [];
    this.#early.delete(pid);
    for (const call of calls) this.#call(task, call);
  }

  #newImage(words: string[] = [], starter?: Image): Image {
    const [program = ""] = words;
    const isInterpreted = !!starter?.isInterpreted || /^(python|node|deno)$/.test(programName(program)) ||
      languageOf(program) !== undefined;
    const image: Image = {
      sources: new Map(),
      listings: new Set(),
      statted: new Set(),
      missed: new Set(),
      packageFiles: new Set(),
      muted: readsOnlyGitState(words, { byScript: !isInterpreted }),
      isInterpreted,
      isBuildTool: runsBuildTool(words),
      isInstaller: isInstaller(words),
      lister: listerOf(words),
    };
    this.#images.push(image);
    return image;
  }

  #call(task: Task, call: Call): void {
    const { name, args, result } = call;
    const failed = !/^\d/.test(result);
    if (name === "ptrace") this.observation.conflictsWithTrace ||= failed;
    else if (/^(clone3?|v?fork)$/.test(name)) {
      // LeakSanitizer starts its tracer this way, and that one's calls are not logged.
      this.observation.conflictsWithTrace ||= args.includes("CLONE_UNTRACED");
      if (!failed) {
        this.#adopt(result, { image: task.image, cwd: args.includes("CLONE_FS") ? task.cwd : { ...task.cwd } });
      }
    } else if (name === "fchdir") {
      if (!failed) task.cwd.path = pathOfDescriptor(args) ?? task.cwd.path;
    } else if (task.image.muted) return;
    else if (name.startsWith("getdents")) task.image.listings.add(pathOfDescriptor(args) ?? "/");
    else {
      const paths = absolutePathsIn(args, task.cwd.path);
      if (!paths[0]) return;
      // A failure counts too: it mostly means that the folder is already there.
      if (name.startsWith("mkdir")) this.observation.makeFolder(paths[0]);
      if (failed) this.#looked(task, paths[0], result.includes("ENOENT") ? "nothing" : "name");
      else if (STATS.test(name)) this.#looked(task, paths[0], "times");
      else if (ACCESSES.test(name)) this.#looked(task, paths[0], "name");
      else this.#succeeded(task, call, paths[0], paths[1] ?? "");
    }
  }

  #succeeded(task: Task, call: Call, path: string, second: string): void {
    const { observation } = this;
    if (/^(open|creat)/.test(call.name)) this.#opened(task, call, path);
    else if (call.name.startsWith("execve")) this.#execed(task, call, path);
    else if (call.name === "chdir" || call.name.startsWith("readlink")) {
      if (call.name === "chdir") task.cwd.path = path;
      this.#looked(task, path, "name");
      if (!isKernelPath(path)) observation.followLinks(path);
    } else if (call.name.startsWith("rename")) observation.move(path, second);
    else if (call.name.startsWith("link")) observation.copy(path, second);
    else if (call.name.startsWith("symlink")) observation.makeLink(second, textsIn(call.args)[0]!);
    else if (call.name.startsWith("unlink") && !call.args.endsWith("AT_REMOVEDIR")) observation.remove(path);
    // All in a folder that the run made outside is its own work. Inside, a run beside it may share the folder.
    else if (call.name.startsWith("mkdir") && !observation.places.resolve(path).inside) observation.remove(path);
    else if (call.name.startsWith("truncate")) observation.write(path, "update");
    else if (/^[fl]?ch(mod|own)/.test(call.name)) observation.changeStat(path, "setMode");
    else if (/^f?utime/.test(call.name)) observation.changeStat(path, "setTimes");
  }

  #execed(task: Task, { args }: Call, path: string): void {
    const { observation } = this;
    const words = textsIn(args).slice(1);
    this.started = true;
    if (task.script) task.image.sources.delete(task.script);
    task.image = this.#newImage(words, task.image);
    const program = observation.places.resolve(path).path;
    // A link in `node_modules/.bin` leads into the package that the program belongs to.
    task.image.packageFiles.add(resolve(observation.places.root, program));
    this.#executed.add(program);
    observation.noteCommand(words, task.cwd.path);
    observation.noteProgramWord(words[0] ?? path);
    observation.startProgram(normalize(path));
    observation.places.addProgram(path);
    if (!observation.places.resolve(path).inside) observation.places.addToolchain(path);
    else if (languageOf(path)) task.script = path;
    else observation.read(path);
    if (task.script) task.image.sources.set(task.script, 1);
  }

  #opened(task: Task, { name, args, result }: Call, asked: string): void {
    const { observation } = this;
    const flags = name === "creat" ? "O_WRONLY|O_TRUNC" : args.slice(args.lastIndexOf('"'));
    if (/O_(DIRECTORY|PATH|TMPFILE)/.test(flags)) return observation.look(asked, "native");
    // The kernel's name for the file has the symlinks outside the repository resolved too.
    const real = pathOfDescriptor(result) ?? asked;
    const inside = (path: string): boolean => observation.places.resolve(path).inside;
    if (real[0] !== "/") return;
    if (real !== asked && inside(real) !== inside(asked)) observation.look(asked);
    // A link may later lead elsewhere, so a path through one is kept as it was spelt.
    const isOutside = !inside(real) && !inside(asked) && !GOES_BACK_UP.test(args);
    const path = observation.places.resolve(asked).links.length > 0 || isOutside ? asked : real;
    const empties = /O_(TRUNC|EXCL)/.test(flags);
    if (!flags.includes("O_WRONLY") && !empties) {
      const source = sourceOfBytecode(path) ?? path;
      if (packagePathOf(source)) task.image.packageFiles.add(source);
      if ((languageOf(source) || formatOf(source)) && inside(source)) {
        observation.read(source, "code");
        task.image.sources.set(source, (task.image.sources.get(source) ?? 0) + 1);
      } else observation.read(path);
    }
    if (empties) observation.write(path, "replace");
    else if (!flags.includes("O_RDONLY")) observation.write(path, flags.includes("O_APPEND") ? "append" : "update");
  }
}

function listerOf(words: string[]): Image["lister"] {
  if (/^g?make$/.test(basename(words[0] ?? ""))) return "make";
  return isNodeTestRunner(words) ? "tests" : undefined;
}

function textsIn(args: string): string[] {
  return Array.from(args.matchAll(PATH), (match) => unescape(match[2]!));
}

/** The paths among a call's arguments. A relative one starts from the descriptor before it, or else from `cwd`. */
function absolutePathsIn(args: string, cwd: string): string[] {
  return Array.from(args.matchAll(PATH), ([, folder, quoted]) => {
    const path = unescape(quoted!);
    if (path === "" || path[0] === "/") return path;
    return `${folder === undefined ? cwd : unescape(folder)}/${path}`;
  });
}

function sourceOfBytecode(path: string): string | undefined {
  if (!path.endsWith(".pyc") || basename(dirname(path)) !== "__pycache__") return;
  return `${dirname(dirname(path))}/${basename(path).split(".")[0]}.py`;
}

function pathOfDescriptor(text: string): string | undefined {
  const path = DESCRIPTOR.exec(text)?.[1];
  return path && unescape(path);
}

/** strace writes C string literals, with each byte outside ASCII in octal. */
function unescape(literal: string): string {
  if (!literal.includes("\\")) return literal;
  const bytes = literal.replace(/\\(?:([0-7]{1,3})|(.))/g, (_, octal?: string, letter?: string) => {
    return octal ? String.fromCharCode(parseInt(octal, 8)) : ESCAPES[letter!] ?? letter!;
  });
  return new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
}
