// The versions of installed packages, read from the files that installers leave. No program is started.

import { textOrNothing } from "../../store/files.ts";
import { visibleEntries } from "../../store/walk_tree.ts";
import type { Ecosystem } from "../runs/run_record.ts";

/** One installed Python distribution. `metadata` is the path of its `.dist-info` or `.egg-info`. */
export type Distribution = { name: string; metadata: string };

/** Python takes `Foo.Bar`, `foo_bar` and `foo-bar` for one name. */
export function normalName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, "-");
}

export function distributionsIn(folder: string): Distribution[] {
  return visibleEntries(folder).filter(({ name }) => /\.(dist|egg)-info$/.test(name)).map(({ name }) => ({
    name: normalName(name.replace(/(-.*)?\.(dist|egg)-info$/, "")),
    metadata: `${folder}/${name}`,
  }));
}

/** Code that was installed from git keeps its version number over many commits, so the commit is part of it. */
function distributionVersion({ metadata }: Distribution): string {
  const number = /\/[^/-]+-([^/-]+)(-py[^/]*)?\.(dist|egg)-info$/.exec(metadata)?.[1] ??
    versionField(`${metadata}/PKG-INFO`);
  const commit = /"commit_id": *"(\w{8})/.exec(textOrNothing(`${metadata}/direct_url.json`) ?? "")?.[1];
  return `${number ?? "unknown"}${commit ? `@${commit}` : ""}`;
}

function versionField(path: string): string | undefined {
  return /^Version: *(\S+)/m.exec(textOrNothing(path) ?? "")?.[1];
}

function nodeVersion(folder: string): string | undefined {
  const text = textOrNothing(`${folder}/package.json`);
  try {
    return text && String(JSON.parse(text).version ?? "unknown");
  } catch {
    return "unknown";
  }
}

/** Each package in a `conda-meta` folder. Its build counts as part of its version: it says which BLAS it links, say. */
export function condaPackagesIn(folder: string): Map<string, string> {
  const parts = visibleEntries(folder).map(({ name }) => /^(.+)-([^-]+-[^-]+)\.json$/.exec(name));
  return new Map(parts.filter((match) => match !== null).map(([, name, version]) => [name!, version!]));
}

function versionReader(ecosystem: Ecosystem, folder: string): (name: string) => string | undefined {
  if (ecosystem === "node") return (name) => nodeVersion(`${folder}/${name}`);
  if (ecosystem === "r") return (name) => versionField(`${folder}/${name}/DESCRIPTION`);
  if (ecosystem === "conda") {
    const packages = condaPackagesIn(folder);
    return (name) => packages.get(name);
  }
  // A broken upgrade leaves two versions of one distribution behind.
  const byName = Map.groupBy(distributionsIn(folder), ({ name }) => name);
  return (name) => byName.get(name)?.map(distributionVersion).sort().join(" and ");
}

export type VersionsQuestion = { ecosystem: Ecosystem; folders: string[]; names: string[] };

/** The version of each name, in the first folder that has it; null where none does. */
export function installedVersions({ ecosystem, folders, names }: VersionsQuestion): (string | null)[] {
  const readers = folders.map((folder) => versionReader(ecosystem, folder));
  return names.map((name) => {
    // Names come from the ledger, which anyone with a branch can write.
    if (name.split("/").includes("..")) return null;
    return readers.values().map((versionOf) => versionOf(name)).find(Boolean) ?? null;
  });
}
