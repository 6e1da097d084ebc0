// Text for people: it has no effect on a run unless the run prints or reads it.

import { bindingsOf } from "../bindings.ts";
import { field, namedChildren, type Syntax, type SyntaxNode } from "../syntax.ts";
import { isPlainLibrary } from "../usage/conventions.ts";
import { decoratorHead, decoratorsOf } from "./decorators.ts";
import { docstringOwner, isInertDocstring } from "./docstrings.ts";
import { OPEN_BASES, PLAIN_BASES, WRAPPING_DECORATORS } from "./known_names.ts";
import { pythonNames } from "./names.ts";

/** For each function of argparse and optparse, its arguments that only the help shows. */
const PARSER_HELP: Record<string, string[]> = {
  ArgumentParser: ["description", "epilog"],
  OptionParser: ["description", "epilog"],
  add_argument: ["help"],
  add_option: ["help"],
  add_argument_group: ["description"],
  add_subparsers: ["help", "description"],
  add_parser: ["help", "description", "epilog"],
};
const TAKES_HELP = /^(click\.(option|command|group)|typer\.(Option|Argument|Typer))$/;
/** argparse fills in these, and refuses help with any other `%`. */
const PLACEHOLDERS = /%%|%\((default|prog|choices)\)s/g;

/** Frameworks turn docstrings into prompts, schemas and grammars, so one under an unknown decorator or base is code. */
export function isProseDocstring(statement: SyntaxNode, syntax: Syntax): boolean {
  const owner = docstringOwner(statement, syntax);
  return owner !== undefined && (isInertDocstring(statement, syntax) || ignoresDocstring(owner, syntax));
}

function ignoresDocstring(definition: SyntaxNode, syntax: Syntax): boolean {
  const bindings = bindingsOf(syntax, pythonNames);
  const makesCommands = bindings.imports("click") || bindings.imports("typer");
  const isFromKnownLibrary = (node: SyntaxNode | undefined): boolean =>
    isPlainLibrary(bindings.referenceOf(node)?.module ?? "");
  const isHarmlessDecorator = (decorator: SyntaxNode): boolean => {
    const head = decoratorHead(decorator);
    const name = bindings.fullNameOf(head);
    const showsHelp = makesCommands && /^click\.|\.(command|group|callback)$/.test(name);
    return showsHelp || WRAPPING_DECORATORS.has(name) || isFromKnownLibrary(head);
  };
  const isHarmlessBase = (base: SyntaxNode): boolean => {
    const name = bindings.fullNameOf(base);
    if (PLAIN_BASES.has(name) || OPEN_BASES.has(name) || isFromKnownLibrary(base)) return true;
    const local = syntax.root.children.findLast((node) =>
      node.type === "class_definition" && node.end <= definition.start && syntax.textOf(field(node, "name")) === name
    );
    return local !== undefined && !syntax.textOf(local).includes("__init_subclass__") &&
      ignoresDocstring(local, syntax);
  };
  return decoratorsOf(definition).every(isHarmlessDecorator) &&
    namedChildren(field(definition, "superclasses")).every(isHarmlessBase);
}

/** Whether this is an argument such as `help="…"` of a library for command lines. */
export function isHelpText(node: SyntaxNode, syntax: Syntax): boolean {
  if (node.type !== "keyword_argument" || !isFixedText(field(node, "value")!, syntax)) return false;
  const bindings = bindingsOf(syntax, pythonNames);
  const keyword = syntax.textOf(field(node, "name"));
  const callee = field(node.parent!.parent, "function");
  if (TAKES_HELP.test(bindings.fullNameOf(callee))) return keyword === "help";
  const method = syntax.textOf(field(callee, "attribute") ?? callee);
  const hasParser = bindings.imports("argparse") || bindings.imports("optparse");
  return hasParser && Object.hasOwn(PARSER_HELP, method) && PARSER_HELP[method]!.includes(keyword);
}

function isFixedText(value: SyntaxNode, syntax: Syntax): boolean {
  if (value.type === "concatenated_string" || value.type === "parenthesized_expression") {
    return namedChildren(value).every((part) => isFixedText(part, syntax));
  }
  const text = syntax.textOf(value);
  if (value.type !== "string") return text === "__doc__";
  return /^[ru]?['"]/i.test(text) && !text.replace(PLACEHOLDERS, "").includes("%");
}
