import { relative, resolve } from "pathe";
import { CockpitError } from "../../base/errors.ts";
import type { Session } from "../../core/session.ts";
import { notIgnored } from "../../git/listings.ts";
import { statIfPresent } from "../../store/files.ts";
import { type Address, hasSelector } from "./claim_record.ts";

async function isPublic(address: Address, { cwd, workspace: { root, git } }: Session): Promise<boolean> {
  const { path } = address;
  // Standard output can hold anything that the command read.
  if (path === undefined) return !hasSelector(address);
  if (!git) return true;
  const meanings = [...new Set([cwd, root].map((folder) => relative(root, resolve(folder, path))))];
  const files = meanings.filter((meaning) => !meaning.startsWith("../") && statIfPresent(`${root}/${meaning}`));
  return files.length > 0 && (await notIgnored(root, files)).size === files.length;
}

/** Refusals are logged, and the reason for refusing a claim may quote any part of a file that it cites. */
export async function withholdPrivateReason(error: unknown, addresses: Address[], session: Session): Promise<void> {
  if (!(error instanceof CockpitError)) return;
  for (const address of addresses) {
    if (await isPublic(address, session).catch(() => false)) continue;
    error.publicMessage = "The reason is left out, as it may quote output that git does not publish";
    return;
  }
}
