import { normalize } from "pathe";
import { CLOCK_SLACK_MS, NAMED_INPUTS_MAX, NAMED_OUTPUTS_MAX } from "../../base/limits.ts";
import { isWithin, parentOf } from "../../base/paths.ts";
import { changedAtMs, statIfPresent } from "../../store/files.ts";
import { walkTree } from "../../store/walk_tree.ts";
import type { Observation } from "../observe/observation.ts";
import type { Present } from "./present.ts";
import type { RunRecord } from "../runs/run_record.ts";
import { crowdedFolders, hashMembers, type Members } from "./trees.ts";

const home = () => normalize(Deno.env.get("HOME") ?? Deno.env.get("USERPROFILE") ?? "/");

/** The ledger is published, so it does not spell out the home folder. */
export function withoutHome(path: string): string {
  return home() !== "/" && isWithin(home(), path) ? `~${path.slice(home().length)}` : path;
}

export function withHome(name: string): string {
  return name.startsWith("~/") ? home() + name.slice(1) : name;
}

/** A granted file or folder as it is now. Undefined where there is none. */
export async function measureOutside(path: string, present: Present) {
  const top = path.replace(/\/$/, "");
  const isFolder = statIfPresent(top)?.isDirectory;
  const files = isFolder ? walkTree(top).files.sort().map((file) => `${top}/${file}`) : [top];
  const hashes = await present.hashAll(files);
  const members = files.flatMap((file): Members => hashes.get(file) ? [[file, hashes.get(file)!]] : []);
  if (members.length === 0) return undefined;
  // A deletion shows only in its folder's time.
  const infos = [...new Set([top, ...files, ...isFolder ? files.map(parentOf) : []])].map(statIfPresent);
  return {
    hash: isFolder ? await hashMembers(members.map(([file, hash]) => [file.slice(top.length), hash])) : members[0]![1],
    members,
    changedMs: infos.reduce((latest, info) => Math.max(latest, info ? changedAtMs(info) : Infinity), 0),
  };
}

/** What a run read and wrote outside the repository. `read` gets each file that was hashed, for lineage. */
export async function recordOutside(
  observation: Observation,
  { startedMs, read }: { startedMs: number; read: Map<string, string | undefined> },
  present: Present,
): Promise<Pick<RunRecord, "outside" | "outsideOutputs"> & { changedDuring: string[] }> {
  const { places } = observation;
  // Which folders hold the toolchain is known only now that every program has been seen.
  const touches = [...observation.touches].filter(([path, { inside }]) => !inside && places.matters({ path, inside }));
  const files = touches.filter(([, touch]) => touch.read && !touch.listed)
    .map(([path]) => path);
  // A listing alone is more often a tool tidying its temporary folder than a search for data.
  const listed = touches.filter(([path, { listed }]) => listed === "own" && files.some((file) => isWithin(path, file)));
  const crowded = crowdedFolders(files, NAMED_INPUTS_MAX).flatMap((folder) =>
    folder === "." ? files.map(parentOf) : folder
  );
  const all = [...new Set([...listed.map(([path]) => path), ...crowded])];
  const folders = all.filter((folder) => !all.some((other) => other !== folder && isWithin(other, folder)));
  const loose = files.filter((file) => !folders.some((folder) => isWithin(folder, file)));

  const outside: Record<string, string | null> = {};
  const changedDuring: string[] = [];
  for (const path of [...folders.map((folder) => `${folder}/`), ...loose]) {
    const now = present.isGranted(path) ? await measureOutside(path, present) : null;
    const assumed = observation.touches.get(path)?.assumed;
    if (assumed && now === undefined) continue;
    outside[withoutHome(path)] = now?.hash ?? null;
    for (const [file, hash] of now?.members ?? []) read.set(withoutHome(file), hash);
    const ownWork = assumed || touches.some(([other, { wrote }]) => wrote && isWithin(path, other));
    if (now && !ownWork && now.changedMs > startedMs + CLOCK_SLACK_MS) changedDuring.push(withoutHome(path));
  }
  const written = touches.filter(([path, { wrote }]) => wrote && present.isGranted(path)).map(([path]) => path);
  const hashes = await present.hashAll(written.slice(0, NAMED_OUTPUTS_MAX));
  const outputs = written.flatMap((path) => hashes.get(path) ? [[withoutHome(path), hashes.get(path)!]] : []);
  return { outside, outsideOutputs: Object.fromEntries(outputs), changedDuring };
}
