import { dirname, join, normalize } from "pathe";
import { CockpitError } from "../../base/errors.ts";
import { readSource } from "../../code/source_cache.ts";
import { pathOfFileUrl } from "../../platform/paths.ts";
import { textOrNothing } from "../../store/files.ts";
import { visibleEntries } from "../../store/walk_tree.ts";
import type { Execution, Observation } from "./observation.ts";
import { RunnerLog } from "./runner_log.ts";
import { addCalls, type Call, type Compiled } from "./script.ts";

const RELATIVE_IMPORT = /\b(?:from|import)[\s(]*["'](\.\.?\/[^"'\n]+\.[cm]?tsx?)["']/g;
const MAPS_OWN_FILES = /"imports"\s*:\s*\{[^}]*"\.\.?\/|"(importMap|workspace|scopes)"\s*:/;

/** One file of Deno's coverage. */
type DenoScript = {
  url: string;
  functions: { functionName: string; ranges: { startOffset: number; endOffset: number; count: number }[] }[];
};

function pathOf(url: string): string {
  return url.startsWith("file:") ? pathOfFileUrl(new URL(url)) : normalize(url);
}

/** A process that is killed while it writes leaves half a record. Skipping that would hide code that ran. */
function parseScript(url: string, text: string): { path: string; calls: Call[] } {
  try {
    const calls: unknown = JSON.parse(text);
    if (Array.isArray(calls) && calls.every(Array.isArray)) return { path: pathOf(url), calls: calls as Call[] };
  } catch { /* It is refused below. */ }
  throw new CockpitError("damaged", "a JavaScript process left a damaged list of what it ran", "Run the command again");
}

/** Reads the records that only the JavaScript hook writes, and Deno's own coverage. */
export class JavaScriptLog {
  readonly #runners: RunnerLog;

  constructor(private readonly observation: Observation, private readonly runFolder: string) {
    this.#runners = new RunnerLog(observation);
  }

  record(pid: string, verb: string, args: string[]): void {
    if (verb !== "script" && verb !== "transpiled-script") return this.#runners.record(pid, verb, args);
    const [url = "", version = "", list = "[]"] = args;
    const { path, calls } = parseScript(url, list);
    const execution = this.#executionOf(path);
    if (!execution) return;
    if (verb === "transpiled-script") execution.transpiled = true;
    const script = execution.scripts.getOrInsertComputed(version, () => {
      return { functions: new Map(), exact: true, readCompiled: () => this.#attachment(version) };
    });
    addCalls(script, calls);
  }

  /** `isComplete` says that every thread told which functions ran. */
  finish(isComplete: boolean): void {
    if (this.observation.observers.has("deno")) this.#denoCoverage(`${this.runFolder}/deno`);
    if (this.observation.denoCheckedTypes) this.#countCheckedFiles();
    this.#runners.finish(isComplete);
  }

  /** A wrong type fails the run, even in a function that never runs or a file that is imported only for its types. */
  #countCheckedFiles(): void {
    const { observation, observation: { places: { root } } } = this;
    const settings = ["deno.json", "deno.jsonc"].map((name) => textOrNothing(`${root}/${name}`)).join("\n");
    if (MAPS_OWN_FILES.test(settings) && !observation.observers.has("strace")) {
      observation.blindSpots.add("deno checks the types of files that its import map leads to");
    }
    // The loop also visits the files that it adds.
    for (const [path, execution] of observation.executions) {
      if (!/\.[cm]?tsx?$/.test(path)) continue;
      execution.unmarked = true;
      if (!observation.touches.get(path)?.inside) continue;
      for (const [, specifier] of new TextDecoder().decode(readSource(root, path)).matchAll(RELATIVE_IMPORT)) {
        const imported = join(dirname(path), specifier!);
        if (readSource(root, imported)) observation.load(join(root, imported));
      }
    }
  }

  /** A version is an attachment's name, or else only a script's length. */
  #attachment(version: string): Compiled | undefined {
    if (/^\d{0,20}$/.test(version)) return undefined;
    const text = textOrNothing(`${this.runFolder}/${version}.attached`);
    if (text === undefined) return undefined;
    try {
      return JSON.parse(text);
    } catch {
      // Its writer was killed, or the disk was full.
      return undefined;
    }
  }

  #denoCoverage(folder: string): void {
    const { observation } = this;
    const reports = visibleEntries(folder).filter(({ name }) => name.endsWith(".json"));
    if (reports.length === 0 && !observation.observers.has("strace")) {
      observation.blindSpots.add("deno did not say which functions ran");
    }
    for (const { name } of reports) {
      const { url, functions }: DenoScript = JSON.parse(Deno.readTextFileSync(`${folder}/${name}`));
      const calls = functions.map(({ functionName, ranges: [range] }): Call => {
        return [functionName, range!.startOffset, range!.endOffset, range!.count];
      });
      // Deno runs TypeScript and CommonJS rewritten, so positions hold only in ES modules.
      const script = { functions: new Map(), exact: /\.m?js$/.test(url) };
      addCalls(script, calls);
      this.#executionOf(pathOf(url))?.scripts.set(name, script);
    }
  }

  #executionOf(path: string): Execution | undefined {
    return /^(\/|[A-Za-z]:\/)/.test(path) ? this.observation.load(path) : undefined;
  }
}
