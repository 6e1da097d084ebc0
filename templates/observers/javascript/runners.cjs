// Vitest, Jest and tsx read source in order to run it. This tells their reads from those of the tests themselves.
// @ts-check
"use strict";
/** @type {any} */
const process = require("node:process");
const { MODULE_LOADER, reportOnce, settings, SOURCE } = require("./files.cjs");
const { root, write } = require("./log.cjs");
const { runner, task } = require("./role.cjs");
const { explainSearch, isJestIndex, watchSearches } = require("./searches.cjs");
const { begin } = require("./threads.cjs");
const { calledFrom, callers, wrap } = require("./wrapping.cjs");

/**
 * @param {string} names
 * @returns {string} A pattern for a frame in one of these packages.
 */
function inPackage(names) {
  return `/node_modules/(${names})/(?!.*node_modules/)`;
}

const COVERAGE_REPORTS = "(@vitest/)?istanbul-[\\w-]+|(ast-)?v8-to-istanbul";
const STACK_TRACES = "source-map-support|vite-node|@jest/source-map|jest-message-util";

/** For each kind of thread, who reads source there only to run it, or to show lines of it in a report. */
const LOADERS = {
  "vitest server": `^loadAndTransform |${
    inPackage(`vitest|@vitest/coverage-\\w+|${COVERAGE_REPORTS}|${STACK_TRACES}`)
  }`,
  vitest: inPackage(STACK_TRACES),
  jest: inPackage(`jest-run(time|ner)|@jest/(transform|reporters)|ts-jest|${COVERAGE_REPORTS}|${STACK_TRACES}`),
  tsx: `${inPackage("tsx")}|${MODULE_LOADER.source}`,
};
const LOADER = new RegExp(LOADERS[task === "vitest server" ? task : runner ?? "tsx"]);
const TYPESCRIPT = new RegExp(inPackage("typescript"));
const VITE = new RegExp(inPackage("vite"));
const TS_JEST = new RegExp(inPackage("ts-jest"));

/**
 * Up to version 7, Vite reads its config for esbuild.
 * @param {string} caller
 * @returns {boolean}
 */
function isConfigBundling(caller) {
  return VITE.test(caller) && calledFrom(/^requestCallbacks\.on-load .*\/esbuild\//, 2);
}

/**
 * Reports each read that is the runner's own, so that under strace one more open of the file stands out.
 * @param {string} path
 * @returns {boolean}
 */
function explainRead(path) {
  if (!SOURCE.test(path)) return false;
  const isOwn = path.startsWith(root) && !path.includes("node_modules", root.length);
  if (!isOwn && !path.endsWith(".d.ts")) return false;
  const [caller = ""] = callers(1);
  const isTypeCheck = runner === "jest" && TYPESCRIPT.test(caller) && calledFrom(TS_JEST, 6);
  if (isTypeCheck) reportOnce("type-check", "");
  if (!isOwn) return false;
  // The types of JavaScript are in its comments.
  if (isTypeCheck && /\.[cm]?tsx?$/.test(path)) write("runner-read", path, "type check");
  else if (LOADER.test(caller)) write("runner-read", path, "transpile");
  else if (MODULE_LOADER.test(caller)) write("runner-read", path, "load");
  else if (isJestIndex()) write("runner-read", path, "index");
  else if (task === "vitest server" && isConfigBundling(caller)) write("runner-read", path, "config");
  else return false;
  return true;
}

/**
 * Whether this script of a package gives effect to code that was not seen to run: it sends tests to a browser or
 * another runtime, or it compared coverage with a threshold.
 * @param {string} url
 * @param {import("node:inspector").Profiler.FunctionCoverage[]} functions
 * @returns {boolean}
 */
function usesIdleCode(url, functions) {
  if (/\/@vitest\/browser[\w-]*\/|vitest-pool-/.test(url)) return true;
  /** @type {(name: string) => boolean} */
  const ran = (name) => functions.some(({ functionName, ranges }) => functionName === name && !!ranges[0]?.count);
  if (/\/vitest\/dist\//.test(url)) return ran("checkThresholds");
  return /@jest\/reporters\//.test(url) && ran("check");
}

/** Vitest kills a worker once it has sent its last message. Any message before that shows it to be at work. */
function settleBeforeLastMessage() {
  const { settle } = require("./functions.cjs");
  /** @type {(send: () => unknown, parameters: any[]) => unknown} */
  const beforeSending = (send, [message]) => {
    // Up to version 3 the pool is Tinypool, in which any task may be the last.
    const endsTask = task === "pool worker" && message?.taskId !== undefined && "usedMemory" in message;
    if (task === "pool worker" && !message?.ready && !String(message?.type).startsWith("stdio")) begin();
    if (endsTask || message?.__vitest_worker_response__ && message.type === "stopped") settle();
    return send();
  };
  const { isMainThread, MessagePort } = require("node:worker_threads");
  if (isMainThread) wrap(process, "send", beforeSending);
  else wrap(MessagePort.prototype, "postMessage", beforeSending);
}

function watchRunner() {
  if (!settings.seesFunctions || process.env.NODE_V8_COVERAGE || task === "helper") return;
  settings.explain = (kind, path) => kind === "read" ? explainRead(path) : explainSearch(kind, path);
  watchSearches();
  if (runner === "vitest" && task !== "vitest server") settleBeforeLastMessage();
}

module.exports = { usesIdleCode, watchRunner };
