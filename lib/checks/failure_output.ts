// What an agent needs of a failed check's output, in a few hundred tokens.

import { stripVTControlCharacters } from "node:util";
import { itemsWithin } from "../base/fit.ts";
import { FAILURE_LINE_BYTES_MAX } from "../base/limits.ts";
import { byteLength, clip } from "../base/text.ts";

/** The lines on which test runners and compilers name what failed. */
const NAMES_FAILURE = [
  /^(FAILED|ERROR) \S/, // pytest
  /^(FAIL|ERROR): /, // unittest
  /^not ok \d(?!.*# TODO)/, // TAP
  /^✖ (?!failing tests|\d+ problem)/, // node --test
  /^FAIL\s+\S/, // vitest, jest, go test
  /^● (?!Console)/, // jest
  /^--- FAIL: /, // go test
  /\S \.\.\. FAILED/, // cargo test, deno test
  /\berror TS\d+:|:\d+: error: /, // tsc, mypy
];

/** Blank lines, rules and carets, stack frames outside the project, and tests that passed. */
const NOISE = [
  /^[\s\-=_⎯.|^~]*$/,
  /^(at |❯ )?.*(\(|^at |^async |^)(node:|ext:)[\w/]+[^ ]*:\d+:\d+\)?( \{)?$/,
  /^(at|❯) .*node_modules\//,
  /^(✔|✓|ok \d|PASS |# Subtest: |duration_ms: |type: '(test|suite)'$)/,
  /^[#ℹ] (suites|cancelled|skipped|todo|duration_ms) /,
];

/** The names of the failing tests, the first failure's own lines where needed, and the end of the output, within `bytesMax`. */
export function failureOutput(output: string, bytesMax: number): string {
  const lines = stripVTControlCharacters(output).split(/\r?\n/)
    .filter((line) => !matchesAny(NOISE, line))
    .map((line) => clip(withoutPadding(line), FAILURE_LINE_BYTES_MAX));
  if (byteLength(lines.join("\n")) <= bytesMax) return lines.join("\n");

  const names = [...new Set(lines.filter((line) => matchesAny(NAMES_FAILURE, line)).map(withoutDuration))];
  const shownNames = itemsWithin(names, bytesMax / 3, String);
  if (shownNames.length < names.length) shownNames.push(`… and ${names.length - shownNames.length} more`);

  // TAP explains a failure where it happens, and a linter names a file above its faults: there the end is not enough.
  const failureAt = names.length === 0 ? 0 : lines.findIndex((line) => /^\s*not ok \d/.test(line));
  const firstFailure = failureAt === -1 ? [] : itemsWithin(lines.slice(failureAt), bytesMax / 2, String);
  const head = [...shownNames.filter((name) => !firstFailure.includes(name)), ...firstFailure, "…"];

  const rest = lines.slice(Math.max(0, failureAt) + firstFailure.length)
    .filter((line) => !shownNames.includes(withoutDuration(line)));
  const tail = itemsWithin(rest.toReversed(), bytesMax - byteLength(head.join("\n")), String).reverse();
  return [...head, ...tail].join("\n");
}

function matchesAny(patterns: RegExp[], line: string): boolean {
  const words = line.trim().slice(0, 2 * FAILURE_LINE_BYTES_MAX);
  return patterns.some((pattern) => pattern.test(words));
}

/** Keeps the indentation, and shortens what only lines up columns or draws a rule. */
function withoutPadding(line: string): string {
  return line.trimEnd().replace(/(?<=\S {2}) +/g, "").replace(/([=_⎯─-])\1{5,}/g, "$1$1$1");
}

/** Some runners name a test twice, with and without its time. */
function withoutDuration(line: string): string {
  return line.trim().replace(/ \([\d.]+ ?m?s\)$/, "");
}
