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
