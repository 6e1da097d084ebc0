// Secrets that are recognised by the text around them within one argument: a URL, a header, JSON or a line of code.

import { namesSecret } from "./names.ts";
import { isReference } from "./shell_line.ts";

export const MASK = "***";

const NAME = String.raw`(?<![\w.-])(?<name>[\w.-]{1,80})`;
const VALUE = String.raw`(?<value>"[^"]*"|'[^']*'|[^\s"'&;|]+)`;

/** token=x, in a query or a connection string. */
const ASSIGNED_NAME = new RegExp(`${NAME}=(?!=)`, "g");
const VALUE_HERE = new RegExp(VALUE, "y");

/** Each finds a name and the value that ends the match. */
const NAMED_VALUES = [
  // "token": "x", token: 'x' and token = "x"
  new RegExp(String.raw`${NAME}["']?\s?[:=]\s?(?=["'])${VALUE}`, "dg"),
  // "pin_secret": 1234, and {token: x}
  new RegExp(String.raw`(?<=[{,"']\s?)${NAME}["']?:\s?(?<value>[^\s"',}]+)`, "dg"),
  // --token x
  new RegExp(String.raw`(?<!\S)(?=-)${NAME} +(?=(?!-)${VALUE})`, "dg"),
];

/** In each, the first group stays and the rest is the secret. */
const SHAPES = [
  // Over HTTP the user's name is often the token itself.
  /(https?:\/\/)[^\s/?#"']+(?=@)/gi,
  /(:\/\/[^\s:/@]*:)[^\s/]+(?=@)/g,
  /([?&](?:key|code)=)[^\s"'&#]+/gi,
  /(\/webhooks\/\d+\/)[\w-]+/g,
  /(\bbearer )[^\s"']+/gi,
  // Well-known prefixes, for keys whose length or alphabet the exact patterns do not expect.
  /()\b(?:sk-|[sr]k_live_|gh[pousr]_|github_pat_|glpat-|hf_(?=[A-Za-z]{30})|xox[abprs]-|AKIA|AIza|eyJ)[\w.-]{16,}/g,
];

/** Where a secret starts and ends. */
export type Range = readonly [start: number, end: number];

/** The ranges may overlap, and come in any order. */
export function maskRanges(text: string, ranges: Range[]): string {
  let masked = "";
  let copiedTo = 0;
  for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
    if (start >= copiedTo) masked += text.slice(copiedTo, start) + MASK;
    copiedTo = Math.max(copiedTo, end);
  }
  return masked + text.slice(copiedTo);
}

/** A switch or a count, as in `--auth false` or `-pass 1`, is no secret whatever its name. */
export function isSecretValue(name: string, value: string): boolean {
  return namesSecret(name) && !isReference(value) && !/^(\d|true|false|none|null)$/i.test(value);
}

/** A value may hold all later pairs, as in `a=1,b=2`, so it is read only after a secret's name. */
function assignedSecrets(text: string): Range[] {
  const ranges: Range[] = [];
  for (const { 0: assignment, groups, index } of text.matchAll(ASSIGNED_NAME)) {
    if (!namesSecret(groups!.name!)) continue;
    const start = VALUE_HERE.lastIndex = index + assignment.length;
    const value = VALUE_HERE.exec(text)?.[0];
    if (value && isSecretValue(groups!.name!, value)) ranges.push([start, start + value.length]);
  }
  return ranges;
}

export function maskText(text: string): string {
  const maskShape = (match: string, kept: string): string =>
    isReference(match.slice(kept.length)) ? match : kept + MASK;
  const shaped = SHAPES.reduce((rest, shape) => rest.replace(shape, maskShape), text);
  const ranges = NAMED_VALUES.flatMap((pattern) => [...shaped.matchAll(pattern)])
    .filter(({ groups }) => isSecretValue(groups!.name!, groups!.value!))
    .map(({ indices }) => indices!.groups!.value!);
  return maskRanges(shaped, [...assignedSecrets(shaped), ...ranges]);
}
