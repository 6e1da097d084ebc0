export type Language = "python" | "javascript" | "typescript" | "tsx";

const BY_EXTENSION = new Map<string, Language>([
  ["py", "python"],
  ["pyw", "python"],
  ["js", "javascript"],
  ["mjs", "javascript"],
  ["cjs", "javascript"],
  ["jsx", "javascript"],
  ["ts", "typescript"],
  ["mts", "typescript"],
  ["cts", "typescript"],
  ["tsx", "tsx"],
]);

/** The grammar that reads this file, or undefined when it is not source that cockpit parses. */
export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.get(/\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? "");
}

/** Languages that import each other and share a runtime. */
export type Family = "python" | "javascript";

export function familyOf(path: string): Family | undefined {
  const language = languageOf(path);
  return language === undefined || language === "python" ? language : "javascript";
}

const UNPARSED_EXTENSIONS = [
  ...["sh", "bash", "zsh", "fish", "ps1", "bat", "r", "jl", "rb", "pl", "pm", "php", "lua", "ipynb", "pyx", "pxd"],
  ...["c", "cc", "cpp", "cxx", "h", "hh", "hpp", "hxx", "cu", "cuh", "m", "mm", "f", "f90", "rs", "go", "zig", "swift"],
  ...["java", "kt", "kts", "scala", "groovy", "clj", "cs", "fs", "dart", "ex", "exs", "erl", "hs", "ml"],
  ...["vue", "svelte", "mk", "cmake"],
];
const UNPARSED_SOURCE = new RegExp(`\\.(${UNPARSED_EXTENSIONS.join("|")})$|(^|/)(GNU)?makefile$`, "i");

/** Whether a file is source code in any language, and not only in those that cockpit parses. */
export function isSource(path: string): boolean {
  return languageOf(path) !== undefined || UNPARSED_SOURCE.test(path);
}
