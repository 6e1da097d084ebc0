// lefthook rewrites `.git/hooks/pre-commit` whenever its settings change, so the check has to be one of its commands.

import { parse as parseToml } from "smol-toml";
import { isMap, isScalar, type Node, parseDocument, type YAMLMap } from "yaml";
import { lineEndOf } from "../../base/text.ts";
import { removeValue, setValue } from "./json_edit.ts";
import { cutBlock, HASH_MARKERS, putBlock } from "./marked_block.ts";
import { NAME } from "./program.ts";
import { appendParagraph, cutParagraph, leaveAlone, splice, type Wiring } from "./wiring.ts";

/** From git's root, in the order in which lefthook looks for them. */
export const LEFTHOOK_FILES = ["yml", "yaml", "json", "jsonc", "toml"].flatMap((extension) =>
  ["lefthook", ".lefthook", ".config/lefthook"].map((name) => `${name}.${extension}`)
);

const KEYS = ["pre-commit", "commands", NAME];

export function lefthookCommand(path: string, line: string): Wiring {
  const { add, remove } = editsFor(path, line);
  // A command that the user wrote for the check is theirs.
  const isUsers = (text: string): boolean => remove(text).includes(" check --hook git");
  return { path, purpose: "pre-commit check", add: (text) => isUsers(text) ? text : add(text), remove };
}

type Edits = Pick<Wiring, "add" | "remove">;

function editsFor(path: string, line: string): Edits {
  if (/\.jsonc?$/.test(path)) return inJson(line);
  return path.endsWith(".toml") ? inToml(line) : inYaml(line);
}

function byHand(line: string): Error {
  const hint = `Add a pre-commit command to it yourself that runs: ${line}`;
  return leaveAlone("A command cannot be added to it without rewriting other lines", hint);
}

function inJson(line: string): Edits {
  return { add: (text) => setValue(text, [...KEYS, "run"], line), remove: (text) => removeValue(text, KEYS) };
}

function inToml(line: string): Edits {
  return {
    add(text) {
      const edited = putBlock(text, HASH_MARKERS, `[${KEYS.join(".")}]\nrun = ${JSON.stringify(line)}`);
      try {
        parseToml(edited);
      } catch {
        throw byHand(line);
      }
      return edited;
    },
    remove: (text) => cutBlock(text, HASH_MARKERS),
  };
}

function inYaml(line: string): Edits {
  return {
    add(text) {
      if (runInYaml(text) === line) return text;
      const edited = insertIntoYaml(removeFromYaml(text), line);
      if (runInYaml(edited) !== line) throw byHand(line);
      return edited;
    },
    remove: removeFromYaml,
  };
}

function runInYaml(text: string): unknown {
  const document = parseDocument(text);
  return document.errors.length === 0 ? document.getIn([...KEYS, "run"]) : undefined;
}

/** Cuts our command, with each key above it that holds nothing else. */
function removeFromYaml(text: string): string {
  if (!String(runInYaml(text)).includes(" check --hook git")) return text;
  const document = parseDocument(text);
  const mapAt = (depth: number): YAMLMap => document.getIn(KEYS.slice(0, depth), true) as YAMLMap;
  let depth = KEYS.length - 1;
  while (depth > 0 && mapAt(depth).items.length === 1) depth--;
  if (mapAt(depth).flow) return text;
  const { key } = mapAt(depth).items.find(({ key }) => String(key) === KEYS[depth])!;
  const start = text.lastIndexOf("\n", (key as Node).range![0]) + 1;
  const end = text.slice(0, mapAt(KEYS.length).range![1]).trimEnd().length;
  return depth === 0 ? cutParagraph(text, start, end) : text.slice(0, start) + text.slice(end).replace(/^\r?\n/, "");
}

/** Adds the keys that are missing as the first entry of the deepest map that is there, and changes no other line. */
function insertIntoYaml(text: string, line: string): string {
  let node: unknown = parseDocument(text).contents;
  let depth = 0;
  while (depth < KEYS.length - 1 && isMap(node) && node.has(KEYS[depth])) {
    node = node.get(KEYS[depth], true);
    depth++;
  }
  const entry = [...KEYS.slice(depth).map((key) => `${key}:`), `run: ${JSON.stringify(line)}`]
    .map((content, level) => "  ".repeat(level) + content);
  if (depth === 0) return appendParagraph(text, entry);
  if (!isMap(node) || node.flow) throw byHand(line);
  const { start, indent } = firstEntryOf(text, node);
  const lines = entry.map((content) => indent + content + lineEndOf(text));
  return splice(text, start, start, lines.join(""));
}

/** Where the first entry's line starts, or the comment above it, which has to stay with it. */
function firstEntryOf(text: string, map: YAMLMap): { start: number; indent: string } {
  const { key } = map.items[0]!;
  const offset = (isScalar(key) ? key : map).range![0];
  const lineStart = text.lastIndexOf("\n", offset) + 1;
  const comment = /(?<=\n)(?: *#.*\r?\n)*$/.exec(text.slice(0, lineStart))?.[0] ?? "";
  return { start: lineStart - comment.length, indent: " ".repeat(offset - lineStart) };
}
