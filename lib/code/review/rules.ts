import { DIALECTS } from "../dialects.ts";
import { ancestor, descendants, field, namedChildren, type Syntax, type SyntaxNode } from "../syntax.ts";
import { type Call, callAt, hasWord, isConstantString, isString } from "./calls.ts";
import type { Finding } from "./finding.ts";

export interface ReviewedFile {
  path: string;
  syntax: Syntax;
  setsSeed: boolean;
}

/** A rule that one node breaks or keeps. `call` is the node as a call, if it is one. */
interface Rule extends Pick<Finding, "severity" | "message"> {
  rule: string;
  isBrokenBy(node: SyntaxNode, call: Call | undefined, file: ReviewedFile): boolean;
}

export const RULES: Rule[] = [{
  rule: "test-leak",
  severity: "high",
  message: "Test data flows into training, so a score on it no longer measures unseen data",
  isBrokenBy: leaksTestData,
}, {
  rule: "eval",
  severity: "high",
  message: "Text is run as code; parse it instead",
  isBrokenBy: runsTextAsCode,
}, {
  rule: "shell-string",
  severity: "high",
  message: "A shell command is built from values; pass a list of arguments instead",
  isBrokenBy: buildsShellCommand,
}, {
  rule: "sql-string",
  severity: "high",
  message: "SQL is built from values; pass them as parameters instead",
  isBrokenBy: (node, _call, { syntax }) =>
    isString(node) && SQL.test(syntax.textOf(node)) && isBuiltFromValues(node, syntax),
}, {
  rule: "unseeded",
  severity: "medium",
  message: "Randomness without a seed: the result will not repeat",
  isBrokenBy: (_node, call, file) => call !== undefined && isUnseeded(call, file),
}, {
  rule: "swallowed-error",
  severity: "medium",
  message: "Every error here is dropped in silence, so failures can pass for results",
  isBrokenBy: swallowsErrors,
}];

// Lower-case SQL must have a second keyword, or "select a file from {folder}" would count.
const SQL =
  /^\w*["'`]+\s*(SELECT\s[^]{0,500}?\sFROM\s|INSERT INTO\s|UPDATE\s\S+\sSET\s|DELETE FROM\s|DROP TABLE\s|(select\s[^]{0,500}?\sfrom|delete from|update)\s[^]{0,500}?\swhere\s|select \* from\s|insert into\s[^]{0,500}?\svalues)/;

function runsTextAsCode(_node: SyntaxNode, call: Call | undefined, { syntax }: ReviewedFile): boolean {
  const evaluators = syntax.family === "python" ? /^(eval|exec)$/ : /^(eval|Function)$/;
  return call !== undefined && evaluators.test(call.callee) && !call.positional.every(isConstantString);
}

/** Whether values are put into this string: by interpolation, `format`, `%` or `+`. */
function isBuiltFromValues(string: SyntaxNode, syntax: Syntax): boolean {
  const user = string.parent!;
  // A tagged template passes its values as parameters.
  if (user.type === "call_expression" || user.type === "concatenated_string") return false;
  if (!isConstantString(string)) return true;
  if (user.type === "attribute") return syntax.textOf(field(user, "attribute")) === "format";
  if (!/^[+%]$/.test(field(user, "operator")?.type ?? "")) return false;
  if (!namedChildren(user).every(isConstantString)) return true;
  // As in `"SELECT … " + "WHERE id = " + id`.
  return field(user.parent, "operator")?.type === "+" && !isConstantString(field(user.parent, "right")!);
}

function buildsShellCommand(_node: SyntaxNode, call: Call | undefined, { syntax }: ReviewedFile): boolean {
  const command = call?.positional[0];
  if (!command || isConstantString(command)) return false;
  if (/^(os\.(system|popen)|subprocess\.get(status)?output)$/.test(call.callee)) return true;
  if (call.keywords.get("shell")?.type === "true") return true;
  return /^((cp|child_?[pP]rocess)\.)?exec(Sync)?$/.test(call.callee) && syntax.text.includes("child_process");
}

const TEST = /^(test|holdout|heldout)$/;
const TRAIN = /^(train|training|fit|finetune)$/;
const SCORING = /^(test|tests|holdout|heldout|eval|evaluate|evaluation|val|valid|validate|validation|score)$/;

function leaksTestData(node: SyntaxNode, call: Call | undefined, { path, syntax }: ReviewedFile): boolean {
  const namesIn = (value: SyntaxNode): string[] =>
    [value, ...descendants(value, (inner) => inner.type === "keyword_argument")]
      .filter((inner) => inner.type === "identifier" && inner.field !== "function").map((name) => syntax.textOf(name));
  if (call && /^(fit|fit_transform|partial_fit|train)$/.test(call.name)) {
    return call.positional.slice(0, 2).flatMap(namesIn).some((name) => hasWord(name, TEST));
  }
  if (/^(augmented_)?assignment(_expression)?$|^variable_declarator$/.test(node.type)) {
    const target = syntax.textOf(field(node, "left") ?? field(node, "name"));
    const value = field(node, "right") ?? field(node, "value");
    if (!value || !hasWord(target, TRAIN) || hasWord(target, SCORING)) return false;
    const joins = node.type.startsWith("augmented") || field(value, "operator")?.type === "+" ||
      /^(concat|concatenate|vstack|cat)$/.test(callAt(value, syntax)?.name ?? "");
    return joins && namesIn(value).some((name) => hasWord(name, TEST));
  }
  if (call && /^(extend|append|push)$/.test(call.name) && hasWord(call.callee, TRAIN)) {
    return call.positional.flatMap(namesIn).some((name) => hasWord(name, TEST));
  }
  return isString(node) && namesTestFile(node, path, syntax);
}

/** A test set named in training code, unless it is plainly kept apart for scoring. */
function namesTestFile(string: SyntaxNode, path: string, syntax: Syntax): boolean {
  const text = syntax.textOf(string);
  if (!/^\S+\.(csv|tsv|jsonl?|parquet|np[yz]|txt|pkl)["'`]$/.test(text) || !hasWord(text, TEST)) return false;
  const assignment = ancestor(string, ({ type }) => /^(augmented_)?assignment|^variable_declarator$/.test(type));
  const owner = ancestor(string, (node) => DIALECTS[syntax.family].functionAt(node, syntax) !== undefined);
  const names = [field(assignment, "left") ?? field(assignment, "name"), field(owner, "name")].map((name) =>
    syntax.textOf(name)
  );
  const nearest = [...names, path].find((name) => hasWord(name, TRAIN) || hasWord(name, SCORING));
  return nearest !== undefined && !hasWord(nearest, SCORING);
}

export function setsSeed(syntax: Syntax): boolean {
  return /\b(seed|manual_seed|set_seed|seed_everything|set_random_seed|seedrandom)\(\s*[^\s)]/.test(syntax.text);
}

function isUnseeded({ callee, name, positional, keywords }: Call, file: ReviewedFile): boolean {
  if (/^(Random|default_rng|RandomState)$/.test(name)) return positional.length + keywords.size === 0;
  if (file.setsSeed) return false;
  if (name === "train_test_split") return !keywords.has("random_state") && keywords.get("shuffle")?.type !== "false";
  return /^((np\.|numpy\.)?random\.(?!seed|[gs]et_?state)[a-z_]+|torch\.rand\w*|Math\.random)$/.test(callee);
}

function swallowsErrors(node: SyntaxNode, call: Call | undefined, { syntax }: ReviewedFile): boolean {
  if (node.type === "except_clause") {
    const parts = namedChildren(node);
    const catchesAll = parts.length === 1 || /^(Base)?Exception\b/.test(syntax.textOf(parts[0]));
    const isIdle = (statement: SyntaxNode): boolean => /^(pass|continue|\.\.\.)$/.test(syntax.textOf(statement));
    return catchesAll && namedChildren(parts.at(-1)).every(isIdle);
  }
  const callback = call?.name === "catch" ? call.positional[0] : undefined;
  const handler = node.type === "catch_clause" ? node : callback;
  // A comment inside the braces shows that ignoring the error is intended.
  return /^\{\s*\}$/.test(syntax.textOf(field(handler, "body")));
}
