// The test runners of Node and Deno search for tests in native code, so only their command lines tell what they sought.

import { programName } from "./programs.ts";

/** What Deno takes for tests, beyond the names that most runners do. */
const DENO_TESTS = ["**/__tests__/**", "**/{*_,*.,}test.{jsx,tsx}"];

/** It only searches for test files, which it hands to child processes, and it loads no hook itself. */
export function isNodeTestRunner([program = "", ...args]: string[]): boolean {
  return programName(program) === "node" && args.includes("--test");
}

export function isDenoTestRunner([program = "", subcommand]: string[]): boolean {
  return programName(program) === "deno" && subcommand === "test";
}

export function testsCommentsInDeno(words: string[]): boolean {
  return isDenoTestRunner(words) && words.includes("--doc");
}

/** Globs for the files that this command takes for tests, besides those with the usual names. */
export function testGlobsOf(words: string[]): string[] {
  if (!isNodeTestRunner(words) && !isDenoTestRunner(words)) return [];
  const given = words.filter((word) => /^(?!-).*[*?[{]/.test(word)).map((glob) => `**/${glob.replace(/^\.\//, "")}`);
  return isDenoTestRunner(words) ? [...DENO_TESTS, ...given] : given;
}
