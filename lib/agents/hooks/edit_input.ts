import type { HookInput } from "./protocol.ts";

/** Part of a call of an editing tool. */
export interface Edit {
  /** As the tool spells it. */
  file: string;
  /** The text that it replaces, where the call gives that. */
  replaced?: string;
}

/** Codex and VS Code may send a whole patch, which names each file on such a line. */
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

/** VS Code ignores a hook's matcher, and so calls it for tools that only read a file too. */
const EDITING_TOOL = /edit|write|replace|patch|create_?file/i;

const isText = (value: unknown): value is string => typeof value === "string";

/** The edits that a tool call asks for, under the names that the various clients give their arguments. */
export function editsOf({ tool_name, tool_input }: HookInput): Edit[] {
  if (isText(tool_name) && !EDITING_TOOL.test(tool_name)) return [];
  const input = Object(tool_input);
  const replacements = Array.isArray(input.replacements) ? input.replacements.map(Object) : [];
  const named = [input, ...replacements].flatMap((part): Edit[] => {
    const file = [part.file_path, part.notebook_path, part.filePath, part.path].find(isText);
    return file === undefined ? [] : [{ file, replaced: [part.old_string, part.oldString, part.old_str].find(isText) }];
  });
  const patch = [input.command, input.input, tool_input].find(isText) ?? "";
  const patched = Array.from(patch.matchAll(PATCHED_FILE), (line) => line[1]!.trim());
  const listed = Array.isArray(input.files) ? input.files.filter(isText) : [];
  return [...named, ...[...patched, ...listed].map((file) => ({ file }))];
}
