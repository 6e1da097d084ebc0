import { normalize } from "pathe";
import { statIfPresent } from "../../store/files.ts";
import { walkTree } from "../../store/walk_tree.ts";
import { packagePathOf } from "../packages/owners.ts";
import type { ObserverName } from "../runs/run_record.ts";
import { Bookkeeping } from "./bookkeeping.ts";
import { JavaScriptLog } from "./javascript_log.ts";
import type { Launches } from "./launches.ts";
import type { Observation } from "./observation.ts";
import { isBuildTool } from "./programs.ts";
import { readRecords } from "./records.ts";

const ALSO_TRACED = "traced-";
const SEEKS_PATH = /^(traced-)?(read|opened|look|compare|list|walk|glob-scan)$/;
/** What `require` tries after a path. */
export const MODULE_ENDINGS = ["", ".js", ".json", "/index.js"];
export const STOPPED_JAVASCRIPT = "a JavaScript process or thread was stopped before it could report";

/** Reads what the language hooks wrote: records of a process id, a verb and its arguments. */
export class HookLog {
  /** For each process with a hook, its JavaScript threads that have yet to say which functions ran. */
  readonly #unfinished = new Map<string, number>();
  /** The processes that skip up-to-date work, so that a file which they merely look at counts. */
  readonly #buildTools = new Set<string>();
  #anyFileMayBeTest = false;
  /** The packages of native code that were loaded, and those whose use of files a hook reports. */
  readonly #native = { loaded: new Set<string>(), followed: new Set<string>() };
  readonly #bookkeeping: Bookkeeping;

  /** `launches` is absent under strace, which needs no proof that a program has a hook. */
  constructor(private readonly observation: Observation, private readonly launches?: Launches) {
    this.#bookkeeping = new Bookkeeping(observation);
  }

  async read(runFolder: string): Promise<void> {
    const javascript = new JavaScriptLog(this.observation, runFolder);
    for await (const records of readRecords(`${runFolder}/hooks.log`, "\x1e")) {
      for (const record of records) {
        const [pid = "", verb = "", ...args] = record.split("\0");
        this.#process(pid, verb, args);
        this.#installed(verb, args);
        javascript.record(pid, verb, args);
        this.observation.loads.note(verb, args);
        this.#library(verb, args[0] ?? "");
        this.#file(verb === "look" && this.#buildTools.has(pid) ? "compare" : verb, args[0] ?? "", args[1] ?? "");
      }
    }
    if (this.#anyFileMayBeTest) {
      for (const touch of this.observation.touches.values()) {
        if (touch.listed === "tests") touch.listed = "own";
      }
    }
    const isComplete = this.#unfinished.values().every((threads) => threads <= 0);
    javascript.finish(isComplete);
    if (this.launches && !isComplete) {
      this.observation.blindSpots.add(STOPPED_JAVASCRIPT);
    }
    for (const [pid, threads] of this.#unfinished) if (threads <= 0) this.observation.hookedPids.add(pid);
  }

  /** What can be told only once every observer has been read. */
  finish(): void {
    this.launches?.finish();
    const { loaded, followed } = this.#native;
    // Under strace, the reads of native code are seen like any others.
    if (this.launches) {
      for (const name of loaded.difference(followed)) this.observation.nativeCode.add(name);
    }
    this.#bookkeeping.settle();
  }

  #process(pid: string, verb: string, args: string[]): void {
    const { observation, launches } = this;
    const [first = "", ...rest] = args;
    if (verb === "start" || verb === "thread") this.#started(pid, verb, args);
    else if (verb === "end") this.#unfinished.set(pid, (this.#unfinished.get(pid) ?? 0) - 1);
    else if (verb.startsWith("launch")) launches?.expect(rest, normalize(first), { bare: verb === "launch-bare" });
    else if (verb === "label") observation.gitQuestions.excuse(args);
    else if (verb === "blind") observation.blindSpots.add(first);
    else if (verb === "blind-untraced" && launches) observation.blindSpots.add(first);
    else if (verb === "any-test-name") this.#anyFileMayBeTest = true;
    else if (verb === "test-name") observation.testNames.add(first);
    else if (verb === "stdin") observation.inputsRead.add(Number(first));
    else if (verb === "variable") observation.variables.add(first);
    else if (verb === "library-variable") observation.libraryVariables.add(first);
  }

  /** A hook was loaded, in a new process or in a new thread. */
  #started(pid: string, verb: "start" | "thread", args: string[]): void {
    const { observation } = this;
    const [interpreter = "", version = "", executable = "", script = "", ...prefixes] = args;
    if (executable) observation.programs.set(normalize(executable), { name: interpreter, version });
    observation.noteCommand([interpreter, script], observation.places.root);
    if (isBuildTool(script)) this.#buildTools.add(pid);
    const threads = this.#unfinished.get(pid) ?? 0;
    this.#unfinished.set(pid, interpreter === "python" ? threads : threads + 1);
    observation.observers.add(interpreter as ObserverName);
    observation.versions[interpreter] = version;
    for (const prefix of prefixes) observation.places.addToolchain(normalize(prefix));
    if (verb === "start") this.launches?.arrive(interpreter, script);
  }

  #library(verb: string, subject: string): void {
    const { observation } = this;
    if (verb === "native") this.#native.loaded.add(subject);
    else if (verb === "followed") this.#native.followed.add(subject);
    else if (verb === "unfollowed" && this.launches) observation.nativeCode.add(subject);
    else if (verb === "measured") observation.coverage.measured.add(subject);
    else if (verb === "coverage-gate") observation.coverage.isGate = true;
    else this.#bookkeeping.note(verb, subject);
  }

  #installed(verb: string, args: string[]): void {
    const { observation } = this;
    const [first = "", second = "", ...rest] = args;
    if (verb === "installed") observation.installations.set(`${first} ${second}`, rest.join("\n"));
    else if (verb === "package" || verb === "read") observation.loadPackage(packagePathOf(first.replaceAll("\\", "/")));
    else if (verb === "list") observation.listPackages(normalize(first));
    else if (verb === "r-package") observation.loadPackage({ ecosystem: "r", folder: normalize(first), path: second });
    else if (verb === "no-package") observation.missingPackages.getOrInsert(normalize(first), new Set()).add(second);
    else if (verb === "package-folders") {
      const folders = args.map((folder) => normalize(folder));
      observation.packageSearchPaths.push(folders);
      for (const folder of folders) observation.places.addToolchain(folder);
    }
  }

  #file(verb: string, path: string, second: string): void {
    const { observation } = this;
    if (SEEKS_PATH.test(verb)) observation.seekBehindLinks(path);
    // strace's own record of such a use is the one that counts. The hook's shows what it would have seen alone.
    if (verb.startsWith(ALSO_TRACED)) {
      if (this.launches) this.#file(verb.slice(ALSO_TRACED.length), path, second);
      return;
    }
    switch (verb) {
      case "read":
      case "look":
      case "compare":
      case "remove":
        observation[verb](path);
        return;
      case "replace":
      case "append":
      case "update":
        return observation.write(path, verb);
      case "move":
        return observation.move(path, second);
      case "copy":
        if (this.#isFolder(path)) this.#listBelow(path);
        return observation.copy(path, second);
      case "make-link":
        return observation.makeLink(path, second);
      case "make-folder":
        return observation.makeFolder(path);
      case "set-mode":
        return observation.changeStat(path, "setMode");
      case "set-times":
        return observation.changeStat(path, "setTimes");
      case "list":
        return observation.list(path, "own");
      case "glob":
        return observation.glob(path, second);
      case "glob-scan":
        return observation.list(path, "glob");
      case "glance":
        return observation.look(path, "tests");
      case "collect":
        return observation.list(path, "tests");
      case "scan":
        return observation.list(path, "imports");
      case "walk":
        return this.#listBelow(path);
      case "resolved":
        return observation.followLinks(path);
      case "found":
        observation.outside.found.add(normalize(path));
        return;
      case "missing":
        observation.outside.missed.add(normalize(path));
        return;
      case "missing-to-library":
        observation.outside.missedByLibrary.add(normalize(path));
        return;
      case "no-module":
        return observation.missModule(path, second);
      case "no-js-module":
        return MODULE_ENDINGS.forEach((ending) => observation.look(path + ending));
      case "load":
        observation.load(path);
        return;
      case "load-unmarked": {
        const execution = observation.load(path);
        if (execution) execution.unmarked = true;
        return;
      }
      case "warnings-fail": {
        const execution = observation.load(path);
        if (execution) execution.warningsFail = true;
        return;
      }
      case "ran":
        observation.load(path)?.lines.add(Number(second));
        return;
    }
  }

  /** Only of the repository's can that be told from here. */
  #isFolder(absolute: string): boolean {
    const { places } = this.observation;
    const { path, inside } = places.resolve(absolute);
    return inside && !!statIfPresent(`${places.root}/${path}`)?.isDirectory;
  }

  #listBelow(folder: string): void {
    const { places } = this.observation;
    const { path, inside } = places.resolve(folder);
    this.observation.list(folder, "own");
    // Its folders cannot be walked from here.
    if (!inside) return this.observation.readWhole(folder);
    // The loop below finds no folder that is empty.
    this.observation.search(folder, "**");
    for (const file of walkTree(places.root, path).files) {
      for (let at = file.lastIndexOf("/"); at > path.length; at = file.lastIndexOf("/", at - 1)) {
        this.observation.list(`${places.root}/${file.slice(0, at)}`, "own");
      }
    }
  }
}
