import { hashText } from "../../base/hash.ts";
import { ancestry, childOf } from "../../base/paths.ts";
import type { Observation } from "../observe/observation.ts";
import type { Present } from "./present.ts";
import type { Toolchain } from "../runs/run_record.ts";

const PYTHON_LOCKS = [
  ...["uv.lock", "poetry.lock", "Pipfile.lock", "pdm.lock", "pixi.lock", "pylock.toml", "conda-lock.yml"],
  ...["requirements.txt", "requirements-dev.txt", "environment.yml", "environment.yaml", ".python-version"],
];
const JAVASCRIPT_LOCKS = [
  ...["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "deno.lock"],
  ...[".nvmrc", ".node-version"],
];

/** The versions, lock files and installed packages of the languages that a run used. */
export async function recordToolchain(
  { observers, versions, installations, blindSpots }: Observation,
  { folder, packageFolders }: { folder: string; packageFolders: string[] },
  present: Present,
): Promise<Toolchain> {
  // A program without a hook may be either language.
  const unknown = blindSpots.size > 0 || Object.keys(versions).length === 0;
  const python = unknown || observers.has("python");
  const javascript = unknown || observers.has("node") || observers.has("deno");
  const names = [...python ? PYTHON_LOCKS : [], ...javascript ? JAVASCRIPT_LOCKS : [], ".tool-versions"];
  const candidates = [...ancestry(folder), "."].flatMap((above) => names.map((name) => childOf(above, name)));
  const hashes = await present.hashAll(candidates);
  const lockFiles = candidates.flatMap((path) => hashes.get(path) ? [[path, hashes.get(path)!]] : []);
  const packages = packageFolders
    .filter((path) => path.endsWith("node_modules") ? javascript : python)
    .flatMap((path) => hashPackages(path, present) ? [[path, hashPackages(path, present)!]] : []);
  const outside = [...installations].map(([place, contents]) => {
    return [`${place.split(" ")[0]} ${hashText(place).slice(0, 16)}`, hashText(contents)];
  });
  return {
    versions,
    ...outside.length > 0 && { installations: Object.fromEntries(outside) },
    ...lockFiles.length > 0 && { lockFiles: Object.fromEntries(lockFiles) },
    ...packages.length > 0 && { packages: Object.fromEntries(packages) },
  };
}

/** One hash of the names and versions in a `node_modules` or a Python environment; undefined if it holds none. */
export function hashPackages(folder: string, present: Present): string | undefined {
  return present.once(`packages ${folder}`, () => {
    const installed = folder.endsWith("node_modules") ? nodePackages(folder, present) : pythonPackages(folder, present);
    return installed.length === 0 ? undefined : hashText(installed.sort().join("\n"));
  });
}

function nodePackages(folder: string, present: Present): string[] {
  return present.entries(folder).filter(({ name }) => !name.startsWith(".")).flatMap(({ name }) => {
    if (name.startsWith("@")) return nodePackages(`${folder}/${name}`, present);
    return `${name} ${versionIn(`${present.root}/${folder}/${name}/package.json`)}`;
  });
}

function pythonPackages(folder: string, present: Present): string[] {
  const names = (below: string) => present.entries(`${folder}/${below}`).map(({ name }) => name);
  const sites = ["Lib", ...names("lib").map((name) => `lib/${name}`)].map((lib) => `${lib}/site-packages`);
  const interpreter = versionIn(`${present.root}/${folder}/pyvenv.cfg`);
  return [
    ...interpreter ? [`python ${interpreter}`] : [],
    ...["conda-meta", ...sites].flatMap(names).filter((name) => /\.(dist-info|egg-info|json)$/.test(name)),
  ];
}

function versionIn(path: string): string {
  try {
    return /^[\s{]*"?version(?:_info)?"?\s*[:=]\s*"?([\w.+-]+)/m.exec(Deno.readTextFileSync(path))?.[1] ?? "";
  } catch {
    return "";
  }
}
