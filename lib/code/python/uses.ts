import { bindingsOf } from "../bindings.ts";
import { ancestor, descendants, field, namedChildren, type Syntax, type SyntaxNode } from "../syntax.ts";
import type { UsesBuilder } from "../usage/rules.ts";
import { LOADS_BY_NAME, RENDERS_TEMPLATES } from "./known_names.ts";
import { pythonNames } from "./names.ts";

const READS_PROSE = /^(getdoc|fire|ply|_actions)$/;
const REACHES_MODULES = /^(import_module|__import__|getmodule|__globals__|f_globals|run_path|run_module|exec_module)$/;
const LISTS_METHODS = /^(getmembers|getmembers_static|attrgetter|methodcaller|__getattribute__)$/;
/** Objects whose `vars` are their own settings, and never a class's methods. */
const SETTINGS = /^(self|args|opts?|options|cfg|config|h?params|flags)$|parse_args\(\)$/i;
/** A parsed command line, which unlike a project's own settings has no methods or properties to find. */
const ARGUMENTS = /^(args|opts?|flags)$|parse_args\(\)$/i;
const VALUE_LISTS = new Set(["argument_list", "list", "tuple", "set", "keyword_argument", "pair"]);
/** These call or compare what they are given, and never read its docstring. */
const IGNORES_DOCSTRINGS = /(^|\.)(isinstance|issubclass|super|map|filter|sorted|sort|min|max|raises|assertRaises\w*)$/;

/** Adds what one node of a Python file refers to. */
export function notePythonUses(node: SyntaxNode, syntax: Syntax, uses: UsesBuilder): void {
  if (node.type === "identifier") noteName(node, syntax, uses);
  else if (node.type === "call") noteCall(node, syntax, uses);
  else if (node.type === "attribute") noteAttribute(node, syntax, uses);
  else if (node.type === "string_content") {
    uses.addString(syntax.textOf(node));
    if (syntax.textOf(node) === "__doc__") uses.reflects.add("prose");
  }
}

function noteName(identifier: SyntaxNode, syntax: Syntax, uses: UsesBuilder): void {
  const name = syntax.textOf(identifier);
  uses.names.add(name);
  if (READS_PROSE.test(name)) uses.reflects.add("prose");
  if (REACHES_MODULES.test(name)) uses.reflects.add("modules");
  if (LISTS_METHODS.test(name)) uses.reflects.add("methods");
  if (name === "__all__" && identifier.field !== "left") uses.reflects.add("modules");
  if (name === "__doc__") noteDocstringUse(identifier, syntax, uses);

  const value = identifier.field === "attribute" ? identifier.parent! : identifier;
  const isPassed = isPassedOn(value, syntax);
  if (isPassed || isTypeInSchema(value)) uses.passed.add(name);
  // A bare name may come from any `from module import *`.
  const { starred } = bindingsOf(syntax, pythonNames);
  if (isPassed && value === identifier && starred.length > 0 && !isLocal(identifier, syntax)) {
    for (const module of starred) uses.addValue({ module, members: [name] });
  }
  noteImportedChain(identifier, syntax, uses);
}

function isInImport(identifier: SyntaxNode): boolean {
  return /^(dotted_name|aliased_import)$/.test(identifier.parent!.type);
}

function noteDocstringUse(identifier: SyntaxNode, syntax: Syntax, uses: UsesBuilder): void {
  const parent = identifier.parent!;
  if (isInImport(identifier)) uses.reflects.add("prose");
  // On its own it is the module's docstring.
  else if (identifier.field !== "attribute") uses.passed.add("__doc__");
  else if (copiesDocstring(parent, syntax)) uses.passed.add(syntax.textOf(field(parent, "object")));
  else uses.reflects.add("prose");
}

/** Notes what a chain such as `torch.load` refers to, if it starts at this identifier and that was imported. */
function noteImportedChain(identifier: SyntaxNode, syntax: Syntax, uses: UsesBuilder): void {
  if (isInImport(identifier) || pythonNames.roleOf(identifier) !== "uses") return;
  const bindings = bindingsOf(syntax, pythonNames);
  const chain = bindings.importedChainAt(identifier);
  if (!chain || isLocal(identifier, syntax)) return;
  const fullName = bindings.fullNameOf(chain);
  uses.loadsByName ||= LOADS_BY_NAME.test(fullName);
  if (RENDERS_TEMPLATES.test(fullName)) uses.reflects.add("methods");
  if (/^(sys\.modules\b|unittest\.main$)/.test(fullName)) uses.reflects.add("modules");
  const { module, members } = bindings.referenceOf(chain)!;
  const dictionary = members.indexOf("__dict__");
  if (dictionary >= 0) uses.addValue({ module, members: members.slice(0, dictionary) });
  else if (chain.field !== "function") uses.addValue({ module, members });
}

/** Whether this is a side of `a.__doc__ = b.__doc__`, which has no effect until something reads the copy. */
function copiesDocstring(attribute: SyntaxNode, syntax: Syntax): boolean {
  return /^\w+\.__doc__\s*=\s*\w+\.__doc__$/.test(syntax.textOf(attribute.parent));
}

/** Whether a function around this name has a variable of its own by that name, as `data` often is beside `import data`. */
function isLocal(identifier: SyntaxNode, syntax: Syntax): boolean {
  const body = ancestor(identifier, (node) => node.field === "body" && node.parent!.type === "function_definition");
  if (!body) return false;
  return localsOf.getOrInsertComputed(body, () => findLocals(body, syntax)).has(syntax.textOf(identifier));
}

const localsOf = new WeakMap<SyntaxNode, Set<string>>();

function findLocals(body: SyntaxNode, syntax: Syntax): Set<string> {
  const hasOwnScope = ({ type }: SyntaxNode): boolean =>
    /_definition$|_comprehension$|^(lambda|generator_expression)$/.test(type);
  const nodes = [...descendants(field(body.parent, "parameters")!), ...descendants(body, hasOwnScope)];
  const bound = nodes.filter((node) => node.type === "identifier" && pythonNames.roleOf(node) === "binds");
  // A name in one of these statements is not local, even though the function binds it.
  const shared = nodes.filter(({ type }) => /^(global|import|import_from)_statement$/.test(type)).flatMap((it) =>
    descendants(it)
  );
  const namesOf = (list: SyntaxNode[]): Set<string> => new Set(list.map((node) => syntax.textOf(node)));
  return namesOf(bound).difference(namesOf(shared));
}

function isPassedOn(value: SyntaxNode, syntax: Syntax): boolean {
  const { type } = value.parent!;
  // Whoever gets it under another name may pass it on.
  if (type === "return_statement" || (type === "assignment" && value.field === "right")) return true;
  if (value.field === "name" || !VALUE_LISTS.has(value.parent!.type)) return false;
  const list = ancestor(value, ({ type }) => type === "argument_list" || !VALUE_LISTS.has(type));
  if (list?.type !== "argument_list") return true;
  return list.field !== "superclasses" && !IGNORES_DOCSTRINGS.test(syntax.textOf(field(list.parent, "function")));
}

/** Libraries such as pydantic put the docstring of a field's type in a schema, as web frameworks do for a parameter's. */
function isTypeInSchema(value: SyntaxNode): boolean {
  const annotation = ancestor(value, ({ field }) => field === "type" || field === "return_type");
  const owner = annotation && ancestor(annotation, ({ type }) => type.endsWith("_definition"));
  return owner !== undefined && (owner.type === "class_definition" || owner.field === "definition");
}

function noteCall(call: SyntaxNode, syntax: Syntax, uses: UsesBuilder): void {
  const callee = syntax.textOf(field(call, "function"));
  const [object, name] = namedChildren(field(call, "arguments"));
  const isAtTopLevel = (): boolean => !ancestor(call, ({ type }) => type === "function_definition");
  if (callee === "help") uses.reflects.add("prose");
  if (callee === "eval" || callee === "exec") uses.reflects.add("modules").add("methods");
  if (callee === "globals") uses.reflects.add("modules");
  if (/^(locals|vars|dir)$/.test(callee) && !object && isAtTopLevel()) uses.reflects.add("modules").add("methods");

  const isFixedName = name?.type === "string" && !name.children.some(({ type }) => type === "interpolation");
  const looksUpAnyName = callee === "dir" || (/^(getattr|hasattr)$/.test(callee) && !isFixedName);
  const objectText = syntax.textOf(object);
  const mayFindMethods = looksUpAnyName ? !ARGUMENTS.test(objectText) : callee === "vars" && !SETTINGS.test(objectText);
  if (object && mayFindMethods) noteSearch(object, syntax, uses);
}

/** A search in something imported, as in `getattr(torch.optim, name)`, may well be of a library. */
function noteSearch(object: SyntaxNode, syntax: Syntax, uses: UsesBuilder): void {
  const reference = bindingsOf(syntax, pythonNames).referenceOf(object);
  const first = descendants(object).find(({ type }) => type === "identifier") ?? object;
  if (reference?.module && !isLocal(first, syntax)) uses.searched.push(reference);
  else uses.reflects.add("methods");
}

function noteAttribute(attribute: SyntaxNode, syntax: Syntax, uses: UsesBuilder): void {
  const name = syntax.textOf(field(attribute, "attribute"));
  const object = field(attribute, "object")!;
  if (name === "__dict__" && !SETTINGS.test(syntax.textOf(object))) noteSearch(object, syntax, uses);
  const isOfParser = /^(description|epilog)$/.test(name) && bindingsOf(syntax, pythonNames).imports("argparse");
  if (name === "help" || isOfParser) uses.reflects.add("prose");
}
