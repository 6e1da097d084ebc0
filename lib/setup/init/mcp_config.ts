import { parse as parseToml, TomlError } from "smol-toml";
import { type JsonPath, removeValue, setValue, valueAt } from "./json_edit.ts";
import { NAME, startsCockpit } from "./program.ts";
import { appendParagraph, cutParagraph, leaveAlone, splice, type Wiring } from "./wiring.ts";

type ServerEntry = { type?: string; command: string | string[]; args?: string[] };

const PURPOSE = "MCP server";

/** Codex gives up on a tool after a minute or two, which is too soon for a test suite under `cockpit_run`. */
const CODEX_TOOL_TIMEOUT_S = 1800;

function nameTaken(): Error {
  return leaveAlone(`Its "${NAME}" server starts another program`, "Remove that entry, then run `cockpit init` again");
}

/** A server entry under `section`. In one that is already there, only the program is updated: the rest is the user's. */
export function jsonServer(path: string, section: string, entry: ServerEntry): Wiring {
  const server = [section, NAME];
  const program = [entry.command].flat()[0]!;
  const programPath: JsonPath = [...server, "command", ...Array.isArray(entry.command) ? [0] : []];
  const isOurs = (text: string) =>
    startsCockpit([(valueAt(text, server) as ServerEntry | undefined)?.command].flat()[0], program);
  return {
    path,
    purpose: PURPOSE,
    add(text) {
      if (valueAt(text, server) === undefined) return setValue(text, server, entry);
      if (!isOurs(text)) throw nameTaken();
      return setValue(text, programPath, program);
    },
    remove: (text) => isOurs(text) ? removeValue(text, server) : text,
  };
}

/** OpenCode runs MCP tools unasked, so `cockpit_run` would be a way round a project's own limits on the shell. */
export function openCodeRunGuard(path: string): Wiring {
  const rule = ["permission", `${NAME}_cockpit_run`];
  const permissions = (text: string) => Object(valueAt(text, ["permission"]));
  return {
    path,
    purpose: PURPOSE,
    add(text) {
      const { bash = "allow", [rule[1]!]: present } = permissions(text);
      return bash === "allow" || present ? text : setValue(text, rule, bash === "deny" ? "deny" : "ask");
    },
    remove: (text) => ["ask", "deny"].includes(permissions(text)[rule[1]!]) ? removeValue(text, rule) : text,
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
      if (present?.command === program) return text;
      if (!present) {
        return checked(appendParagraph(text, [
          `[mcp_servers.${NAME}]`,
          command,
          'args = ["mcp"]',
          'env_vars = ["COCKPIT_AGENT"]',
          `tool_timeout_sec = ${CODEX_TOOL_TIMEOUT_S}`,
        ]));
      }
      const table = CODEX_TABLE.exec(text);
      if (!table || !startsCockpit(present.command, program)) throw nameTaken();
      const updated = table[0].replace(/^command\s*=.*/m, () => command);
      return checked(splice(text, table.index, table.index + table[0].length, updated));
    },
    remove(text) {
      if (!startsCockpit(codexEntry(text)?.command, program)) return text;
      for (let table; (table = CODEX_TABLE.exec(text));) {
        text = cutParagraph(text, table.index, table.index + table[0].length);
      }
      return checked(text);
    },
  };
}

function codexEntry(text: string, problem = "It is not valid TOML"): { command?: unknown } | undefined {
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
