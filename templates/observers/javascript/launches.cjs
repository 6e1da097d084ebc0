// Reports the programs and the native code that this process starts, which no hook sees into.
// @ts-check
"use strict";
const process = require("node:process");
const { basename } = require("node:path");
const { locate, report } = require("./files.cjs");
const { write } = require("./log.cjs");
const { runner, task } = require("./role.cjs");
const { watch, wrap } = require("./wrapping.cjs");

/** @returns {typeof import("./helpers.cjs") | undefined} */
function helpersOfRunner() {
  return runner || task === "helper" ? require("./helpers.cjs") : undefined;
}

/**
 * @param {unknown[]} words
 * @param {unknown} cwd
 * @param {boolean} keepsHook
 */
function launched(words, cwd, keepsHook) {
  write(keepsHook ? "launch" : "launch-bare", locate(cwd ?? "."), ...words);
}

function watchChildren() {
  const children = require("node:child_process");
  wrap(children.ChildProcess.prototype, "spawn", (proceed, [options], child) => {
    const { args = [], cwd, envPairs } = options ?? {};
    const keepsHook = !envPairs || /^NODE_OPTIONS=.*javascript\.cjs/m.test(envPairs.join("\n"));
    const follow = helpersOfRunner()?.helperProgram(args, keepsHook);
    if (!follow) launched(args, cwd, keepsHook);
    const result = proceed();
    follow?.(child);
    return result;
  });
  watch(children, ["spawnSync", "execFileSync", "execSync"], function (file, ...rest) {
    const words = [file, ...rest.find(Array.isArray) ?? []];
    const options = rest.find((value) => value && !Array.isArray(value)) ?? {};
    if (helpersOfRunner()?.readsNoFile(words, options.input)) return;
    const viaShell = options.shell || (words.length === 1 && /\s/.test(file));
    const keepsHook = !options.env || String(options.env.NODE_OPTIONS).includes("javascript.cjs");
    launched(viaShell ? ["sh", "-c", words.join(" ")] : words, options.cwd, keepsHook);
  });
}

/** A thread that is given an environment of its own may not find the log. */
function watchWorkers() {
  wrap(require("node:worker_threads"), "Worker", (proceed, [, options]) => {
    const env = options?.env;
    if (typeof env === "object" && env && !env.COCKPIT_RUN_LOG) {
      write("blind-untraced", "a worker thread was started without its hook");
    }
    return proceed();
  });
}

function watchNativeCode() {
  watch(process, ["dlopen"], (_module, path) => report("read", path));
  wrap(process, "dlopen", (proceed, [module, path]) => {
    const result = proceed();
    if (!helpersOfRunner()?.watchAddon(module.exports, path)) write("native", basename(path));
    return result;
  });
}

module.exports = { launched, watchChildren, watchNativeCode, watchWorkers };
