import { languageOf } from "../../code/language.ts";
import { textOrNothing } from "../../store/files.ts";
import type { Observation } from "./observation.ts";

/** A plugin for Vite or Babel, or a Jest transformer, which may make anything of a file's text. */
const DEFINES_TRANSFORM =
  /\btransform\s*(\(|:\s*(async\b|function\b|\(|\w+\s*=>|\{\s*(filter|handler|order)\b))|\bprocess(Async)?\s*[(:]|\bcreateTransformer\b|\bvisitor\s*:/;
const SETS_THRESHOLD = /\b(coverageThreshold|thresholds)\b/;

/** Reads what the JavaScript hook says of Vitest, Jest and tsx, which read source in order to transpile and run it. */
export class RunnerLog {
  /** For each file that a runner read, the reasons why. */
  readonly #purposes = new Map<string, Set<string>>();
  #checkedTypes = false;
  /** Something gave effect to code that did not run, as a coverage threshold does. */
  #usedIdleCode = false;

  constructor(private readonly observation: Observation) {}

  record(pid: string, verb: string, [first = "", ...rest]: string[]): void {
    const { observation, observation: { runners } } = this;
    if (verb === "runner-read") this.#read(pid, first, rest[0] ?? "");
    else if (verb === "search") { for (const pattern of rest) observation.search(first, pattern); }
    else if (verb === "type-check") this.#checkedTypes = true;
    else if (verb === "whole") this.#usedIdleCode = true;
    else if (verb === "helper") runners.helperPids.add(first);
    else if (verb === "bundler") {
      runners.helperPids.delete(rest[0] ?? "");
      if (!observation.observers.has("strace")) observation.blindSpots.add(`${first} bundled files unseen`);
    }
  }

  /** `isComplete` says that every thread told which functions ran. */
  finish(isComplete: boolean): void {
    const { observation, observation: { executions, touches, places: { root } } } = this;
    const transpiled = [...executions].filter(([path, { transpiled }]) => transpiled && touches.get(path)?.inside);
    if (transpiled.length + this.#purposes.size === 0) return;
    if (this.#measuredCoverage()) {
      for (const [path] of transpiled) {
        if (!this.#purposes.get(path)?.has("config")) observation.coverage.measured.add(`${root}/${path}`);
      }
    }
    if (!isComplete || this.#usedIdleCode || this.#settingsUseText()) {
      const paths = [...this.#purposes.keys(), ...transpiled.map(([path]) => path)];
      for (const path of paths) observation.read(`${root}/${path}`);
      return;
    }
    for (const [path, execution] of transpiled) {
      // With no script of its own it was bundled, or only checked, so nothing tells which of its functions ran.
      if (execution.scripts.size === 0 || this.#purposes.get(path)?.has("config")) execution.unmarked = true;
      if (this.#checkedTypes && /\.[cm]?tsx?$/.test(path)) execution.unmarked = true;
    }
    // Any new file of TypeScript may declare global names.
    if (this.#checkedTypes) observation.search(root, "**/*.{ts,tsx,mts,cts}");
    for (const path of this.#purposes.keys()) {
      // Only Jest's index read it, which strace took for a load.
      const touch = executions.has(path) ? undefined : touches.get(path);
      if (touch?.read === "code") delete touch.read;
    }
  }

  #read(pid: string, absolute: string, purpose: string): void {
    const { observation } = this;
    const { path, inside } = observation.places.resolve(absolute);
    if (!inside || !languageOf(path)) {
      observation.read(absolute);
      return;
    }
    const reads = observation.runners.reads.getOrInsertComputed(pid, () => new Map());
    reads.set(path, (reads.get(path) ?? 0) + 1);
    this.#purposes.getOrInsertComputed(path, () => new Set()).add(purpose);
    const execution = purpose === "index" ? undefined : observation.load(absolute);
    if (execution && purpose !== "load") execution.transpiled = true;
  }

  #measuredCoverage(): boolean {
    const isReporter = (name: string): boolean => name.endsWith("istanbul-lib-report");
    return this.observation.packages.values().some(({ paths }) => paths.keys().some(isReporter));
  }

  /** Whether the runner's settings, or the code that they loaded, show a use of source beyond running it. */
  #settingsUseText(): boolean {
    const { touches, places: { root } } = this.observation;
    const isSetting = (path: string): boolean => {
      const purposes = this.#purposes.get(path);
      return !!purposes?.has("config") || !!purposes?.has("load") || /(^|\/)(package|jest[\w.-]*)\.json$/.test(path);
    };
    return [...touches].some(([path, { inside, read }]) => {
      const text = inside && read && isSetting(path) ? textOrNothing(`${root}/${path}`) ?? "" : "";
      return DEFINES_TRANSFORM.test(text) || (SETS_THRESHOLD.test(text) && this.#measuredCoverage());
    });
  }
}
