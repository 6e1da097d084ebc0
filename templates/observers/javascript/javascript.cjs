// Tells `cockpit run` which of the project's functions and files this Node or Deno process uses.
// Both load it through NODE_OPTIONS, once in each thread.
// @ts-check
"use strict";
/** @type {any} It is used for members that Node does not document. */
const process = require("node:process");

const deno = globalThis.Deno;

/** Where the program runs with fewer permissions, asking for more would stop it. */
function isPermitted() {
  /** @type {(name: any) => boolean} */
  const granted = (name) => deno.permissions.querySync({ name }).state === "granted";
  return deno ? ["read", "write", "env"].every(granted) : !process.permission;
}

function start() {
  const { write } = require("./log.cjs");
  const { watch } = require("./wrapping.cjs");
  const { runner, task } = require("./role.cjs");
  const { report, reportOwnLook, watchFiles, watchModuleSearches } = require("./files.cjs");
  const { watchChildren, watchNativeCode, watchWorkers } = require("./launches.cjs");
  const fs = require("node:fs");
  watchFiles(fs);
  watchFiles(fs.promises);
  watch(process, ["loadEnvFile"], (path) => report("read", path ?? ".env"));
  watch(process, ["chdir"], reportOwnLook);
  watch(require("node:module"), ["findPackageJSON"], () => write("native", "findPackageJSON"));
  watchChildren();
  watchNativeCode();
  watchWorkers();
  watchModuleSearches();
  if (deno) require("./deno.cjs").watchDeno();
  else if (task !== "helper") require("./functions.cjs").watchFunctions();
  if (runner) require("./runners.cjs").watchRunner();
  require("node:module").syncBuiltinESMExports();
  // A pool's worker may be stopped before it is given any work, so it reports in with its first task.
  if (task === "helper" || task === "pool worker") return;
  require("./threads.cjs").begin();
  // Deno would need one more permission to name the machine.
  if (!deno) write("installed", "node", `${require("node:os").hostname()} ${process.execPath}`, process.versions.node);
}

if (isPermitted() && process.env.COCKPIT_RUN_LOG) start();
