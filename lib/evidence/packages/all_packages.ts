// Where a program that nobody observed may have loaded any package, all that the repository has installed counts.

import { hashText } from "../../base/hash.ts";
import { perWorkspace } from "../../core/workspace.ts";
import { settledStampAt } from "../../store/stat_cache.ts";
import type { Present } from "../inputs/present.ts";
import { versionOfNodePackage } from "./installed.ts";

/** A project has a thousand packages, and a stat is several times quicker than parsing each one's file. */
const knownVersions = perWorkspace(({ cache }) => cache.openStatCache("package-versions", 1));

/** One hash of the names and versions in a `node_modules` or a Python environment; undefined if it holds none. */
export function hashPackages(folder: string, present: Present): string | undefined {
  return present.once(`packages ${folder}`, () => {
    const installed = folder.endsWith("node_modules") ? nodePackages(folder, present) : pythonPackages(folder, present);
    knownVersions(present.workspace).save();
    return installed.length === 0 ? undefined : hashText(installed.sort().join("\n"));
  });
}

function nodePackages(folder: string, present: Present): string[] {
  return present.entries(folder).filter(({ name }) => !name.startsWith(".")).flatMap(({ name }) => {
    if (name.startsWith("@")) return nodePackages(`${folder}/${name}`, present);
    return `${name} ${nodeVersion(`${folder}/${name}/package.json`, present)}`;
  });
}

function nodeVersion(path: string, { root, workspace }: Present): string {
  const known = knownVersions(workspace);
  return known.remember(
    path,
    settledStampAt(`${root}/${path}`),
    () => versionOfNodePackage(readOrEmpty(`${root}/${path}`)) ?? "",
  );
}

function pythonPackages(folder: string, present: Present): string[] {
  const names = (below: string): string[] => present.entries(`${folder}/${below}`).map(({ name }) => name);
  const sites = ["Lib", ...names("lib").map((name) => `lib/${name}`)].map((lib) => `${lib}/site-packages`);
  const settings = readOrEmpty(`${present.root}/${folder}/pyvenv.cfg`);
  const interpreter = /^[ \t]*version(?:_info)?\s*=\s*([\w.+-]+)/m.exec(settings)?.[1];
  return [
    ...interpreter ? [`python ${interpreter}`] : [],
    ...["conda-meta", ...sites].flatMap(names).filter((name) => /\.(dist-info|egg-info|json)$/.test(name)),
  ];
}

function readOrEmpty(path: string): string {
  try {
    return Deno.readTextFileSync(path);
  } catch {
    // It is missing, or the package is a link to a folder that the sandbox does not allow.
    return "";
  }
}
