import { clip, printable } from "./text.ts";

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

interface SystemFailure {
  /** "refused" if no retry could help. The default is "unavailable". */
  code?: ErrorCode;
  /** In plain words, where the system's own would puzzle. */
  cause?: string;
  hint: string;
}

const SYSTEM_FAILURES: Record<string, SystemFailure> = {
  ENOSPC: { hint: "Free some disk space, then retry" },
  EDQUOT: { hint: "Free some disk space, then retry" },
  EROFS: { hint: "Work in a folder that is writable" },
  EACCES: { hint: "Check the owner and permissions of that path" },
  EPERM: { hint: "Check the owner and permissions of that path" },
  EIO: { hint: "Check the disk, then retry" },
  EMFILE: { hint: "Raise the limit on open files with `ulimit -n`, then retry" },
  EISDIR: { cause: "it is a folder, where a file is expected", hint: "Name a file, or move that folder away" },
  ENOTDIR: { cause: "a file stands where a folder is expected", hint: "Check the path, or move that file away" },
  EEXIST: { cause: "something else already has that name", hint: "Move it away, then retry" },
  ELOOP: { cause: "its symbolic links lead in a circle", hint: "Remove the link, or point it at a real path" },
  ENAMETOOLONG: { code: "refused", cause: "the name is too long for the disk", hint: "Check the path, or shorten it" },
  E2BIG: { code: "refused", cause: "its arguments are too long to pass on", hint: "Put the long text in a file" },
};

const HOLDS_NUL: SystemFailure = {
  code: "refused",
  cause: "a path or an argument cannot hold a NUL character",
  hint: "Remove that character",
};

const OTHER_SYSTEM_FAILURE: SystemFailure = { hint: "Check the path that it names, then retry" };

/** The most of a path that a message repeats. */
const QUOTED_PATH_BYTES_MAX = 200;

/** Undefined if the error did not come from the operating system, whose errors have codes such as ENOENT. */
function systemFailureOf(thrown: unknown): SystemFailure | undefined {
  const code = (thrown as { code?: unknown } | null)?.code;
  if (typeof code !== "string" || !/^E[A-Z\d]+$/.test(code)) return undefined;
  // The runtime stops a NUL before it reaches the system, and gives it no code of its own.
  if (code === "EINVAL" && /\bnul byte\b/i.test((thrown as Error).message)) return HOLDS_NUL;
  return SYSTEM_FAILURES[code] ?? OTHER_SYSTEM_FAILURE;
}

/** The runtime's message has the path or the program in single quotes. */
function inPlainWords(message: string, cause: string): string {
  const [start, end] = [message.indexOf("'"), message.lastIndexOf("'")];
  if (start === end) return `${message}: ${cause}`;
  return `Cannot use "${printable(clip(message.slice(start + 1, end), QUOTED_PATH_BYTES_MAX))}": ${cause}`;
}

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
  const failure = systemFailureOf(thrown);
  if (failure) {
    const { code = "unavailable", cause, hint } = failure;
    return new CockpitError(code, cause ? inPlainWords(message, cause) : message, hint, options);
  }
  return new CockpitError("internal", message, "This is a bug; set COCKPIT_DEBUG=1 to see where it arose", options);
}

/** As a `catch`, for a side task that must not fail the call where git or the disk does. It gives an empty list. */
export function noneIfUnavailable(error: unknown): never[] {
  if (asCockpitError(error).code === "unavailable") return [];
  throw error;
}
