// The grammar accepts more than Python does, and one mistake stops a whole file from compiling even if its function
// never runs. The only library that finds such mistakes, ruff, takes 0.3 s and 180 MB to start, so the rules are here.

import type { Syntax } from "../../syntax.ts";
import { EXPRESSION_RULES } from "./expressions.ts";
import { LINE_RULES } from "./lines.ts";
import { LITERAL_RULES } from "./literals.ts";
import { PATTERN_RULES } from "./patterns.ts";
import { SCOPE_RULES } from "./scopes.ts";
import { SIGNATURE_RULES } from "./signatures.ts";
import { STATEMENT_RULES } from "./statements.ts";

const RULES_BY_TYPE = Map.groupBy(
  [EXPRESSION_RULES, LINE_RULES, LITERAL_RULES, PATTERN_RULES, SCOPE_RULES, SIGNATURE_RULES, STATEMENT_RULES]
    .flatMap((rules) => Object.entries(rules)),
  ([type]) => type,
);

/** Whether the newest Python compiles the file. */
export function compiles(syntax: Syntax): boolean {
  return !syntax.nodes.some((node) => RULES_BY_TYPE.get(node.type)?.some(([, isWrong]) => isWrong(node, syntax)));
}
