// Files with git's skip-worktree bit, which a sparse checkout sets on all that it leaves off the disk.

import { shellWord } from "../platform/shell.ts";
import { listFolder } from "../store/files.ts";
import { isConfigOn } from "./config.ts";
import type { Repository } from "./repository.ts";

/** The usual version of the index has no room for the bit, so git moves to a later one while any file has it. */
const PLAIN_INDEX_VERSION = 2;

/** False in an ordinary checkout, and found without starting git. The index must exist. */
export function mayHaveSkippedFiles({ dir }: Repository): boolean {
  using index = Deno.openSync(`${dir}/index`);
  // Four bytes of signature, then the version.
  const header = new Uint8Array(8);
  index.readSync(header);
  // A damaged index is reported by whatever needs git to read it.
  if (new TextDecoder().decode(header.subarray(0, 4)) !== "DIRC") return false;
  if (new DataView(header.buffer).getUint32(4) > PLAIN_INDEX_VERSION) return true;
  // A split index keeps most entries in a second file, with a version of its own.
  return listFolder(dir).some(({ name }) => name.startsWith("sharedindex."));
}

/** The command, for git's root, that brings a skipped `file` back. In a sparse checkout it brings all of `folder`. */
export async function commandToCheckOut({ top }: Repository, folder: string, file: string): Promise<string> {
  if (!await isConfigOn(top, "all", "core.sparseCheckout")) {
    return `git update-index --no-skip-worktree ${shellWord(file)} && git restore ${shellWord(file)}`;
  }
  // Outside cone mode only a pattern for the files themselves overrides one that excludes a subfolder.
  const pattern = await isConfigOn(top, "all", "core.sparseCheckoutCone") ? folder : `/${folder}/**`;
  return `git sparse-checkout add ${shellWord(pattern)}`;
}
