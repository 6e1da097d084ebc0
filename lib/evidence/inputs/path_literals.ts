// Which files a piece of code may use, going by its strings. This is for code that no observer has seen run.

const STRING = /"([^"\n]*)"|'([^'\n]*)'|`([^`\n]*)`/g;
/** As `%03d`, `{name}`, `${name}` and `$name` are. */
const PLACEHOLDER = /%(\(\w+\))?[-\d.]*[a-z]|\$?\{[^{}]*\}|\$\w+/g;
const PATH_CHARACTERS = /^[\p{L}\d_./*-]*\p{L}[\p{L}\d_./*-]*$/u;
const EXTENSION = /\.[a-z]\w*$/i;

/** The strings that may be paths or parts of paths, with `*` for what is computed, and no leading `./` or the like. */
export function pathLiteralsIn(code: string): string[] {
  const strings = Array.from(code.matchAll(STRING), (match) => match[1] ?? match[2] ?? match[3]!);
  const literals = strings.map((text) =>
    text.replace(PLACEHOLDER, "*").replace(/\*+/g, "*").replace(/^([.*]*\/)+/, "")
  );
  return [...new Set(literals)].filter((literal) => PATH_CHARACTERS.test(literal));
}

/** The glob for a literal that ends in a file's name, wherever the path starts. */
export function fileGlobOf(literal: string): string | undefined {
  return EXTENSION.test(literal) ? `**/${literal}` : undefined;
}

/** Globs for the files whose paths may be built from a literal. There are none for the whole name of one file. */
export function computedGlobsOf(literal: string): string[] {
  if (EXTENSION.test(literal)) return literal.includes("*") ? [`**/${literal}`] : [];
  if (!literal.includes("/")) return literal.includes("*") ? [] : [`**/${literal}/**`];
  const start = literal.replace(/\*$/, "");
  return start.endsWith("/") ? [`**/${start}**`] : [`**/${start}*`, `**/${start}*/**`];
}

/** Each line that gives a variable a value, as the name and the value. */
export function assignmentsIn(code: string): { name: string; value: string }[] {
  const matches = code.matchAll(/^[ \t]*(?:(?:export|const|let|var) +)*([\w.]+)(?:: *\w+)? *(?:=(?!=)|<-)(.*)/gm);
  return Array.from(matches, ([, name, value]) => ({ name: name!, value: value! }));
}
