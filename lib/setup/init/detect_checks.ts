// The checks that a project's own files declare. Nothing is run to find them.

import { join } from "pathe";
import type { Check } from "../../board/format/checks_section.ts";
import { CockpitError } from "../../base/errors.ts";
import { inVirtualEnvironment } from "../../platform/search_path.ts";
import { statIfPresent } from "../../store/files.ts";
import { readText } from "../../store/text_file.ts";

type Files = { has(path: string): boolean; read(path: string): string };

/** The scripts, tasks and targets that are checks by their name. */
const NAMES = ["test", "lint", "typecheck", "type-check", "check"];
/** What `npm init` writes, and scripts that never end or that rewrite the source. */
const NO_CHECK = /no test specified|--watch(All)?(?![\w=-])|--fix(?![\w-])|--write\b/;
const PACKAGE_MANAGERS = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun" };

/** In a project of several languages, a name that is taken gets the language in front. */
export async function detectChecks(root: string): Promise<Check[]> {
  const files: Files = {
    has: (path) => statIfPresent(join(root, path)) !== undefined,
    read: (path) => readOrNothing(join(root, path)),
  };
  const byLanguage = {
    node: await nodeChecks(files),
    deno: await denoChecks(files),
    python: pythonChecks(files),
    rust: files.has("Cargo.toml") ? [{ name: "test", command: "cargo test" }] : [],
    go: files.has("go.mod")
      ? [{ name: "test", command: "go test ./..." }, { name: "lint", command: "go vet ./..." }]
      : [],
  };
  const checks: Check[] = [];
  const isTaken = (name: string): boolean => checks.some((check) => check.name === name);
  for (const [language, found] of Object.entries(byLanguage)) {
    checks.push(...found.map(({ name, command }) => ({ name: isTaken(name) ? `${language}-${name}` : name, command })));
  }
  // Beside another manifest, a Makefile mostly wraps the same commands.
  return checks.length > 0 ? checks : makeChecks(files);
}

/** A file that cannot be read declares nothing, and is no reason for `init` to fail. */
function readOrNothing(path: string): string {
  try {
    return readText(path)?.replace(/^\ufeff/, "") ?? "";
  } catch (error) {
    if (error instanceof CockpitError || error instanceof Deno.errors.IsADirectory) return "";
    throw error;
  }
}

/** The names of checks among the scripts that a JSON manifest has under `key`. */
async function scriptNames(manifest: string, key: string): Promise<string[]> {
  const scripts = (await import("jsonc-parser")).parse(manifest)?.[key] ?? {};
  return NAMES.filter((name) => scripts[name] && !NO_CHECK.test(JSON.stringify(scripts[name])));
}

async function nodeChecks({ has, read }: Files): Promise<Check[]> {
  if (!has("package.json")) return [];
  const manifest = read("package.json");
  const declared = /"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)@/.exec(manifest)?.[1];
  const manager = declared ?? Object.entries(PACKAGE_MANAGERS).find(([lockFile]) => has(lockFile))?.[1] ?? "npm";
  // Each is spelt as people type it, so that their own runs count. `bun test` would ignore the script.
  return (await scriptNames(manifest, "scripts")).map((name) => ({
    name,
    command: name === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${name}`,
  }));
}

async function denoChecks({ has, read }: Files): Promise<Check[]> {
  const manifest = ["deno.json", "deno.jsonc"].find(has);
  if (!manifest) return [];
  return (await scriptNames(read(manifest), "tasks")).map((name) => ({ name, command: `deno task ${name}` }));
}

function pythonChecks({ has, read }: Files): Check[] {
  const settings = ["pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"].map(read)
    .join("\n");
  const checks: Check[] = [];
  if (/\bpytest\b/.test(settings) || has("pytest.ini") || has("conftest.py")) {
    checks.push({ name: "test", command: inEnvironment("pytest", has) });
  }
  if (/^\[(tool\.)?ruff\b/m.test(settings) || has("ruff.toml") || has(".ruff.toml")) {
    checks.push({ name: "lint", command: inEnvironment("ruff check .", has) });
  }
  return checks;
}

/** An agent's client starts cockpit with no environment activated, so the command must find the project's own. */
function inEnvironment(command: string, has: Files["has"]): string {
  if (has("uv.lock")) return `uv run ${command}`;
  if (has("poetry.lock")) return `poetry run ${command}`;
  const [program = "", ...args] = command.split(" ");
  const own = [".venv", "venv"].map((folder) => inVirtualEnvironment(folder, program)).find(({ file }) => has(file));
  return own ? [own.word, ...args].join(" ") : command;
}

function makeChecks({ read }: Files): Check[] {
  const makefile = ["GNUmakefile", "makefile", "Makefile"].map(read).join("\n");
  const targets = NAMES.filter((name) => new RegExp(`^${name}\\s*:(?!:?=)`, "m").test(makefile));
  return targets.map((name) => ({ name, command: `make ${name}` }));
}
