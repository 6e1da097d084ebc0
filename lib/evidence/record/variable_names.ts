// The names of variables in the text of code. Only Python reports the ones that it reads, and not from a copy of the
// environment.

import { familyOf, languageOf } from "../../code/language.ts";

export type Scripts = [path: string, text: string][];

const NAME = "([A-Za-z_]\\w*)";
const CAPITALS = "([A-Z][A-Z0-9_]+)";

/** As shells, makefiles and config files spell a variable. */
const EXPANDED = new RegExp(String.raw`(?:\$(?:ENV\{|\{(?:oc\.env:|env:)?|\()?|\b(?:ifn?def|printenv) +)${NAME}`, "g");
/** How R, Rust, Go, C, Java, Ruby, Julia, just and a Python without its hook start to ask for one. */
const ASKS = String.raw`(?:[gG]etenv|LookupEnv|env::var(?:_os)?|env!|env_var\w*|(?:ENV|environ)(?:\.fetch|\.get)?)[([]`;
const ASKED_FOR = new RegExp(`${ASKS}["']${NAME}`, "g");

const JAVASCRIPT_ENV = String.raw`\b(?:process|import\.meta|Bun)\.env`;
const READ_BY_JAVASCRIPT = new RegExp(
  String.raw`(?:${JAVASCRIPT_ENV}(?:\??\.(?!\[)|\["|\['|\[\x60)|\bDeno\.env\.(?:get|has)\(["'\x60])(\w+)`,
  "g",
);
const DESTRUCTURED = /\{([^{}]*)\}\s*=\s*process\.env\b/g;
/** As JavaScript tells a library which variable to read: `option.env("PORT")`, `config.get("PORT")`, `env: "PORT"`. */
const NAMED_TO_LIBRARY = new RegExp(
  String.raw`\b(?:env\w*|get(?:OrThrow)?)(?:<[^>]*>)?[(:]\s*["']${CAPITALS}["']`,
  "g",
);
/** As it hands them all to a schema or a helper. A spread mostly passes them on to another program. */
const PASSES_ALL = new RegExp([
  String.raw`(?<!\.\.\.)${JAVASCRIPT_ENV}\b(?!\s*[?.[])|\bDeno\.env\.toObject`,
  String.raw`\benv\b[^;\n]{0,80}(["'](node:)?process["']|= *process\b(?!\.))`,
].join("|"));
/** A key, a property or a text. */
const MEMBER = new RegExp(String.raw`(?:\.|["']|\b(?=\w+\s*:))${CAPITALS}\b`, "g");

/** The name is given by a constant or a parameter, so it may stand anywhere in the code. */
const ASKS_INDIRECTLY = new RegExp(
  String.raw`(${ASKS}|${JAVASCRIPT_ENV}(\?\.)?\[|\bDeno\.env\.get\()[A-Za-z_][\w.]*[)\]](?! *=[^=])`,
);
const COPIES_ENVIRONMENT = /\benviron\s*(\.(copy|items|keys)\(|[),}])|\bfor \w+ in (os\.)?environ\b/;
const QUOTED = /["']([A-Z][A-Z0-9_]*)["']/g;
const LOOKED_UP = /(?:\.get\(|\[)["']([A-Z][A-Z0-9_]*)["']/g;
/** As in `auto_envvar_prefix="APP"` and `env.prefixed("APP_")`. */
const PREFIX = /env[\w.]*prefix\w*["']?\s*[=:(]\s*["']([A-Z]\w*?)_*["']/gi;

function namesIn(texts: string[], pattern: RegExp): string[] {
  return texts.flatMap((text) => Array.from(text.matchAll(pattern), ([, name]) => name!));
}

function textsOf(scripts: Scripts, family?: string): string[] {
  return scripts.filter(([path]) => familyOf(path) === family).map(([, text]) => text);
}

/** What JavaScript reads by name, such as `process.env.PORT`. */
export function readByJavaScript(command: string[], scripts: Scripts): string[] {
  const texts = [...command, ...textsOf(scripts, "javascript")];
  const destructured = namesIn(namesIn(texts, DESTRUCTURED), /(?:^|,)\s*(\w+)/g);
  return [...namesIn(texts, READ_BY_JAVASCRIPT), ...destructured];
}

/** What JavaScript may have a library or a helper read. */
export function namedByJavaScript(scripts: Scripts): string[] {
  const texts = textsOf(scripts, "javascript");
  const passing = texts.filter((text) => PASSES_ALL.test(text));
  return [...namesIn(texts, NAMED_TO_LIBRARY), ...namesIn(passing, MEMBER), ...askedForIndirectly(texts)];
}

/** What a shell line names, and the scripts and config files that are neither Python nor JavaScript. */
export function namedByScripts(command: string[], scripts: Scripts): string[] {
  const texts = [...command, ...scripts.filter(([path]) => !languageOf(path)).map(([, text]) => text)];
  return [...namesIn(texts, EXPANDED), ...namesIn(texts, ASKED_FOR)];
}

/** What the source of programs with no hook asks for. */
export function askedFor(texts: string[]): string[] {
  return [...namesIn(texts, ASKED_FOR), ...askedForIndirectly(texts)];
}

function askedForIndirectly(texts: string[]): string[] {
  return texts.some((text) => ASKS_INDIRECTLY.test(text)) ? namesIn(texts, QUOTED) : [];
}

/** The names in Python that copies the environment: all that it quotes, and those that it looks something up by. */
export function namedByCopiers(scripts: Scripts): { quoted: string[]; lookedUp: string[] } {
  const copiers = textsOf(scripts, "python").filter((text) => COPIES_ENVIRONMENT.test(text));
  const quoted = namesIn(copiers, QUOTED);
  return { quoted, lookedUp: [...namesIn(copiers, LOOKED_UP), ...quoted.filter((name) => name.endsWith("_"))] };
}

/** Every name that the scripts quote or expand. Any of them may have been given to a library. */
export function mentionedIn(scripts: Scripts): Set<string> {
  const texts = scripts.map(([, text]) => text);
  return new Set([...namesIn(texts, QUOTED), ...namesIn(texts, EXPANDED)]);
}

/** The prefixes by which a library was told to pick variables, each with its `_`. */
export function prefixesIn(scripts: Scripts): string[] {
  return namesIn(scripts.map(([, text]) => text), PREFIX).map((prefix) => `${prefix.toUpperCase()}_`);
}
