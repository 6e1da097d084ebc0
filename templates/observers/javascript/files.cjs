// Reports the files that the program reads, writes, lists and looks for.
// @ts-check
"use strict";
const fs = require("node:fs");
const { lstatSync, realpathSync, statSync, constants } = fs;
const { isAbsolute, resolve } = require("node:path");
const { fileURLToPath } = require("node:url");
const { root, write } = require("./log.cjs");
const { reportParsed, versionOf } = require("./parsers.cjs");
const { calledFrom, watch, wrap } = require("./wrapping.cjs");

const SOURCE = /\.[cm]?[jt]sx?$/;
const MODULE_LOADER = /node:internal\/modules|node:module/;
/** @type {Set<string>} */
const reported = new Set();

const settings = {
  /** False in a thread that cannot say which functions ran, so that all it loads counts whole. */
  seesFunctions: true,
  /**
   * Under a runner: reports a use of a file that is the runner's own business, and says whether it was.
   * @type {(kind: string, path: string) => boolean}
   */
  explain: () => false,
};

/**
 * The absolute path, or nothing for a descriptor.
 * @param {unknown} target
 * @returns {string}
 */
function locate(target) {
  if (target instanceof URL) target = fileURLToPath(target);
  if (typeof target !== "string" && !ArrayBuffer.isView(target)) return "";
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
  const readsProject = kind === "read" && path.startsWith(root) && !path.includes("node_modules");
  if (readsProject && SOURCE.test(path)) write("version", path, versionOf(path));
  if (!path || reported.has(kind + path) || settings.explain(kind, path)) return;
  if (readsProject && reportParsed(path)) return;
  if (kind === "read" && settings.seesFunctions && SOURCE.test(path) && calledFrom(MODULE_LOADER)) {
    // V8 says nothing of a module that does not compile.
    return reportOnce(path.includes("node_modules") ? "package" : "load", path);
  }
  // Outside the repository, cockpit cannot tell a file that was read from one that was missing.
  if (!path.startsWith(root) && ["read", "look", "list", "walk"].includes(kind)) {
    const found = statSync(path, { throwIfNoEntry: false });
    // Libraries search many places there, so cockpit is told who sought it.
    if (!found) return reportOnce(isOwnCall(path) ? "missing" : "missing-to-library", path);
    if (kind === "look" && isOwnCall(path)) reportOnce("found", path);
    if (!found.isFile() && (kind === "read" || kind === "look")) return;
  }
  if (kind === "list" && calledFrom(/node:internal\/(main\/)?test_runner/)) return;
  // pnpm lists its way up to the nearest `package.json`, which it then reads.
  if (kind === "list" && calledFrom(/findPrefix .*\/pnpm\.[cm]js$/, 2)) return reportOnce("glob-scan", path);
  reportOnce(kind, path);
}

/**
 * @param {string} verb
 * @param {string} path
 */
function reportOnce(verb, path) {
  if (reported.has(verb + path)) return;
  reported.add(verb + path);
  write(verb, path);
}

/**
 * @param {unknown} path
 * @param {{ reads: unknown, writes: unknown, truncates: unknown, appends: unknown }} how
 */
function opened(path, { reads, writes, truncates, appends }) {
  if (reads && !truncates) report("read", path);
  if (!writes) return;
  if (truncates) report("replace", path);
  else report(appends ? "append" : "update", path);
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
 * As the folder before the first wildcard, and a pattern that matches at least the same names below it.
 * @param {string} cwd
 * @param {string} pattern
 */
function reportGlob(cwd, pattern) {
  const parts = pattern.split("/").filter((part, at) => at === 0 || part !== "" && part !== ".");
  const wildcardAt = parts.findIndex((part) => /[*?[{(\\]/.test(part));
  const first = wildcardAt < 0 ? parts.length - 1 : wildcardAt;
  const folder = resolve(cwd, parts.slice(0, first).map((part) => `${part}/`).join(""));
  const rest = parts.slice(first);
  if (rest.includes("..") || /\{[^}]*\//.test(pattern)) return write("blind", "a glob may lead to any folder");
  write("glob", folder, rest.map((part) => /[{(\\]|\[\[:/.test(part) ? "*" : part).join("/"));
  // Node lists these folders where no wrapper sees it. They count where they lie outside, or behind a link.
  write("glob-scan", folder);
  for (let depth = 1; depth < rest.length; depth++) {
    for (const path of fs.globSync(`${rest.slice(0, depth).join("/")}/`, { cwd: folder })) {
      write("glob-scan", resolve(folder, path));
    }
  }
}

/**
 * Loaders and tools resolve every path that they meet, so only the project's own calls count.
 * @param {unknown} target
 */
function reportOwnLook(target) {
  if (isOwnCall(String(target))) report("look", target);
}

/**
 * Whether the project's own code made the present call, about a path that is no package's.
 * @param {string} path
 * @returns {boolean}
 */
function isOwnCall(path) {
  return !path.includes("node_modules") && !calledFrom(/node_modules|node:|ext:/);
}

/**
 * Reports a change to one of the project's files, unless the call is going to fail for lack of that file.
 * @param {string} verb
 * @param {unknown} target
 */
function reportOnFile(verb, target) {
  const path = locate(target);
  if (path.startsWith(root) && statSync(path, { throwIfNoEntry: false })?.isFile()) reportOnce(verb, path);
}

/**
 * @param {unknown} target
 * @param {unknown} link
 */
function reportLink(target, link) {
  const path = locate(link);
  // If something is there, the call is going to fail.
  if (lstatSync(path, { throwIfNoEntry: false })) return report("look", path);
  write("make-link", path, target instanceof URL ? fileURLToPath(target) : String(target));
  // Paths that were reported may lead elsewhere now.
  reported.clear();
}

/**
 * The functions that Node's `fs` and the `Deno` namespace have in common, or nearly.
 * @param {object} owner
 */
function watchFiles(owner) {
  // Node's loader knows a module only by its real path.
  wrap(owner, "realpathSync", (proceed, [path]) => {
    const real = proceed();
    if (real !== path && String(path).startsWith(root)) reportOnce("resolved", String(path));
    return real;
  });
  watch(owner, ["stat", "lstat", "access", "exists", "readlink", "readLink"], (path) => report("look", path));
  watch(owner, ["realpath", "realPath", "statfs", "chdir", "chmod", "utimes", "utime"], reportOwnLook);
  watch(owner, ["chmod"], (path) => reportOnFile("set-mode", path));
  watch(owner, ["utimes", "utime"], (path) => reportOnFile("set-times", path));
  for (const name of ["realpath", "realpathSync"]) watch(Reflect.get(owner, name), ["native"], reportOwnLook);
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
  watch(owner, ["glob"], (patterns, options) => {
    for (const pattern of [patterns].flat()) reportGlob(locate(options?.cwd ?? "."), pattern);
  });
  watch(owner, ["mkdir"], (path) => reportOnce("make-folder", locate(path)));
  watch(owner, ["symlink"], reportLink);
  watch(owner, ["rename"], changed("move"));
  watch(owner, ["copyFile", "cp", "link"], changed("copy"));
  watch(owner, ["unlink", "rm", "remove"], changed("remove"));
}

/** Node searches in native code for a module that is required, and the source may not spell out its name. */
function watchModuleSearches() {
  wrap(require("node:module"), "_resolveFilename", (proceed, [request, parent]) => {
    try {
      return proceed();
    } catch (error) {
      const isPath = typeof request === "string" && (request.startsWith(".") || isAbsolute(request));
      const path = isPath ? resolve(parent?.path ?? ".", request) : "";
      if (path.startsWith(root) && !path.includes("node_modules")) reportOnce("no-js-module", path);
      throw error;
    }
  });
}

module.exports = {
  locate,
  MODULE_LOADER,
  report,
  reportOnce,
  reportOwnLook,
  settings,
  SOURCE,
  watchFiles,
  watchModuleSearches,
};
