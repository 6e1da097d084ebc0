import { parse as parseToml, TomlError } from "smol-toml";
import { DROPPED_BY_CODEX } from "../../agents/server_environment.ts";
import { lineEndOf } from "../../base/text.ts";
import { type JsonPath, removeValue, setValue, valueAt } from "./json_edit.ts";
import { NAME, startsCockpit } from "./program.ts";
import { appendParagraph, cutParagraph, leaveAlone, splice, type Wiring } from "./wiring.ts";

type ServerEntry = { type?: string; command: string | string[]; args?: string[]; env?: Record<string, string> };

const PURPOSE = "MCP server";

/** Codex gives up on a tool after a minute or two, which is too soon for a test suite under `cockpit_run`. */
const CODEX_TOOL_TIMEOUT_S = 1800;

function nameTaken(): Error {
  return leaveAlone(`Its "${NAME}" server starts another program`, "Remove that entry, then run `cockpit init` again");
}

/** A server entry under `section`. In one that is already there, the program is updated and missing variables are added. */
export function jsonServer(path: string, section: string, entry: ServerEntry): Wiring {
  const server = [section, NAME];
  const program = [entry.command].flat()[0]!;
  const programPath: JsonPath = Array.isArray(entry.command) ? [...server, "command", 0] : [...server, "command"];
  function isOurs(text: string): boolean {
    const present = valueAt(text, server) as ServerEntry | undefined;
    return startsCockpit([present?.command].flat()[0], program);
  }
  return {
    path,
    purpose: PURPOSE,
    add(text) {
      if (valueAt(text, server) === undefined) return setValue(text, server, entry);
      if (!isOurs(text)) throw nameTaken();
      for (const [name, value] of Object.entries(entry.env ?? {})) {
        const variable = [...server, "env", name];
        if (valueAt(text, variable) === undefined) text = setValue(text, variable, value);
      }
      return setValue(text, programPath, program);
    },
    remove: (text) => isOurs(text) ? removeValue(text, server) : text,
  };
}

/** OpenCode runs MCP tools unasked, so `cockpit_run` would be a way round a project's own limits on the shell. */
export function openCodeRunGuard(path: string): Wiring {
  const tool = `${NAME}_cockpit_run`;
  const rule = ["permission", tool];
  const permissions = (text: string): Record<string, unknown> => Object(valueAt(text, ["permission"]));
  return {
    path,
    purpose: PURPOSE,
    add(text) {
      const { bash = "allow", [tool]: present } = permissions(text);
      if (bash === "allow" || present) return text;
      return setValue(text, rule, bash === "deny" ? "deny" : "ask");
    },
    remove(text) {
      const present = permissions(text)[tool];
      return present === "ask" || present === "deny" ? removeValue(text, rule) : text;
    },
  };
}

/** Our table and its sub-tables, each up to its last setting: a comment after that belongs to what follows. */
const CODEX_TABLE = /^\[mcp_servers\.cockpit(?:\.[^\]]+)?\].*(?:(?:\r?\n[ \t]*(?:#.*)?)*\r?\n[ \t]*[^\s#[].*)*/m;

export function codexServer(path: string, program: string): Wiring {
  const command = `command = ${JSON.stringify(program)}`;
  return {
    path,
    purpose: PURPOSE,
    add(text) {
      const present = codexEntry(text);
      if (!present) {
        return checked(appendParagraph(text, [
          `[mcp_servers.${NAME}]`,
          command,
          'args = ["mcp"]',
          "env_vars = [",
          ...listLines(DROPPED_BY_CODEX),
          "]",
          `tool_timeout_sec = ${CODEX_TOOL_TIMEOUT_S}`,
        ]));
      }
      const table = CODEX_TABLE.exec(text);
      // An entry that is not written as a table of its own is the user's.
      if (!table && present.command === program) return text;
      if (!table || !startsCockpit(present.command, program)) throw nameTaken();
      const renamed = present.command === program ? table[0] : table[0].replace(/^command\s*=.*/m, () => command);
      const updated = withVariables(renamed, present.env_vars, lineEndOf(text));
      return checked(splice(text, table.index, table.index + table[0].length, updated));
    },
    remove(text) {
      if (!startsCockpit(codexEntry(text)?.command, program)) return text;
      for (let table = CODEX_TABLE.exec(text); table; table = CODEX_TABLE.exec(text)) {
        text = cutParagraph(text, table.index, table.index + table[0].length);
      }
      return checked(text);
    },
  };
}

/** The items of a TOML list, a few to a line. */
function listLines(names: readonly string[]): string[] {
  const items = names.map((name) => `"${name}",`).join(" ");
  return Array.from(items.matchAll(/(\S.{0,110})(?: |$)/g), (line) => `  ${line[1]}`);
}

/** Adds the names that the table's `env_vars` lacks, before those that it has. */
function withVariables(table: string, listed: unknown, eol: string): string {
  const missing = DROPPED_BY_CODEX.filter((name) => !(Array.isArray(listed) && listed.includes(name)));
  if (missing.length === 0) return table;
  const lines = ["", ...listLines(missing), ""].join(eol);
  if (listed === undefined) return table.replace(/^command\s*=.*/m, (line) => `${line}${eol}env_vars = [${lines}]`);
  return table.replace(
    /^([ \t]*env_vars\s*=\s*\[)(\r?\n)?/m,
    (_, opening, lineEnd) => opening + lines + (lineEnd ? "" : "  "),
  );
}

function codexEntry(
  text: string,
  problem = "It is not valid TOML",
): { command?: unknown; env_vars?: unknown } | undefined {
  try {
    return Object(parseToml(text, { integersAsBigInt: "asNeeded" }).mcp_servers)[NAME];
  } catch (thrown) {
    throw thrown instanceof TomlError ? leaveAlone(`${problem} (line ${thrown.line})`) : thrown;
  }
}

/** TOML forbids adding to a table that was written inline, so each result is parsed before it is kept. */
function checked(edited: string): string {
  codexEntry(edited, "Its servers are not written as [mcp_servers.NAME] tables");
  return edited;
}
