import { CockpitError } from "../../base/errors.ts";
import { ifPresent } from "../../store/files.ts";

/** Under `.git`, so that no clone or checkout can make another repository pass for the demo. */
const markOf = (root: string): string => `${root}/.git/cockpit-demo`;

export function isDemo(root: string): boolean {
  try {
    return Deno.lstatSync(markOf(root)).isFile;
  } catch {
    return false;
  }
}

/** Lets `build` fill a new or empty folder. If it fails, the folder is left as it was found. */
export async function fillFolder(path: string, build: () => Promise<void>): Promise<void> {
  const existing = ifPresent(() => Deno.statSync(path));
  if (existing && (!existing.isDirectory || entriesOf(path).length > 0)) {
    const hint = "Name a new or empty folder: cockpit demo DIR";
    throw new CockpitError("refused", `${path} exists, and is neither empty nor a finished demo`, hint);
  }
  Deno.mkdirSync(path, { recursive: true });
  // Creating this fails for the later of two builds that start together, before it has anything to clean up.
  Deno.mkdirSync(`${path}/.git`);
  try {
    await build();
    Deno.writeTextFileSync(markOf(path), "This repository was made by `cockpit demo`.\n");
  } catch (error) {
    for (const made of existing ? entriesOf(path) : [path]) Deno.removeSync(made, { recursive: true });
    throw error;
  }
}

function entriesOf(folder: string): string[] {
  return Array.from(Deno.readDirSync(folder), ({ name }) => `${folder}/${name}`);
}
