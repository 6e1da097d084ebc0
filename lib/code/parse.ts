import { Language as Grammar, Parser, type TreeCursor } from "web-tree-sitter";
import runtime from "web-tree-sitter/web-tree-sitter.wasm" with { type: "bytes" };
import { PARSE_WAIT_MS, SOURCE_BYTES_MAX, SYNTAX_DEPTH_MAX } from "../base/limits.ts";
import { familyOf, languageOf } from "./language.ts";
import { Syntax, type SyntaxNode } from "./syntax.ts";

const GRAMMARS = {
  python: () => import("./grammars/python.ts"),
  javascript: () => import("./grammars/javascript.ts"),
  typescript: () => import("./grammars/typescript.ts"),
  tsx: () => import("./grammars/tsx.ts"),
  r: () => import("./grammars/r.ts"),
};

type GrammarName = keyof typeof GRAMMARS;

const NOT_CODE = new Set(["comment", "line_continuation"]);

/** Asking for processor time loads a part of Node, so it is put off until most parses have ended. */
const UNTIMED_PARSE_MS = 250;

interface Loaded {
  parser: Parser;
  grammar: Grammar;
  /** By type id, to save a call into WebAssembly for every node. */
  named: boolean[];
}

let runtimeReady: Promise<void> | undefined;
const loaded = new Map<GrammarName, Promise<Loaded>>();

async function load(language: GrammarName): Promise<Loaded> {
  runtimeReady ??= Parser.init({ wasmBinary: runtime });
  await runtimeReady;
  const grammar = await Grammar.load((await GRAMMARS[language]()).default);
  return { parser: new Parser().setLanguage(grammar), grammar, named: [] };
}

/** The syntax of a source file; undefined when it is too large, deep or slow to parse, not UTF-8, or has a syntax error. */
export async function parse(path: string, bytes: Uint8Array): Promise<Syntax | undefined> {
  const language = languageOf(path);
  const parsed = language && await parseNodes(language, bytes);
  return parsed && new Syntax(familyOf(path)!, parsed.text, parsed.nodes);
}

/** As `parse`, for any grammar. The nodes are in source order, parents first. */
export async function parseNodes(
  language: GrammarName,
  bytes: Uint8Array,
): Promise<{ text: string; nodes: SyntaxNode[] } | undefined> {
  if (bytes.length > SOURCE_BYTES_MAX) return undefined;
  // A lone carriage return ends a line, and so a comment, for the interpreters but not for the grammars.
  const text = new TextDecoder().decode(bytes).replace(/\r(?!\n)/g, "\n");
  // Different undecodable bytes would all hash as the same replacement character.
  if (text.includes("\ufffd") || text.includes("\0")) return undefined;
  const tools = await loaded.getOrInsertComputed(language, () => load(language));
  // Without a reset the parser would resume an earlier parse that ran out of time.
  tools.parser.reset();
  const tree = tools.parser.parse(text, null, { progressCallback: startParseTimer() });
  if (!tree) return undefined;
  const cursor = tree.walk();
  try {
    const nodes = tree.rootNode.hasError ? undefined : copyNodes(cursor, tools);
    return nodes && { text, nodes };
  } finally {
    cursor.delete();
    tree.delete();
  }
}

/**
 * Gives a function that tells whether the parse has run out of time. It counts processor time, because the result is
 * cached: a file must not count whole for good because the machine was once busy or asleep.
 */
function startParseTimer(): () => boolean {
  const startMs = performance.now();
  let deadlineMs: number | undefined;
  return () => {
    if (performance.now() - startMs < UNTIMED_PARSE_MS) return false;
    const { user, system } = process.threadCpuUsage();
    const usedMs = (user + system) / 1000;
    deadlineMs ??= usedMs + PARSE_WAIT_MS;
    return usedMs > deadlineMs;
  };
}

/** Copies the tree out of WebAssembly once, since every later look at a node there would be a slow call. */
function copyNodes(cursor: TreeCursor, { grammar, named }: Loaded): SyntaxNode[] | undefined {
  const nodes: SyntaxNode[] = [];
  let parent: SyntaxNode | undefined;
  let depth = 0;
  while (depth <= SYNTAX_DEPTH_MAX) {
    const typeId = cursor.nodeTypeId;
    const type = grammar.types[typeId] ?? cursor.nodeType;
    if (!NOT_CODE.has(type)) {
      named[typeId] ??= cursor.nodeIsNamed;
      const node: SyntaxNode = {
        type,
        field: cursor.currentFieldName ?? undefined,
        named: named[typeId],
        start: cursor.startIndex,
        end: cursor.endIndex,
        parent,
        children: [],
      };
      nodes.push(node);
      parent?.children.push(node);
      if (cursor.gotoFirstChild()) {
        parent = node;
        depth++;
        continue;
      }
    }
    while (!cursor.gotoNextSibling()) {
      if (!cursor.gotoParent()) return nodes;
      parent = parent?.parent;
      depth--;
    }
  }
  return undefined;
}
