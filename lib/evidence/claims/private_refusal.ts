import { CockpitError } from "../../base/errors.ts";
import type { Session } from "../../core/session.ts";
import { meaningsOf } from "../../core/typed_path.ts";
import { notIgnored } from "../../git/listings.ts";
import { statIfPresent } from "../../store/files.ts";
import { type Address, hasSelector } from "./claim_record.ts";

async function isPublic(address: Address, session: Session): Promise<boolean> {
  const { root, git } = session.workspace;
  const { path } = address;
  // Standard output can hold anything that the command read.
  if (path === undefined) return !hasSelector(address);
  if (!git) return true;
  const files = meaningsOf(session, path).filter((meaning) => statIfPresent(`${root}/${meaning}`));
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
