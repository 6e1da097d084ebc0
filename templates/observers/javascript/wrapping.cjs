// Watches calls of other people's functions, and tells who made them.
// @ts-check
"use strict";

// Watched functions call one another, and only the outermost call is the program's.
let nested = false;
/** @type {Function | undefined} Where the program last entered this hook. The frames above it are of no interest. */
let entry;

/**
 * Replaces `owner[name]` by a function that looks the same. `around` gets a way to call the real one.
 * @param {any} owner
 * @param {string} name
 * @param {(proceed: () => any, parameters: any[], self: any) => unknown} around
 */
function wrap(owner, name, around) {
  if (typeof owner?.[name] !== "function") return;
  /** @type {(real: Function, self: unknown, parameters: unknown[]) => unknown} */
  const apply = (real, self, parameters) => {
    const outer = entry;
    entry = apply;
    try {
      return around(() => Reflect.apply(real, self, parameters), parameters, self);
    } finally {
      entry = outer;
    }
  };
  owner[name] = new Proxy(owner[name], {
    apply,
    construct(real, parameters, target) {
      const proceed = () => Reflect.construct(real, parameters, target);
      return /** @type {object} */ (around(proceed, parameters, undefined));
    },
  });
}

/**
 * As `wrap`, for each name and its `Sync` twin. `observe` gets the arguments before each outermost call.
 * @param {any} owner
 * @param {string[]} names
 * @param {(...parameters: any[]) => unknown} observe
 */
function watch(owner, names, observe) {
  for (const name of names.flatMap((name) => [name, `${name}Sync`])) {
    wrap(owner, name, (proceed, parameters) => {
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
    });
  }
}

/** @typedef {{ name?: string | null, file: string, line?: number, column?: number }} Frame */

/** Frames that only pass a call on. */
const RELAY = /^node:fs$|[\\/]graceful-fs[\\/]/;
/** The most frames that relays and an outer wrapper put between a caller and the entry. */
const RELAY_FRAMES_MAX = 4;

/**
 * The nearest callers outside this hook.
 * @param {number} count
 * @returns {Frame[]}
 */
function callSites(count) {
  const { stackTraceLimit, prepareStackTrace } = /** @type {any} */ (Error);
  /** @type {(error: Error, sites: unknown) => unknown} */
  const keepSites = (_error, sites) => sites;
  Object.assign(Error, { stackTraceLimit: count + RELAY_FRAMES_MAX, prepareStackTrace: keepSites });
  /** @type {{ stack?: any }} */
  const trace = {};
  Error.captureStackTrace(trace, entry);
  const sites = trace.stack;
  Object.assign(Error, { stackTraceLimit, prepareStackTrace });
  // While V8 formats another stack, as when a source map is read for it, it gives this one only as text.
  const frames = Array.isArray(sites) ? sites.map(frameOf) : parsed(sites);
  return frames.filter(({ file }) => !file.startsWith(__dirname) && !RELAY.test(file)).slice(0, count);
}

/**
 * @param {NodeJS.CallSite} site
 * @returns {Frame}
 */
function frameOf(site) {
  const position = { line: site.getLineNumber() ?? undefined, column: site.getColumnNumber() ?? undefined };
  return { name: site.getFunctionName(), file: site.getFileName() ?? "", ...position };
}

/**
 * @param {unknown} stack
 * @returns {Frame[]}
 */
function parsed(stack) {
  const lines = String(stack).matchAll(/^ +at (?:(.*?) \()?(.*?)(?::\d+:\d+)?\)?$/gm);
  return Array.from(lines, ([, name, file = ""]) => ({ name, file }));
}

/**
 * As `callSites`, each as "function file", with forward slashes.
 * @param {number} count
 * @returns {string[]}
 */
function callers(count) {
  return callSites(count).map(({ name, file }) => `${name} ${file.replaceAll("\\", "/")}`);
}

/**
 * Whether one of the nearest `depth` callers matches.
 * @param {RegExp} pattern
 * @returns {boolean}
 */
function calledFrom(pattern, depth = 1) {
  return callers(depth).some((frame) => pattern.test(frame));
}

module.exports = { calledFrom, callers, callSites, watch, wrap };
