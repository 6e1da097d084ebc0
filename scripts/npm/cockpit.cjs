#!/usr/bin/env node
// The npm package's command. It starts the bundle under the Deno of the `deno` package.
//
// The package has no install script: npm 12 and pnpm do not run them, and earlier npm cannot install a git URL globally
// if it has one. So what is left to do after an install is done here, at the first start.
"use strict";

const { spawn } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const process = require("node:process");
const { isatty } = require("node:tty");

const PACKAGE = path.resolve(__dirname, "../..");
const BUILT = path.join(PACKAGE, "dist/npm");
const IS_WINDOWS = process.platform === "win32";

/** @typedef {{ program: string, args: string[], env: NodeJS.ProcessEnv }} Command */

/** @type {(runtime: string) => Command} */
function posixCommand(runtime) {
  const { replaceLink, shellLauncher } = require("./shell_launcher.cjs");
  const invokedAs = process.argv[1];
  replaceLink(invokedAs, runtime, BUILT);
  return { program: "/bin/sh", args: ["-c", shellLauncher(runtime, BUILT), invokedAs], env: process.env };
}

/**
 * What start.sh does on other systems.
 * @type {(runtime: string) => Command}
 */
function windowsCommand(runtime) {
  const launch = JSON.parse(fs.readFileSync(path.join(BUILT, "windows.json"), "utf8"));
  // Not a copy: on Windows only process.env itself ignores the case of names.
  const env = process.env;
  for (const name of launch.hidden) {
    if (env[name] !== undefined) env[`COCKPIT_HIDDEN_${name}`] = env[name];
    delete env[name];
  }
  Object.assign(env, launch.settings, {
    DENO_DIR: path.join(env.LOCALAPPDATA || path.join(os.homedir(), "AppData/Local"), "cockpit/npm"),
    COCKPIT_HIDDEN: launch.hidden.join(" "),
    COCKPIT_EXECUTABLE: process.execPath,
    COCKPIT_EXECUTABLE_SCRIPT: __filename,
  });
  return { program: runtime, args: [...launch.denoArguments, path.join(BUILT, "bundle", launch.entryChunk)], env };
}

/**
 * Node cannot become another program, so it stays, passes signals on, and ends as the program does.
 * @type {(command: Command) => void}
 */
function run({ program, args, env }) {
  const hasTerminal = [0, 1, 2].some(isatty);
  const child = spawn(program, [...args, ...process.argv.slice(2)], {
    env,
    stdio: "inherit",
    windowsHide: !hasTerminal,
  });
  const fromKeys = IS_WINDOWS ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGQUIT"];
  const others = IS_WINDOWS ? [] : ["SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2"];
  for (const signal of [...fromKeys, ...others]) {
    // A terminal has already sent its keys to both of us.
    const hasHeard = fromKeys.includes(signal) && (hasTerminal || IS_WINDOWS);
    process.on(signal, () => {
      if (!hasHeard) child.kill(signal);
    });
  }
  child.on("error", fail);
  child.on("exit", (code, signal) => process.exit(code ?? 128 + os.constants.signals[signal]));
}

/** @type {(error: Error) => never} */
function fail(error) {
  fs.writeSync(2, `cockpit: ${error.message}\n`);
  process.exit(1);
}

/** @type {() => string} */
function findRuntime() {
  try {
    return require("deno/install_api.cjs").runInstall();
  } catch (error) {
    const cause = error.message.split("\n")[0];
    throw new Error(`npm installed no Deno for this system: ${cause}\nInstall again, without --omit=optional.`);
  }
}

try {
  const runtime = findRuntime();
  if (!fs.existsSync(BUILT)) require("./first_build.cjs").build(runtime, PACKAGE, BUILT);
  run(IS_WINDOWS ? windowsCommand(runtime) : posixCommand(runtime));
} catch (error) {
  fail(error);
}
