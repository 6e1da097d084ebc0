import type { Api } from "../../lib/app/operations.ts";
import type { ErrorCode } from "../../lib/base/errors.ts";
import { words } from "../words/common.ts";
import { token } from "./token.ts";

export type Name = keyof Api;
export type Input<N extends Name> = Api[N]["input"];
export type Result<N extends Name> = Api[N]["result"];

/** The server's refusal, or `offline` when it gave no answer, or `locked` when it does not know our token. */
export class ApiError extends Error {
  constructor(readonly code: ErrorCode | "offline" | "locked", message: string, readonly hint = "") {
    super(message);
  }
}

/** The reply as it came, so that a caller can tell without parsing it that nothing has changed. */
export async function callForText(name: Name, input: object): Promise<string> {
  let response: Response, text: string;
  try {
    response = await fetch(`/api/v1/${name.replaceAll(" ", "/")}`, {
      method: "POST",
      headers: { authorization: `Bearer ${token.peek()}`, "content-type": "application/json" },
      body: JSON.stringify(input),
    });
    text = await response.text();
  } catch {
    throw new ApiError("offline", words.unreachable, words.unreachableHint);
  }
  if (response.ok) return text;
  if (response.status === 401) throw new ApiError("locked", words.locked, words.lockedHint);
  const { code, message, hint } = JSON.parse(text).error;
  throw new ApiError(code, message, hint);
}

export async function call<N extends Name>(name: N, input: Input<N>): Promise<Result<N>> {
  return JSON.parse(await callForText(name, input));
}
