/** Why a call failed. Each front end maps a code to its own status once; nothing ever matches on the message. */
export type ErrorCode =
  /** The call is malformed: a missing, unknown or ill-typed argument. */
  | "usage"
  /** The call is well formed, but a rule forbids it. */
  | "refused"
  | "not_found"
  /** What the caller saw has since changed, or someone else holds it. */
  | "conflict"
  /** Input past a limit. */
  | "too_large"
  /** A path outside the sandbox's grants, or a missing token. */
  | "forbidden"
  /** A stored file cannot be understood; it is left as it is. */
  | "damaged"
  /** The disk, a lock or another program failed; the same call may work later. */
  | "unavailable"
  | "internal";

/** The one error that users see: what was attempted, what blocked it, and what to do next. */
export class CockpitError extends Error {
  /** What the caller has not been told yet. It is due in the next reply, even if that is a refusal. */
  notices: string[] = [];
  /** What the ledger says in place of a message that may quote something private. */
  publicMessage?: string;

  constructor(readonly code: ErrorCode, message: string, readonly hint: string, options?: ErrorOptions) {
    super(message, options);
  }

  toJSON(): { code: ErrorCode; message: string; hint: string; notices?: string[] } {
    const { code, message, hint, notices } = this;
    return { code, message, hint, ...notices.length > 0 && { notices } };
  }
}

const DISK_HINTS: Record<string, string> = {
  ENOSPC: "Free some disk space, then retry",
  EDQUOT: "Free some disk space, then retry",
  EROFS: "Work in a folder that is writable",
  EACCES: "Check the owner and permissions of that path",
  EPERM: "Check the owner and permissions of that path",
  EISDIR: "A folder stands where a file is expected; move it away",
  ENOTDIR: "A file stands where a folder is expected; move it away",
  EIO: "Check the disk, then retry",
};

/** Gives any thrown value a code and a next step, so that no front end shows a stack trace. */
export function asCockpitError(thrown: unknown): CockpitError {
  if (thrown instanceof CockpitError) return thrown;
  const message = thrown instanceof Error ? thrown.message : String(thrown);
  const options = { cause: thrown };
  if (thrown instanceof Deno.errors.NotCapable) {
    const attempt = message.replace(/, (run again|specify the required).*/s, "");
    const hint = "Work inside a project (name it with --repo DIR); `cockpit allow PATH` grants data outside it";
    return new CockpitError("forbidden", `Outside the sandbox: ${attempt}`, hint, options);
  }
  const diskHint = DISK_HINTS[(thrown as { code?: string } | null)?.code ?? ""];
  if (diskHint) return new CockpitError("unavailable", message, diskHint, options);
  return new CockpitError("internal", message, "This is a bug; set COCKPIT_DEBUG=1 to see where it arose", options);
}

/** As a `catch`, for a side task that must not fail the call where git or the disk does. It gives an empty list. */
export function noneIfUnavailable(error: unknown): never[] {
  if (asCockpitError(error).code === "unavailable") return [];
  throw error;
}
