import { withLineFeeds } from "../dialect.ts";
import { Digest } from "../digest.ts";
import { parseNodes } from "../parse.ts";
import { ancestor, field, type SyntaxNode } from "../syntax.ts";
import { type Parts, WHOLE } from "./parts.ts";

const STARTS_OR_QUOTES = /^(system2?|pipe|shell|processx|callr|keep\.source|srcref|getSrcref|getParseData)$/;
const LISTS_FILES = /^(list\.files|dir|Sys\.glob|dir_ls)$/;
const READS_TEXT = /^(readLines|read_lines|read_file|readChar|readBin|scan|md5sum|digest|file\.(size|info|copy))$/;
/** A name or pattern for R files, or the argument by which a script finds itself. */
const NAMES_SOURCE = /\.\[?[Rr](r?\])?(\$|$)|--file/;

/** An R script without its comments and layout. */
export async function rParts(bytes: Uint8Array): Promise<Parts | undefined> {
  // R takes no lone carriage return for the end of a line, as the parser does.
  if (/\r(?!\n)/.test(new TextDecoder().decode(bytes))) return undefined;
  const parsed = await parseNodes("r", bytes);
  if (!parsed) return undefined;
  return { all: { [WHOLE]: hashOf(parsed) }, mayReadSource: mayReadSource(parsed) };
}

type Script = { text: string; nodes: SyntaxNode[] };

function textOf({ text }: Script, node: SyntaxNode | undefined): string {
  return node ? text.slice(node.start, node.end) : "";
}

function hashOf(script: Script): string {
  const { text, nodes } = script;
  const digest = new Digest();
  function add(node: SyntaxNode): void {
    const isToken = node.children.length === 0 && node.type !== "program";
    if (isToken || node.type === "string") return digest.add(withLineFeeds(textOf(script, node)));
    digest.add(`<${node.type}`);
    for (const [at, child] of node.children.entries()) {
      // The grammar lets two statements share a line with nothing between them, and R does not.
      const before = /^(program|braced_expression)$/.test(node.type) ? node.children[at - 1] : undefined;
      if (before?.named && child.named && !/[\n;]/.test(text.slice(before.end, child.start))) digest.add("same line");
      add(child);
    }
    digest.add(">");
  }
  digest.add(/^#!.*/.exec(text)?.[0].trim() ?? "");
  add(nodes[0]!);
  return digest.hash();
}

/** Whether the script may read R files as text, or start a program that does. Comments would then matter. */
function mayReadSource(script: Script): boolean {
  const names = script.nodes.filter(({ type }) => type === "identifier").map((node) => textOf(script, node));
  const mentions = (pattern: RegExp): boolean => names.some((name) => pattern.test(name));
  if (mentions(STARTS_OR_QUOTES) || (mentions(LISTS_FILES) && mentions(READS_TEXT))) return true;
  const isSourceCall = (node: SyntaxNode): boolean =>
    node.type === "call" && /^(sys\.)?source$/.test(textOf(script, field(node, "function")));
  const strings = script.nodes.filter(({ type }) => type === "string");
  return strings.some((node) => NAMES_SOURCE.test(textOf(script, node).slice(1, -1)) && !ancestor(node, isSourceCall));
}
