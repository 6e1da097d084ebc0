// One agent reaches us under several names: its client's, its product's, and Watercooler's `Name@Client`.

/** The second group is what sets a further session (`-2`) or a subagent (`.a1b2`) apart. */
const KNOWN_AGENT =
  /^(claude|codex|gemini|cursor)(?:[-_ @](?:code|ai|desktop|cli|mcp|client|vscode|agent))*((?:-\d+)?(?:\.[\da-f]{4})?)$/;

/** `Codex` for `codex-mcp-client`, and so on. Any other name stays as it is. */
export function usualName(name: string): string {
  const [, known, ending] = KNOWN_AGENT.exec(name.toLowerCase()) ?? [];
  return known ? known[0]!.toUpperCase() + known.slice(1) + ending : name;
}
