import { CockpitError } from "../../base/errors.ts";
import { hashText } from "../../base/hash.ts";
import { isWithin, parentOf } from "../../base/paths.ts";
import type { Workspace } from "../../core/workspace.ts";
import { listRawNames } from "../../git/listings.ts";
import { blobIdsOfFiles } from "../../git/objects.ts";

/**
 * The hash of all that lies at or below a name that is not UTF-8. The runtime shows such a name with U+FFFD in place of
 * the bad bytes and cannot open it, so git does the reading.
 */
export async function hashUndecodable({ root, git }: Workspace, path: string): Promise<string> {
  if (!git) {
    throw new CockpitError("unavailable", `The name of ${path} is not UTF-8`, "Rename it, or run `git init`");
  }
  const decoder = new TextDecoder();
  const folder = parentOf(path.slice(0, path.indexOf("\ufffd")));
  const names = (await listRawNames(root, folder)).filter((name) => isWithin(path, decoder.decode(name)));
  const start = new TextEncoder().encode(`${root}/`);
  const blobs = await blobIdsOfFiles(root, names.map((name) => Uint8Array.of(...start, ...name)), { unfiltered: true });
  if (blobs.includes(undefined)) {
    throw new CockpitError("unavailable", `Git cannot read all of ${path}`, "Check its permissions, or rename it");
  }
  return hashText(names.map((name, at) => `${name.toHex()} ${blobs[at]}`).sort().join("\n"));
}
