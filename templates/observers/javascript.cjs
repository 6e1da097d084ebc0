// Tells `cockpit run` which of the project's functions and files this Node or Deno process uses.
// Both load it through NODE_OPTIONS, once in each thread.
// @ts-check
"use strict";
/** @type {any} It is used for members that Node does not document. */
const process = require("node:process");
const fs = require("node:fs");
const { dirname, resolve, sep } = require("node:path");
const { fileURLToPath } = require("node:url");

const deno = globalThis.Deno;
const SOURCE = /\.[cm]?[jt]sx?$/;
const { openSync, writeSync, closeSync, realpathSync, statSync, constants } = fs;
/** @type {Set<string>} */
const reported = new Set();
let log = "";
let root = "";
let seesFunctions = true;
// The functions below call one another, and only the outermost call is the program's.
let nested = false;

/** @param {unknown[]} fields */
function write(...fields) {
  const record = [process.pid, ...fields].map((field) => String(field).replaceAll("\x1e", "")).join("\0") + "\x1e";
  const wasNested = nested;
  nested = true;
  try {
    const descriptor = openSync(log, constants.O_WRONLY | constants.O_APPEND);
    writeSync(descriptor, record);
    closeSync(descriptor);
  } catch { /* The run is over, and this process outlived it. */ }
  nested = wasNested;
}

/**
 * The absolute path, or nothing for a descriptor.
 * @param {unknown} target
 * @returns {string}
 */
function locate(target) {
  if (target instanceof URL) target = fileURLToPath(target);
  if (typeof target !== "string" && !(target instanceof Uint8Array)) return "";
  const path = resolve(String(target));
  if (path.startsWith(root) || path.includes("node_modules")) return path;
  try {
    // A link outside may lead into the repository. Any other is kept as it was spelt, since it may be pointed elsewhere.
    const real = realpathSync.native(path);
    return real.startsWith(root) ? real : path;
  } catch {
    return path;
  }
}

/**
 * @param {string} kind
 * @param {unknown} target
 * @returns {void}
 */
function report(kind, target) {
  const path = locate(target);
  if (!path || reported.has(kind + path)) return;
  // Outside the repository, cockpit cannot tell a file that was read from one that was missing.
  if (["read", "look"].includes(kind) && !path.startsWith(root)) {
    const found = statSync(path, { throwIfNoEntry: false });
    // Libraries search many places there. Only what the project's own code seeks counts.
    if (!found && !calledFrom(/node_modules|node:|ext:/)) write("missing", path);
    if (!found?.isFile()) return;
  }
  if (kind === "read" && seesFunctions && SOURCE.test(path) && calledFrom(/node:internal\/modules|node:module/)) {
    // V8 says nothing of a module that does not compile.
    return path.includes("node_modules") ? reportPackage(path) : report("load", path);
  }
  if (kind === "list" && calledFrom(/node:internal\/(main\/)?test_runner/)) return;
  reported.add(kind + path);
  write(kind, path);
}

/**
 * Once for each folder of a package that code was loaded from.
 * @param {string} file
 */
function reportPackage(file) {
  const folder = dirname(file) + sep;
  if (reported.has(folder)) return;
  reported.add(folder);
  write("package", folder);
}

/**
 * @param {RegExp} pattern
 * @returns {boolean}
 */
function calledFrom(pattern) {
  const { stackTraceLimit, prepareStackTrace } = Error;
  Object.assign(Error, { stackTraceLimit: 10, prepareStackTrace: undefined });
  const frames = (new Error().stack ?? "").split("\n").slice(1);
  Object.assign(Error, { stackTraceLimit, prepareStackTrace });
  return pattern.test(frames.find((frame) => !frame.includes(__filename) && !frame.includes("node:fs:")) ?? "");
}

/**
 * Calls `observe` with the arguments before each call of `owner[name]` and of its `Sync` twin.
 * @param {any} owner
 * @param {string[]} names
 * @param {(...parameters: any[]) => unknown} observe
 */
function watch(owner, names, observe) {
  for (const name of names.flatMap((name) => [name, `${name}Sync`])) {
    if (typeof owner[name] !== "function") continue;
    /** @type {(proceed: () => unknown, parameters: unknown[]) => unknown} */
    const around = (proceed, parameters) => {
      if (nested) return proceed();
      nested = true;
      try {
        try {
          observe(...parameters);
        } catch { /* The real function says what is wrong with the arguments. */ }
        return proceed();
      } finally {
        nested = false;
      }
    };
    owner[name] = new Proxy(owner[name], {
      apply: (real, self, parameters) => around(() => Reflect.apply(real, self, parameters), parameters),
    });
  }
}

/**
 * @param {unknown} path
 * @param {{ reads: unknown, writes: unknown, truncates: unknown, appends: unknown }} how
 */
function opened(path, { reads, writes, truncates, appends }) {
  if (reads && !truncates) report("read", path);
  if (writes) report(truncates ? "replace" : appends ? "append" : "update", path);
}

/**
 * @param {unknown} path
 * @param {string | number} flags
 */
function openedWith(path, flags) {
  /** @type {(letters: RegExp, bits: number) => unknown} */
  const has = (letters, bits) => typeof flags === "number" ? flags & bits : letters.test(flags);
  opened(path, {
    reads: typeof flags === "number" ? !(flags & constants.O_WRONLY) : /[r+]/.test(flags),
    writes: has(/[wa+]/, constants.O_WRONLY | constants.O_RDWR),
    truncates: has(/[wx]/, constants.O_TRUNC | constants.O_EXCL),
    appends: has(/a/, constants.O_APPEND),
  });
}

/**
 * @param {string} kind
 * @returns {(...targets: unknown[]) => void}
 */
function changed(kind) {
  return (...targets) => {
    write(kind, ...targets.slice(0, kind === "remove" ? 1 : 2).map(locate));
    reported.clear();
  };
}

/**
 * The functions that Node's `fs` and the `Deno` namespace have in common, or nearly.
 * @param {object} owner
 */
function watchFiles(owner) {
  watch(owner, ["stat", "lstat", "access", "exists", "readlink", "readLink"], (path) => report("look", path));
  watch(owner, ["readFile", "readTextFile", "openAsBlob"], (path) => report("read", path));
  watch(owner, ["appendFile"], (path) => report("append", path));
  watch(owner, ["writeFile", "writeTextFile", "create"], (path, _data, options) => {
    openedWith(path, options?.flag ?? (options?.append ? "a" : "w"));
  });
  watch(owner, ["open"], (path, how) => {
    if (typeof how !== "object" || !how) return openedWith(path, typeof how === "function" ? "r" : how ?? "r");
    const truncates = how.truncate || how.createNew;
    opened(path, { reads: how.read, writes: how.write || how.append, truncates, appends: how.append });
  });
  watch(owner, ["createReadStream"], (path) => report("read", path));
  watch(owner, ["createWriteStream"], (path, options) => openedWith(path, options?.flags ?? "w"));
  watch(owner, ["truncate"], (path) => report("update", path));
  watch(
    owner,
    ["readdir", "readDir", "opendir"],
    (path, options) => report(options?.recursive ? "walk" : "list", path),
  );
  watch(owner, ["glob"], () => write("native", "fs.glob"));
  watch(owner, ["symlink"], (_target, path) => report("replace", path));
  watch(owner, ["rename"], changed("move"));
  watch(owner, ["copyFile", "cp", "link"], changed("copy"));
  watch(owner, ["unlink", "rm", "remove"], changed("remove"));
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
  /** @type {(env?: Record<string, string>) => boolean} */
  const keepsHook = (env) => !env || String(env.NODE_OPTIONS).includes("javascript.cjs");
  watch(children.ChildProcess.prototype, ["spawn"], ({ args, cwd, envPairs }) => {
    launched(args, cwd, !envPairs || /^NODE_OPTIONS=.*javascript\.cjs/m.test(envPairs.join("\n")));
  });
  watch(children, ["spawnSync", "execFileSync", "execSync"], function (file, ...rest) {
    const words = [file, ...rest.find(Array.isArray) ?? []];
    const options = rest.find((value) => value && !Array.isArray(value)) ?? {};
    const viaShell = options.shell || (words.length === 1 && /\s/.test(file));
    launched(viaShell ? ["sh", "-c", words.join(" ")] : words, options.cwd, keepsHook(options.env));
  });
}

function watchNativeCode() {
  watch(process, ["dlopen"], (_module, path) => {
    report("read", path);
    write("native", path.split(sep).pop());
  });
}

function watchDeno() {
  watchFiles(deno);
  watch(deno, ["dlopen"], () => write("native", "Deno.dlopen"));
  deno.Command = class Command extends deno.Command {
    /**
     * @param {string | URL} program
     * @param {Deno.CommandOptions} options
     */
    constructor(program, options = {}) {
      super(program, options);
      launched([program, ...options.args ?? []], options.cwd, !options.clearEnv);
    }
  };
  // Deno itself writes which functions ran, into DENO_COVERAGE_DIR.
  globalThis.addEventListener("unload", () => write("end"));
}

/** V8 notes each function's first call at no cost. A thread that is killed never says "end", so it is not trusted. */
function watchFunctions() {
  // V8 has one set of counters, and the program's own coverage tool has the better right to it.
  if (process.env.NODE_V8_COVERAGE) return;
  /** @type {import("node:inspector").Session} */
  let session;
  try {
    session = new (require("node:inspector").Session)();
    session.connect();
  } catch {
    // The test runner's parent has no inspector. It runs the tests in children, and what it loads itself counts whole.
    seesFunctions = false;
    if (process.execArgv.includes("--test")) write("end");
    return;
  }
  session.post("Profiler.enable");
  session.post("Profiler.startPreciseCoverage", { callCount: false, detailed: false });
  let disturbed = false;
  session.post = session.post.bind(session);
  watch(Object.getPrototypeOf(session), ["post"], (method) => disturbed ||= method.includes("Coverage"));
  /** @type {(error: Error | null, coverage: { result: { url: string }[] }) => void} */
  const finish = (error, coverage) => {
    if (error || disturbed) return;
    for (const script of coverage.result) {
      if (script.url.includes("node_modules")) {
        reportPackage(script.url.startsWith("file:") ? fileURLToPath(script.url) : script.url);
      } else if (!script.url.startsWith("node:")) write("script", JSON.stringify(script));
    }
    for (const path of Object.keys(require.cache)) if (path.endsWith(".json")) report("read", path);
    if (process.moduleLoadList.includes("NativeModule sqlite")) write("native", "node:sqlite");
    write("end");
  };
  // After the program's own exit listeners, which may call more functions.
  let finished = false;
  const finishOnce = () => {
    if (!finished) session.post("Profiler.takePreciseCoverage", finish);
    finished = true;
  };
  const { emit, reallyExit } = process;
  process.emit = function (/** @type {string} */ event, /** @type {unknown[]} */ ...details) {
    try {
      return emit.call(this, event, ...details);
    } finally {
      if (event === "exit") finishOnce();
    }
  };
  process.reallyExit = function (/** @type {number} */ code) {
    finishOnce();
    return reallyExit.call(this, code);
  };
}

function start() {
  // Where the program runs with fewer permissions, asking for more would stop it.
  /** @type {(name: any) => boolean} */
  const granted = (name) => deno.permissions.querySync({ name }).state === "granted";
  if (deno ? !["read", "write", "env"].every(granted) : process.permission) return;
  log = process.env.COCKPIT_RUN_LOG;
  if (!log) return;
  root = process.env.COCKPIT_RUN_ROOT + sep;
  if (deno) watchDeno();
  else watchFunctions();
  watchFiles(fs);
  watchFiles(fs.promises);
  watch(process, ["loadEnvFile"], (path) => report("read", path ?? ".env"));
  watchChildren();
  watchNativeCode();
  require("node:module").syncBuiltinESMExports();
  const isMain = require("node:worker_threads").isMainThread;
  const version = deno ? deno.version.deno : process.versions.node;
  write(isMain ? "start" : "thread", deno ? "deno" : "node", version, process.execPath, process.argv[1] ?? "");
  // Deno would need one more permission to name the machine.
  if (!deno) write("installed", "node", `${require("node:os").hostname()} ${process.execPath}`, version);
}

start();
