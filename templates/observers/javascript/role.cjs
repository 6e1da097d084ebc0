// What this thread is for, as far as that can be told when it starts.
// @ts-check
"use strict";
const { argv, env, execArgv } = require("node:process");
const { isMainThread, workerData } = require("node:worker_threads");
const { calledFrom } = require("./wrapping.cjs");

const script = (argv[1] ?? "").replaceAll("\\", "/");
const isVitest = isMainThread && /\/(\.bin\/vitest|vitest\/(vitest\.mjs|dist\/cli\.js))$/.test(script);
const isJest = /\/(\.bin\/jest|jest(-cli)?\/bin\/jest(\.js)?)$/.test(script);
const isTsx = /(^|[\s=\\/])tsx([\s\\/]|$)/.test([...execArgv, env.NODE_OPTIONS].join(" "));

/** The scripts of Vitest's own processes. */
const POOL_WORKER = /[\\/](vitest[\\/]dist[\\/]workers[\\/]\w*[fF]orks|tinypool[\\/]dist[\\/]entry[\\/]process)\.js$/;
const WATCHDOG = /[\\/]vitest[\\/]dist[\\/]workers[\\/]watchdog\.js$/;

/** @returns {"vitest" | "jest" | "tsx" | undefined} The tool that transpiles the project's source here. */
function findRunner() {
  if (isVitest) return "vitest";
  if (isJest) return "jest";
  if (isTsx) return "tsx";
  if (env.VITEST) return "vitest";
  return env.JEST_WORKER_ID ? "jest" : undefined;
}

/**
 * A `helper` runs none of the project's code. A `pool worker` and the thread for `module hooks` are stopped without
 * notice. The `vitest server` transpiles for its workers.
 * @returns {"helper" | "pool worker" | "module hooks" | "vitest server" | undefined}
 */
function findTask() {
  if (isVitest) return "vitest server";
  if (isMainThread && WATCHDOG.test(script)) return "helper";
  if (isMainThread) return POOL_WORKER.test(script) ? "pool worker" : undefined;
  if (workerData?.esbuildVersion) return "helper";
  if (env.VITEST && Array.isArray(workerData) && workerData[0]?.workerId !== undefined) return "pool worker";
  return calledFrom(/node:internal\/modules\/esm\/(worker|utils)/, 40) ? "module hooks" : undefined;
}

module.exports = { POOL_WORKER, runner: findRunner(), task: findTask(), WATCHDOG };
