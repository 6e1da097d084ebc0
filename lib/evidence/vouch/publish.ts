// A vouch goes into the ledger, so it must tell nothing of the files that git does not publish.

import { hashText } from "../../base/hash.ts";
import { notIgnored } from "../../git/listings.ts";
import type { Excused, Pin, VouchedChange, VouchRecord } from "../claims/vouch_record.ts";
import { nameCopy } from "../inputs/copies.ts";
import { isKeyed } from "../inputs/clone_key.ts";
import { holdsSecrets } from "../inputs/guessable.ts";
import type { Present } from "../inputs/present.ts";
import { filesMatching, privateNameOf } from "../verdicts/pins.ts";

/** Those of `paths` that git ignores, or that hold secrets which someone may have forgotten to ignore. */
export async function privateAmong(paths: string[], { workspace: { root, git } }: Present): Promise<Set<string>> {
  const published = git ? await notIgnored(root, paths) : new Set(paths);
  return new Set(paths.filter((path) => !published.has(path) || holdsSecrets(path)));
}

type Draft = { excused: Record<string, Excused>; changes: VouchedChange[]; pins: Map<string, Pin> };

/** The vouch as the ledger keeps it, and the paths that it gives under private names. */
export async function publishable(
  { excused, changes, pins }: Draft,
  present: Present,
): Promise<{ record: Omit<VouchRecord, "reason">; privatePaths: string[] }> {
  const { globs = [], files = [] } = Object.groupBy(pins.keys(), (name) => pins.get(name)!.glob ? "globs" : "files");
  const hidden = await privateAmong([...new Set([...files, ...changes.map(({ path }) => path)])], present);
  for (const glob of globs) {
    if ((await privateAmong(await filesMatching(glob, present), present)).size > 0) hidden.add(glob);
  }
  const nameOf = (path: string): string => hidden.has(path) ? privateNameOf(path, present) : path;
  const hashOf = (path: string, hash: string | undefined): string | undefined => {
    if (hash === undefined || !hidden.has(path) || isKeyed(hash)) return hash;
    nameCopy(present.root, hash, present.keys.keyed(hash));
    return present.keys.keyed(hash);
  };
  const excuses = Object.entries(excused).filter(([, { paths, packages, trees }]) =>
    trees || paths.length + packages.length > 0
  );
  const shown = {
    excused: Object.fromEntries(excuses.map(([run, it]) => [run, { ...it, paths: it.paths.map(nameOf) }])),
    changes: changes.map(({ path, run, before, after }) => {
      return { path: nameOf(path), run, before: hashOf(path, before), after: hashOf(path, after) };
    }),
  };
  const pinned = Array.from(pins, ([path, pin]) => {
    return hidden.has(path) ? [nameOf(path), { hash: hashOf(path, pin.hash), glob: pin.glob }] : [path, pin];
  });
  const diff = hashText(JSON.stringify(shown)).slice(0, 10);
  return { record: { diff, ...shown, pins: Object.fromEntries(pinned) }, privatePaths: [...hidden] };
}
