import { ancestry, isWithin, parentOf } from "../../base/paths.ts";
import { isKernelPath, isSharedLibrary } from "../../platform/system_paths.ts";
import { isSkippedPath, walkTree } from "../../store/walk_tree.ts";
import { type PackagePath, packagesListedAt } from "../packages/owners.ts";
import type { Ecosystem, ObserverName } from "../runs/run_record.ts";
import { folderOfGitCall, GitQuestions, topicsOf } from "./git_calls.ts";
import { Loads } from "./loads.ts";
import { OutsideLooks } from "./outside_looks.ts";
import type { Place, Places } from "./places.ts";
import { checksTypesInDeno, handsWorkOff, isInstaller, needsNoTracer, programName, runsBuildTool } from "./programs.ts";
import { testGlobsOf, testsCommentsInDeno } from "./test_commands.ts";
import type { Script } from "./script.ts";

export type WriteMode = "replace" | "append" | "update";

/** What a run did with one path. */
export type Touch = {
  inside: boolean;
  /** It read what was there before the run: as `code`, by an interpreter that names its functions, or as `data`. */
  read?: "code" | "data";
  /** `replace` once nothing of the old content is left, after which reading it is reading the run's own work. */
  wrote?: WriteMode;
  /** As `read`, for a read that came after such a write. */
  readBack?: "code" | "data";
  /** Probed by the project (`own`), by a test runner on its way through a folder, or by code that no hook sees (`native`). */
  looked?: "own" | "tests" | "native";
  /** Listed by the project (`own`), by `make`, by a test runner, or by an import system. */
  listed?: "own" | "make" | "tests" | "imports";
  /** Listed in search of a pattern, of which only the matches count. */
  globbed?: true;
  /** A tracker added to this file of its store, and nothing else read it. */
  addedTo?: true;
  /** A program asked for its size or times, as one does that skips up-to-date work. */
  compared?: true;
  /** The run set its mode or its owner. */
  setMode?: true;
  setTimes?: true;
  /** Everything below it was read too, as by a recursive copy. */
  deep?: true;
  /** Nothing saw the read; the run merely had the path within reach. */
  assumed?: true;
};

/** What ran of one source file. */
export type Execution = {
  lines: Set<number>;
  /** One for each text that V8 compiled for it. */
  scripts: Map<string, Script>;
  /** Nothing tells which of its functions ran. */
  unmarked?: true;
  /** A test runner or tsx rewrote it first. */
  transpiled?: true;
  /** A warning from Python's compiler would have been an error. */
  warningsFail?: true;
};

/** All that the observers saw, in one vocabulary. Methods take absolute paths, in the order things happened. */
export class Observation {
  readonly touches = new Map<string, Touch>();
  readonly executions = new Map<string, Execution>();
  readonly loads: Loads = new Loads(this);
  readonly observers = new Set<ObserverName>();
  readonly versions: Record<string, string> = {};
  /** For each interpreter outside the repository, by its name and place, its version and packages. */
  readonly installations = new Map<string, string>();
  /** Each program that was started, by its path or else its name, with what its hook said of it. */
  readonly programs = new Map<string, { name: string; version: string } | undefined>();
  /** The names of the programs that were started without a path. */
  readonly startedNames = new Set<string>();
  /** For each folder of installed packages, the paths in it that were loaded, each with the files used there. */
  readonly packages = new Map<string, { ecosystem: Ecosystem; paths: Map<string, Set<string>> }>();
  /** The folders of packages in which it listed what is installed. */
  readonly listedPackages = new Map<string, Ecosystem>();
  /** For each interpreter, the folders that it searches for packages, in order. */
  readonly packageSearchPaths: string[][] = [];
  readonly outside = new OutsideLooks();
  /** Outside the repository: the shared libraries that were loaded, and the build products within reach. */
  readonly outsideCode = new Set<string>();
  /** For each folder of installed packages, the modules that the project's own code sought there in vain. */
  readonly missingPackages = new Map<string, Set<string>>();
  /** For each folder, the patterns that were searched for from there. */
  readonly globs = new Map<string, Set<string>>();
  /** The absolute paths that a coverage tool read or searched, and whether its figure decided the exit code. */
  readonly coverage = { measured: new Set<string>(), isGate: false };
  /** The processes whose hook reported to the end. */
  readonly hookedPids = new Set<string>();
  /** What the hook said of Vitest, Jest and tsx. */
  readonly runners = {
    /** For each process, how often it read each source file for the runner's own ends. */
    reads: new Map<string, Map<string, number>>(),
    /** Their helper programs, whose listings and looks count for nothing. */
    helperPids: new Set<string>(),
  };
  /** For each folder of the repository, the globs by which the run searched it. */
  readonly searches = new Map<string, Set<string>>();
  /** The patterns of the file names that pytest or unittest took for tests. */
  readonly testNames = new Set<string>();
  /** In the repository: the folders in which it opened a file to write, and those that it made or tried to make. */
  readonly foldersWrittenInto = new Set<string>();
  readonly madeFolders = new Set<string>();
  /** What it read in the repository's package folders and caches, which are otherwise left out. */
  readonly skippedReads = new Set<string>();
  /** What it wrote where no run can rest on the content, as among packages. Spelt as in `touches`. */
  readonly skippedWrites = new Set<string>();
  started = true;
  ranBuildTool = false;
  denoCheckedTypes = false;
  mayInstallPackages = false;
  /** A program tried what strace prevents. */
  conflictsWithTrace = false;
  /** What it asked git about this repository. */
  readonly gitQuestions = new GitQuestions();
  /** The inodes of the pipes and files that a Python process read as its standard input. */
  readonly inputsRead = new Set<number>();
  readonly variables = new Set<string>();
  /** Those that a Python library read. Most are the library's own, and describe the machine. */
  readonly libraryVariables = new Set<string>();
  readonly absentModules = new Map<string, Set<string>>();
  /** Why any file may have been used unseen. */
  readonly blindSpots = new Set<string>();
  /** Native code that may have used data files unseen. */
  readonly nativeCode = new Set<string>();

  constructor(readonly places: Places) {}

  read(path: string, as: "code" | "data" = "data"): Touch | undefined {
    const place = this.places.resolve(path);
    const touch = this.#touch(place);
    if (!place.inside && isSharedLibrary(place.path)) this.outsideCode.add(place.path);
    if (place.inside && !touch) this.skippedReads.add(place.path);
    const kind = this.wrote(place.path) === "replace" ? "readBack" : "read";
    if (touch && touch[kind] !== "data") touch[kind] = as;
    return touch;
  }

  /** Reads a file, or all that lies below a folder. */
  readWhole(path: string): void {
    const touch = this.read(path);
    if (touch) touch.deep = true;
  }

  /** Counts a path as read although nothing saw the read. */
  assumeRead(path: string): void {
    const touch = this.read(path);
    if (touch) touch.assumed = true;
  }

  write(path: string, mode: WriteMode): void {
    const place = this.places.resolve(path);
    this.#change(place, mode);
    if (place.inside && this.places.matters(place)) this.foldersWrittenInto.add(parentOf(place.path));
  }

  /** A call that makes a folder may make its parents too, unseen. */
  makeFolder(path: string): void {
    const place = this.places.resolve(path);
    if (!place.inside) return;
    for (const folder of ancestry(place.path)) this.madeFolders.add(folder);
  }

  /** Deletes or renames over a file or a whole folder. */
  remove(path: string): void {
    const place = this.places.resolve(path, { follow: false });
    this.places.forgetLinks(place);
    this.#change(place, "replace");
  }

  /** A pipeline often links its input into a folder of its own, and removes that before it ends. */
  makeLink(path: string, target: string): void {
    this.remove(path);
    const place = this.places.resolve(path, { follow: false });
    // Installers make thousands, which lead only to other packages.
    if (!isSkippedPath(place.path)) this.places.addLink(place, target);
  }

  copy(from: string, to: string): void {
    this.readWhole(from);
    this.remove(to);
  }

  move(from: string, to: string): void {
    // `ln -sfn` makes its link under another name first.
    const target = this.places.targetOfMadeLink(from);
    if (target === undefined) this.copy(from, to);
    else this.makeLink(to, target);
    this.remove(from);
  }

  look(path: string, by: NonNullable<Touch["looked"]> = "own"): void {
    const place = this.places.resolve(path);
    if (!place.inside && by === "own") this.outside.files.add(place.path);
    const touch = place.inside ? this.#touch(place) : undefined;
    if (!touch || touch.looked === "own") return;
    if (by === "native") touch.looked ??= by;
    else touch.looked = by;
  }

  /** A hook reported a use of this path, and could not tell that a link of the repository leads it outside. */
  seekBehindLinks(path: string): void {
    const place = this.places.resolve(path);
    if (place.inside || place.links.length === 0) return;
    this.#readLinks(place);
    this.outside.behindLinks.add(place.path);
  }

  /** A link was resolved, or a folder entered. What the run does there later no longer shows the way that it took. */
  followLinks(path: string): void {
    const place = this.places.resolve(path);
    this.#readLinks(place);
    if (!place.inside) this.outside.resolved.add(place.path);
  }

  /** The run itself moved a file's stamp, which must then not be taken for a sign that someone edited it. */
  changeStat(path: string, how: "setMode" | "setTimes"): void {
    const place = this.places.resolve(path);
    const touch = place.inside ? this.#touch(place) : undefined;
    if (touch) touch[how] = true;
  }

  /** A look at a file's times. Unless the run goes on to write that file, its content counts. */
  compare(path: string): void {
    const touch = this.#touch(this.places.resolve(path));
    if (touch) touch.compared = true;
    this.look(path, "native");
  }

  /** Call once all reads and writes are known. */
  settleComparisons(): void {
    for (const [path, touch] of this.touches) {
      if (touch.compared && !this.wrote(path)) touch.read = "data";
    }
  }

  /** Notes what the words of a command that was started give away. */
  noteCommand(words: string[], cwd: string): void {
    const [program = ""] = words;
    this.noteGitCall(words, cwd);
    this.conflictsWithTrace ||= needsNoTracer(program);
    this.ranBuildTool ||= runsBuildTool(words);
    this.denoCheckedTypes ||= checksTypesInDeno(words);
    this.mayInstallPackages ||= isInstaller(words);
    for (const glob of testGlobsOf(words)) this.search(cwd, glob);
    if (testsCommentsInDeno(words)) this.blindSpots.add("deno ran the examples in comments");
    if (handsWorkOff(program)) this.blindSpots.add(`${programName(program)} hands its work to another process`);
  }

  /** Tests often call git in repositories of their own, which do not count. */
  noteGitCall(words: string[], cwd: string): void {
    if (topicsOf(words).length > 0 && this.places.resolve(folderOfGitCall(words, cwd)).inside) {
      this.gitQuestions.add(words);
    }
  }

  /** `word` is the first of a command. */
  noteProgramWord(word: string): void {
    if (!/[\\/]/.test(word)) this.startedNames.add(word);
  }

  /** `program` is an absolute path, or a name that was looked up on PATH. */
  startProgram(program: string): void {
    if (!this.programs.has(program) && !isKernelPath(program)) this.programs.set(program, undefined);
  }

  loadPackage(place: PackagePath | undefined): void {
    if (!place) return;
    const { ecosystem, folder, path, files = [] } = place;
    const { paths } = this.packages.getOrInsertComputed(folder, () => ({ ecosystem, paths: new Map() }));
    const used = paths.getOrInsertComputed(path, () => new Set());
    for (const file of files) used.add(file);
  }

  /** Notes a listing, if it is of a folder of packages. */
  listPackages(absolute: string): void {
    const listed = packagesListedAt(absolute);
    if (listed) this.listedPackages.set(listed.folder, listed.ecosystem);
  }

  /** Makes an input of a module in one of the repository's package folders, whose files are otherwise left out. */
  readInPackages(absolute: string): void {
    const { root } = this.places;
    const { path } = this.places.spell(absolute);
    for (const file of [path, ...walkTree(root, path).files]) this.#entry(file, true).read = "data";
  }

  /** `native` is a listing that strace saw: it is the project's own unless a hook says whose it was. */
  list(path: string, by: NonNullable<Touch["listed"]> | "native" | "glob"): void {
    const place = this.places.resolve(path);
    const touch = this.#touch(place);
    if (!touch || touch.listed === "own") return;
    if (by === "native") touch.listed ??= touch.globbed ? undefined : "own";
    else if (by === "glob" && place.links.length === 0) touch.globbed = true;
    // Matches are not sought behind a link, so there every name counts.
    else if (by === "glob") touch.listed = "own";
    else if (by !== "imports" || !touch.listed) touch.listed = by;
  }

  /** Of the files below a folder, the names that match count. The glob is for whole paths of the repository. */
  search(folder: string, glob: string): void {
    const place = this.places.resolve(folder);
    if (!place.inside) this.list(folder, "own");
    else if (this.places.matters(place)) this.searches.getOrInsert(place.path, new Set()).add(glob);
    // A tree above the root leaves out the root's own files, whose paths the glob would not fit.
    if (place.inside && /(^|\/)\.\.$/.test(place.path)) this.search(this.places.root, "**");
  }

  /** A search for a pattern, which starts with a wildcard, from a folder. */
  glob(folder: string, pattern: string): void {
    const place = this.places.resolve(folder);
    if (this.#touch(place) || !place.inside) this.globs.getOrInsert(place.path, new Set()).add(pattern);
  }

  /** Whether a search from outside went below its folder. Nothing tells which patterns led to the folders it listed. */
  get hasDeepOutsideGlob(): boolean {
    const isDeep = (pattern: string): boolean => pattern.includes("/") || pattern === "**";
    return this.globs.entries().some(([folder, all]) => !this.touches.get(folder)?.inside && all.values().some(isDeep));
  }

  /** Notes that a file was loaded as code, and gives the tally of what ran in it. */
  load(path: string): Execution | undefined {
    if (!this.read(path, "code")) return;
    const key = this.places.resolve(path).path;
    return this.executions.getOrInsertComputed(key, () => ({ lines: new Set(), scripts: new Map() }));
  }

  missModule(folder: string, name: string): void {
    const place = this.places.resolve(folder);
    if (!place.inside || !this.places.matters(place)) return;
    this.absentModules.getOrInsert(place.path, new Set()).add(name);
  }

  /** How the run was seen to write a path. Replacing a folder above it counts as replacing it. */
  wrote(path: string): WriteMode | undefined {
    for (let at = path.lastIndexOf("/"); at > 0; at = path.lastIndexOf("/", at - 1)) {
      if (this.touches.get(path.slice(0, at))?.wrote === "replace") return "replace";
    }
    return this.touches.get(path)?.wrote;
  }

  /** Whether the run could have changed this file with no observer noticing. */
  get mayWriteUnseen(): boolean {
    return this.blindSpots.size > 0 || this.nativeCode.size > 0;
  }

  /** The absolute paths of code that was loaded from within any of these folders, and not from the project. */
  loadedFrom(folders: string[]): string[] {
    return [...this.executions.keys()].filter((path) => folders.some((folder) => isWithin(folder, path)));
  }

  /** Of several writes to one path, `replace` outranks `update`, which outranks `append`. */
  #change(place: Place, mode: WriteMode): void {
    const touch = this.#touch(place);
    if (!touch) this.skippedWrites.add(place.path);
    if (!touch || touch.wrote === "replace") return;
    if (mode === "append") touch.wrote ??= mode;
    else touch.wrote = mode;
  }

  #touch(place: Place): Touch | undefined {
    this.#readLinks(place);
    return this.places.matters(place) ? this.#entry(place.path, place.inside) : undefined;
  }

  #readLinks({ links }: Place): void {
    for (const link of links) this.#entry(link, true).read ??= "data";
  }

  #entry(path: string, inside: boolean): Touch {
    return this.touches.getOrInsert(path, { inside });
  }
}
