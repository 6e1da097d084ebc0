import type { Api } from "../../lib/app/operations.ts";
import type { ErrorCode } from "../../lib/base/errors.ts";
import { words } from "../words/common.ts";
import { token } from "./token.ts";

export type Name = keyof Api;
export type Input<N extends Name> = Api[N]["input"];
export type Result<N extends Name> = Api[N]["result"];

/** What is wrong with one argument of a call. */
export interface ArgumentProblem {
  /** The argument's name in the API, which means nothing to the person. */
  field: string;
  /** The rest of a sentence that starts with its name, as in "must be one line". */
  message: string;
  /** What was sent for it. */
  sent: unknown;
}

/**
 * The server's refusal, or one of the page's own codes:
 * - offline: it gave no answer.
 * - locked: it does not know our token.
 * - saved: an earlier attempt at this write got through, but its result is not to be had.
 */
export class ApiError extends Error {
  constructor(
    readonly code: ErrorCode | "offline" | "locked" | "saved",
    message: string,
    readonly hint = "",
    readonly problems: ArgumentProblem[] = [],
  ) {
    super(message);
  }
}

/**
 * The reply as it came, so that a caller can tell without parsing it that nothing has changed. Of all the writes that
 * are sent with one `key`, the server makes only the first.
 */
export async function callForText(name: Name, input: object, key?: string): Promise<string> {
  let response: Response, text: string;
  try {
    response = await fetch(`/api/v1/${name.replaceAll(" ", "/")}`, {
      method: "POST",
      headers: {
        authorization: `Bearer ${token.peek()}`,
        "content-type": "application/json",
        ...key && { "idempotency-key": key },
      },
      body: JSON.stringify(input),
    });
    text = await response.text();
  } catch {
    throw new ApiError("offline", words.unreachable, words.unreachableHint);
  }
  if (response.ok) return text;
  if (response.status === 401) throw new ApiError("locked", words.locked, words.lockedHint);
  throw refusalOf(text, input);
}

export async function call<N extends Name>(name: N, input: Input<N>, key?: string): Promise<Result<N>> {
  const result = JSON.parse(await callForText(name, input, key));
  if (result.result_lost) throw new ApiError("saved", words.savedEarlier);
  return result;
}

function refusalOf(reply: string, input: object): ApiError {
  const { error: { code, message, hint, key_used }, problems } = JSON.parse(reply);
  // The key belongs to the typed words. The other arguments may have changed since the first attempt.
  if (key_used) return new ApiError("saved", words.savedEarlier);
  if (!problems) return new ApiError(code, message, hint);
  // The server's message and hint are for programmers, and list the API's names.
  const found = (problems as Omit<ArgumentProblem, "sent">[]).map(({ field: path, message }) => {
    const [field = ""] = path.split(".");
    return { field, message, sent: Reflect.get(input, field) };
  });
  return new ApiError(code, found.map(({ message }) => `${words.whatWasEntered} ${message}`).join("; "), "", found);
}
