// A lock file says what a launcher such as `uv run` will install before the next run, so it counts beside what is
// installed now. Where its format allows, only its lines on the packages that a run loaded count.

import { basename } from "pathe";
import { hashText } from "../../base/hash.ts";
import { readIfPresent } from "../../store/files.ts";
import type { Environment } from "../runs/run_record.ts";
import { normalName } from "./installed.ts";

/** In each of `byLine`, a package's entry starts with its name, and has its version on that line or the next. */
export const LOCK_FILES = {
  python: {
    byLine: [
      ...["uv.lock", "poetry.lock", "pdm.lock", "pylock.toml", "conda-lock.yml"],
      ...["requirements.txt", "requirements-dev.txt", "environment.yml", "environment.yaml"],
    ],
    whole: ["Pipfile.lock", "pixi.lock", ".python-version"],
  },
  javascript: {
    byLine: ["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"],
    whole: ["deno.lock", ".nvmrc", ".node-version"],
  },
};

const ENTRY = /^[\s"'/-]*(?:name(?: = "|: )|(?:\S*\/)?node_modules\/|[\w-]+::)?((?:@[\w.-]+\/)?[\w.-]+)/;
const VERSION_LINE = /^\s*"?version\b/;

/** A hash of what a lock file says of the packages in these environments; undefined if the file is gone. */
export function hashPins(root: string, path: string, environments: readonly Environment[]): string | undefined {
  const bytes = readIfPresent(`${root}/${path}`);
  if (!bytes) return undefined;
  const loaded = environments.flatMap(({ packages }) => Object.keys(packages));
  const names = new Set(["python", ...loaded.map((name) => normalName(name.replace(/^.*\/node_modules\//, "")))]);
  const lines = new TextDecoder().decode(bytes).split("\n").map((line) => line.replace(/(^|\s)#.*/, "").trim());
  // In npm's format, the other lines that start with a name are the ranges that other packages ask for.
  const isNpm = /^(package-lock|npm-shrinkwrap)/.test(basename(path));
  const pins = lines.flatMap((line, index) => {
    const version = VERSION_LINE.test(lines[index + 1] ?? "") ? lines[index + 1] : "";
    const isPin = names.has(normalName(ENTRY.exec(line)?.[1] ?? "")) && (!isNpm || line.endsWith("{"));
    return isPin ? [`${line} ${version}`] : [];
  });
  return hashText([...new Set(pins)].sort().join("\n"));
}
