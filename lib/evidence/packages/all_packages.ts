// Where a program that nobody observed may have loaded any package, all that the repository has installed counts.

import { basename, resolve } from "pathe";
import { hashText } from "../../base/hash.ts";
import type { Present } from "../inputs/present.ts";
import { UNKNOWN_VERSION } from "./installed.ts";

/** One hash of the names and versions in a `node_modules` or a Python environment; undefined if it holds none. */
export function hashPackages(folder: string, present: Present): Promise<string | undefined> {
  return present.once(`packages ${folder}`, async () => {
    const installed = folder.endsWith("node_modules")
      ? await nodePackages(folder, present)
      : pythonPackages(folder, present);
    return installed.length === 0 ? undefined : hashText(installed.sort().join("\n"));
  });
}

async function nodePackages(folder: string, present: Present): Promise<string[]> {
  const namesIn = (below: string): string[] =>
    present.entries(`${folder}/${below}`).map(({ name }) => name).filter((name) => !name.startsWith("."));
  const names = namesIn(".").flatMap((name) =>
    name.startsWith("@") ? namesIn(name).map((inScope) => `${name}/${inScope}`) : name
  );
  const folders = [resolve(present.root, folder)];
  const versions = await present.look("installedVersions", { ecosystem: "node", folders, names });
  return names.map((name, at) => `${basename(name)} ${versions[at] === UNKNOWN_VERSION ? "" : versions[at] ?? ""}`);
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
    // It is missing, or the environment is a link to a folder that the sandbox does not allow.
    return "";
  }
}
