// Reports which functions ran. V8 notes each function's first call at no cost.
// @ts-check
"use strict";
/** @type {any} It is used for members that Node does not document. */
const process = require("node:process");
const { fileURLToPath } = require("node:url");
const { reportOnce, settings } = require("./files.cjs");
const { write, writeAll } = require("./log.cjs");
const { parsed } = require("./parsers.cjs");
const { runner, task } = require("./role.cjs");
const { begin, end } = require("./threads.cjs");
const { wrap } = require("./wrapping.cjs");

/** @typedef {import("node:inspector").Profiler.ScriptCoverage} ScriptCoverage */

/** Less is not worth a collection of its own, unless the heap is nearly full. */
const HEAP_GROWTH_BYTES_MIN = 128 << 20;

/**
 * Sends a command to this thread's inspector, which answers at once. Undefined where there is none.
 * @type {((method: string, parameters?: object) => any) | undefined}
 */
let ask;
/** Set if some calls went uncounted. A thread that never says "end" is not trusted. */
let hasGaps = false;
/** Whether the program's own coverage tool is counting. */
let isShared = false;
/**
 * The project's scripts by V8's ids. `version` tells apart the texts that were compiled under one URL.
 * @type {Map<string, { url: string, version: string }>}
 */
const scripts = new Map();

/** @param {ScriptCoverage[]} coverage */
function reportCoverage(coverage) {
  const records = [];
  for (const { scriptId, url: address, functions } of coverage) {
    const url = runner && address.startsWith("data:") ? require("./compiled.cjs").pathOf(address) : address;
    if (url === "" || /^(node|data):/.test(url)) continue;
    if (url.includes("node_modules")) {
      reportOnce("package", url.startsWith("file:") ? fileURLToPath(url) : url);
      if (runner && require("./runners.cjs").usesIdleCode(url, functions)) write("whole");
      continue;
    }
    const calls = functions.map(({ functionName, ranges: [range] }) => {
      return [functionName, range?.startOffset, range?.endOffset, range?.count];
    });
    if (!scripts.has(scriptId)) {
      const length = functions[0]?.ranges[0]?.endOffset ?? 0;
      const attachment = runner && require("./compiled.cjs").attachmentOf(address, length);
      scripts.set(scriptId, { url, version: attachment || String(length) });
    }
    records.push([runner ? "transpiled-script" : "script", url, scripts.get(scriptId)?.version, JSON.stringify(calls)]);
  }
  writeAll(records);
}

function takeCoverage() {
  const coverage = ask?.("Profiler.takePreciseCoverage");
  if (coverage) reportCoverage(coverage.result);
  else hasGaps = true;
}

/** Says all that this thread has done so far. It can then be stopped without loss, until it begins again. */
function settle() {
  if (!ask) return;
  takeCoverage();
  if (runner) require("./compiled.cjs").reportShownScripts(scripts);
  for (const path of Object.keys(require.cache)) {
    if (path.endsWith(".json") && !parsed.has(path)) reportOnce("read", path);
  }
  for (const name of ["sqlite", "wasi"]) {
    if (process.moduleLoadList.includes(`NativeModule ${name}`)) write("native", `node:${name}`);
  }
  if (!hasGaps) end();
}

function startCounting() {
  isShared = false;
  ask?.("Profiler.startPreciseCoverage", { callCount: false, detailed: false });
}

/**
 * V8 has one set of counters, which the program's own coverage tool resets, reads and switches off. This reads them
 * before each reset, takes a copy of what the tool reads, and switches them on again.
 * @param {object} sessions
 */
function shareCounters(sessions) {
  /** @type {WeakSet<object>} The sessions that switch the counters off when they close. */
  const profiling = new WeakSet();
  /** @type {(switchOff: () => unknown) => unknown} */
  const restartAfter = (switchOff) => {
    takeCoverage();
    try {
      return switchOff();
    } finally {
      startCounting();
    }
  };
  wrap(sessions, "post", (proceed, parameters, session) => {
    const [method] = parameters;
    if (method === "Profiler.enable") profiling.add(session);
    else if (method === "Profiler.startPreciseCoverage") {
      takeCoverage();
      isShared = true;
    } else if (method === "Profiler.stopPreciseCoverage") return restartAfter(proceed);
    else if (method === "Profiler.disable" && profiling.delete(session)) return restartAfter(proceed);
    else if (/^Profiler\.(take|get)\w+Coverage$/.test(method)) {
      const answer = typeof parameters.at(-1) === "function" ? parameters.pop() : undefined;
      parameters.push((/** @type {Error | null} */ error, /** @type {{ result: ScriptCoverage[] }} */ coverage) => {
        if (!error) reportCoverage(coverage.result);
        answer?.(error, coverage);
      });
    }
    return proceed();
  });
  wrap(sessions, "disconnect", (proceed, _, session) => profiling.delete(session) ? restartAfter(proceed) : proceed());
}

/** Node hides V8's function for this, unless a flag is set while a context is made. */
function collectGarbage() {
  const { gc } = /** @type {any} */ (globalThis);
  if (gc) return gc();
  const { setFlagsFromString } = require("node:v8");
  setFlagsFromString("--expose-gc");
  require("node:vm").runInNewContext("gc")();
  setFlagsFromString("--no-expose-gc");
}

/**
 * While V8 counts, it keeps every function that ran, and so all the memory of each test file that Jest has finished.
 * A new context means a new test file. If the heap has grown much by then, counting stops for one collection.
 */
function releaseOldContexts() {
  let keptBytes = 0;
  wrap(require("node:vm"), "createContext", (proceed) => {
    const { getHeapStatistics } = require("node:v8");
    const { used_heap_size: usedBytes, heap_size_limit: limitBytes } = getHeapStatistics();
    const growthMax = Math.min(Math.max(keptBytes, HEAP_GROWTH_BYTES_MIN), (limitBytes - keptBytes) / 4);
    if (!isShared && usedBytes - keptBytes > growthMax) {
      takeCoverage();
      ask?.("Profiler.stopPreciseCoverage");
      collectGarbage();
      startCounting();
      keptBytes = getHeapStatistics().used_heap_size;
    }
    return proceed();
  });
}

/** After the program's own exit listeners, which may call more functions. */
function settleAtExit() {
  let isSettled = false;
  const settleOnce = () => {
    if (!isSettled) settle();
    isSettled = true;
  };
  const { emit, reallyExit } = process;
  process.emit = function (/** @type {string} */ event, /** @type {unknown[]} */ ...details) {
    try {
      return emit.call(this, event, ...details);
    } finally {
      if (event === "exit") settleOnce();
    }
  };
  process.reallyExit = function (/** @type {number} */ code) {
    settleOnce();
    return reallyExit.call(this, code);
  };
}

/**
 * The thread that runs tsx's module hooks is never told of the end. It has nothing to add once they are registered,
 * unless the project has hooks of its own there.
 */
function settleWhenRegistered() {
  wrap(require("node:worker_threads").MessagePort.prototype, "postMessage", (proceed, [message]) => {
    const isAboutModule = message?.body?.url !== undefined || message?.body?.format !== undefined;
    if (message?.status && !isAboutModule) {
      begin();
      takeCoverage();
      if (scripts.size === 0) settle();
    }
    return proceed();
  });
}

function watchFunctions() {
  // Node reads the counters itself then, where no hook can take a copy.
  if (process.env.NODE_V8_COVERAGE) return;
  /** @type {any} */
  let session;
  try {
    session = new (require("node:inspector").Session)();
    session.connect();
  } catch {
    // The test runner's parent has no inspector. It runs the tests in children, and what it loads itself counts whole.
    settings.seesFunctions = false;
    if (process.execArgv.includes("--test")) write("end");
    return;
  }
  const post = session.post.bind(session);
  ask = (method, parameters) => {
    let answer;
    post(method, parameters, (/** @type {unknown} */ _error, /** @type {unknown} */ result) => answer = result);
    return answer;
  };
  ask("Profiler.enable");
  startCounting();
  shareCounters(Object.getPrototypeOf(session));
  settleAtExit();
  if (task === "module hooks" && runner === "tsx") settleWhenRegistered();
  if (!runner) return;
  require("./compiled.cjs").watchCompiling(ask);
  releaseOldContexts();
}

module.exports = { settle, watchFunctions };
