// A lock file says what a launcher such as `uv run` will install before the next run, so it counts beside what is
// installed now. Where its format allows, only its lines on the packages that a run loaded count.

import { basename } from "pathe";
import { hashText } from "../../base/hash.ts";
import { perWorkspace, Workspace } from "../../core/workspace.ts";
import { readIfPresent } from "../../store/files.ts";
import { settledStampAt } from "../../store/stat_cache.ts";
import type { Environment } from "../runs/run_record.ts";
import { normalName } from "./installed.ts";

/** In each of `byLine` but for npm's and mise's, a package's entry starts with its name, and has its version on that line or the next. */
export const LOCK_FILES = {
  python: {
    byLine: [
      ...["uv.lock", "poetry.lock", "pdm.lock", "pylock.toml", "conda-lock.yml"],
      ...["requirements.txt", "requirements-dev.txt", "environment.yml", "environment.yaml"],
    ],
    whole: ["Pipfile.lock", "pixi.lock", ".python-version"],
  },
  /** These choose the interpreters and compilers, so they count for every run. */
  tools: { byLine: ["mise.toml", ".mise.toml"], whole: [".tool-versions", "flake.lock", "devbox.lock"] },
  javascript: {
    byLine: ["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"],
    whole: ["deno.lock", ".nvmrc", ".node-version"],
  },
};

const ENTRY = /^[\s"'/-]*(?:name(?: = "|: )|(?:\S*\/)?node_modules\/|[\w-]+::)?((?:@[\w.-]+\/)?[\w.-]+)/;
const VERSION_LINE = /^\s*"?version\b/;

/** Lock files run to megabytes, and every verdict on a run of the tests asks about one. */
const knownPins = perWorkspace(({ cache }) => cache.openStatCache("pins", 1));

/** A hash of what a lock file says of the packages in these environments; undefined if the file is gone. */
export function hashPins(workspace: Workspace, path: string, environments: readonly Environment[]): string | undefined {
  const absolute = `${workspace.root}/${path}`;
  const loaded = environments.flatMap(({ packages }) => Object.keys(packages));
  const known = knownPins(workspace);
  const hash = known.remember(JSON.stringify([path, loaded]), settledStampAt(absolute), () => {
    const bytes = readIfPresent(absolute);
    return bytes ? hashPinsIn(new TextDecoder().decode(bytes), path, loaded) : "";
  });
  known.save();
  return hash || undefined;
}

function hashPinsIn(text: string, path: string, loaded: readonly string[]): string {
  if (LOCK_FILES.tools.byLine.includes(basename(path))) return hashText(toolsOfMise(text));
  const names = new Set(["python", ...loaded.map((name) => normalName(name.replace(/^.*\/node_modules\//, "")))]);
  const isLoaded = (entry: string): boolean => names.has(normalName(ENTRY.exec(entry)?.[1] ?? ""));
  const isNpm = /^(package-lock|npm-shrinkwrap)/.test(basename(path));
  const pins = isNpm ? pinsOfNpm(text, isLoaded) : pinsByLine(text, isLoaded);
  // A file whose entries cannot be told apart counts whole, or a new version in it would go unseen.
  return hashText(pins ? [...new Set(pins)].sort().join("\n") : text);
}

/** The file also holds tasks and variables, which are edited far more often and choose no version. */
function toolsOfMise(text: string): string {
  const tables = text.split(/^(?=\s*\[)/m).filter((table) => !/^\s*\[+\s*(tasks|env)\b/.test(table));
  return tables.join("").replace(/\s+/g, " ").trim();
}

/** Undefined for UTF-16, in which Windows PowerShell saves what `pip freeze` prints. */
function pinsByLine(text: string, isLoaded: (entry: string) => boolean): string[] | undefined {
  if (text.includes("\0")) return undefined;
  const lines = text.split(/[\r\n]/).map((line) => line.replace(/(^|\s)#.*/, "").trim()).filter(Boolean);
  return lines.flatMap((line, index) => {
    const version = VERSION_LINE.test(lines[index + 1] ?? "") ? lines[index + 1] : "";
    return isLoaded(line) ? [`${line} ${version}`] : [];
  });
}

/** An entry is an object with a version, under a package's name or folder. Undefined if the text is not JSON. */
function pinsOfNpm(text: string, isLoaded: (entry: string) => boolean): string[] | undefined {
  const pins: string[] = [];
  try {
    JSON.parse(text, (key, value) => {
      if (typeof value?.version === "string" && isLoaded(key)) pins.push(`${key} ${value.version}`);
      return value;
    });
    return pins;
  } catch {
    return undefined;
  }
}
