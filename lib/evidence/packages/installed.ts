// The versions of installed packages, read from the files that installers leave. No program is started.

import { hashText } from "../../base/hash.ts";
import { textOrNothing } from "../../store/files.ts";
import type { HashCache } from "../../store/hash_cache.ts";
import { visibleEntries } from "../../store/walk_tree.ts";
import type { Ecosystem } from "../runs/run_record.ts";
import { nodePackagesFor } from "./node_packages.ts";

export const UNKNOWN_VERSION = "unknown";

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

/** `source` is the file or folder that a distribution was made from. An editable one has only links to its Python. */
export type LocalOrigin = { source: string; isEditable: boolean };

/** Undefined if the distribution came from the network. */
export function localOriginOf({ metadata }: Distribution): LocalOrigin | undefined {
  const origin = textOrNothing(`${metadata}/direct_url.json`) ?? "";
  const url = origin.includes('"commit_id"') ? undefined : /"url": *"(file:[^"]+)"/.exec(origin)?.[1];
  // conda's packages name the folder in which their maker built them.
  if (!url || textOrNothing(`${metadata}/INSTALLER`)?.trim() === "conda") return undefined;
  const source = decodeURIComponent(new URL(url).pathname).replace(/^\/(?=[A-Za-z]:)/, "");
  return { source, isEditable: /"editable": *true/.test(origin) };
}

/** Code from git or from a folder keeps its version number over many changes, so its commit or content is part of it. */
function distributionVersion(distribution: Distribution): string {
  const { metadata } = distribution;
  const number = /\/[^/-]+-([^/-]+)(-py[^/]*)?\.(dist|egg)-info$/.exec(metadata)?.[1] ??
    versionField(`${metadata}/PKG-INFO`) ?? UNKNOWN_VERSION;
  const commit = /"commit_id": *"(\w{8})/.exec(textOrNothing(`${metadata}/direct_url.json`) ?? "")?.[1];
  if (commit) return `${number}@${commit}`;
  const origin = localOriginOf(distribution);
  if (!origin || origin.isEditable) return number;
  // Each line has a file's hash. Those of scripts, bytecode and metadata differ from one installation to the next.
  const lines = (textOrNothing(`${metadata}/RECORD`) ?? "").split(/\r?\n/);
  return withBuild(number, lines.filter((line) => !/^\.\.\/|-info\/|\.pyc,/.test(line)).sort().join("\n"));
}

export type HashedFile = { metadata?: string; pathInFolder: string; hash: string };

/** For each file, whether its Python distribution lists it with this SHA-256. Node's installers keep no such list. */
export function areAsInstalled({ files }: { files: HashedFile[] }): boolean[] {
  const records = new Map<string, Set<string>>();
  const readRecord = (metadata: string): Set<string> =>
    new Set(textOrNothing(`${metadata}/RECORD`)?.match(/^.*,sha256=[\w-]+/gm));
  return files.map(({ metadata, pathInFolder, hash }) => {
    if (!metadata) return false;
    const digest = Uint8Array.fromHex(hash).toBase64({ alphabet: "base64url", omitPadding: true });
    return records.getOrInsertComputed(metadata, readRecord).has(`${pathInFolder},sha256=${digest}`);
  });
}

function withBuild(number: string, build: string): string {
  return `${number} (build ${hashText(build).slice(0, 8)})`;
}

/** A package from no repository was built from a folder, and keeps its version number too. */
function rVersion(folder: string): string | undefined {
  const number = versionField(`${folder}/DESCRIPTION`);
  const description = textOrNothing(`${folder}/DESCRIPTION`) ?? "";
  const isPublished = /^(Repository|biocViews|Priority):/m.test(description);
  const build = /^RemoteSha:.*/m.exec(description)?.[0] ?? description;
  return number === undefined || isPublished ? number : withBuild(number, build);
}

function versionField(path: string): string | undefined {
  return /^Version: *(\S+)/m.exec(textOrNothing(path) ?? "")?.[1];
}

/** Each package in a `conda-meta` folder. Its build counts as part of its version: it says which BLAS it links, say. */
export function condaPackagesIn(folder: string): Map<string, string> {
  const parts = visibleEntries(folder).map(({ name }) => /^(.+)-([^-]+-[^-]+)\.json$/.exec(name));
  return new Map(parts.filter((match) => match !== null).map(([, name, version]) => [name!, version!]));
}

function versionReader(ecosystem: Ecosystem, folder: string, root: string): (name: string) => string | undefined {
  if (ecosystem === "node") {
    return (name) => {
      const version = nodePackagesFor(root).versionAt(`${folder}/${name}`);
      return version === "" ? UNKNOWN_VERSION : version;
    };
  }
  if (ecosystem === "r") return (name) => rVersion(`${folder}/${name}`);
  if (ecosystem === "conda") {
    const packages = condaPackagesIn(folder);
    return (name) => packages.get(name);
  }
  // A broken upgrade leaves two versions of one distribution behind.
  const byName = Map.groupBy(distributionsIn(folder), ({ name }) => name);
  return (name) => byName.get(name)?.map(distributionVersion).sort().join(" and ");
}

/** Every Python distribution in these folders. */
export function installedNames({ folders }: { folders: string[] }): string[] {
  return folders.flatMap(distributionsIn).map(({ name }) => name);
}

/** Those of these top-level modules that Python would find in the folders. */
export function findModules({ folders, names }: { folders: string[]; names: string[] }): string[] {
  const entries = folders.flatMap(visibleEntries).filter(({ name }) => !/\.(pth|[a-z]+-info)$/.test(name));
  const modules = new Set(entries.map(({ name }) => name.split(".")[0]));
  return names.filter((name) => modules.has(name));
}

export type VersionsQuestion = { ecosystem: Ecosystem; folders: string[]; names: string[] };

/** The version of each name, in the first folder that has it; null where none does. */
export function installedVersions(
  { ecosystem, folders, names }: VersionsQuestion,
  { root }: HashCache,
): (string | null)[] {
  const readers = folders.map((folder) => versionReader(ecosystem, folder, root));
  const versions = names.map((name) => {
    // Names come from the ledger, which anyone with a branch can write.
    if (name.split("/").includes("..")) return null;
    return readers.values().map((versionOf) => versionOf(name)).find(Boolean) ?? null;
  });
  nodePackagesFor(root).save();
  return versions;
}
