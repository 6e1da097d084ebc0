// Strings, numbers and names.

import type { Syntax, SyntaxNode } from "../../syntax.ts";
import { pythonNames } from "../names.ts";
import type { Rules } from "./rule.ts";

const STRING_START = /^([bft]?r?|r[bft]|u)["']/i;
/** As in the Windows path "C:\Users". */
const BROKEN_IN_TEXT = /\\(x(?![\da-fA-F]{2})|u(?![\da-fA-F]{4})|U(?![\da-fA-F]{8})|N(?!\{))/;
const BROKEN_IN_BYTES = /\\x(?![\da-fA-F]{2})|\P{ASCII}/u;
/** A leading zero, Python 2's `L`, or an underscore that is not between digits. */
const BROKEN_INTEGER = /^0[0_]*[1-9][\d_]*$|[l_]$|_j/i;

export const LITERAL_RULES: Rules = {
  string: (string, syntax) => !STRING_START.test(startOf(string, syntax)) || hasBrokenEscape(string, syntax),
  concatenated_string: ({ children }, syntax) => new Set(children.map((string) => isBytes(string, syntax))).size > 1,
  type_conversion: (conversion, syntax) => !/^![rsa]$/.test(syntax.textOf(conversion)),
  integer: (number, syntax) => BROKEN_INTEGER.test(syntax.textOf(number)),
  float: (number, syntax) => /_(?!\d)/.test(syntax.textOf(number)),
  identifier: isReserved,
};

/** The prefix and the opening quotes. */
export function startOf(string: SyntaxNode, syntax: Syntax): string {
  return syntax.textOf(string.children[0]);
}

export function isBytes(string: SyntaxNode, syntax: Syntax): boolean {
  return /b/i.test(startOf(string, syntax));
}

function hasBrokenEscape(string: SyntaxNode, syntax: Syntax): boolean {
  return hasEscape(string, syntax, isBytes(string, syntax) ? BROKEN_IN_BYTES : BROKEN_IN_TEXT);
}

/** Whether a string that is not raw has an escape that matches. */
export function hasEscape(string: SyntaxNode, syntax: Syntax, escape: RegExp): boolean {
  if (/r/i.test(startOf(string, syntax))) return false;
  const contents = string.children.filter(({ type }) => type === "string_content");
  return contents.some((content) => escape.test(syntax.textOf(content).replaceAll("\\\\", "/")));
}

/** The grammar takes a keyword for a name wherever the keyword itself cannot stand, as in `options.class`. */
const KEYWORDS = new Set(
  `False None True and as assert async await break class continue def del elif else except finally for from global if
  import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/),
);

function isReserved(identifier: SyntaxNode, syntax: Syntax): boolean {
  const name = syntax.textOf(identifier);
  return KEYWORDS.has(name) || (name === "__debug__" && pythonNames.roleOf(identifier) !== "uses");
}
