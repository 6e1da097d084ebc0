import { asCockpitError, CockpitError, type ErrorCode } from "../base/errors.ts";
import { REQUEST_BYTES_MAX } from "../base/limits.ts";
import { errorDetail } from "../compat/context_cockpit/errors.ts";
import { InputError } from "../core/input.ts";

const STATUS: Record<ErrorCode, number> = {
  usage: 422,
  refused: 400,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  forbidden: 403,
  damaged: 500,
  unavailable: 500,
  internal: 500,
};

export function jsonResponse(body: object, status = 200): Response {
  return Response.json(body, { status, headers: { "cache-control": "no-store", "x-content-type-options": "nosniff" } });
}

export function errorResponse(thrown: unknown): Response {
  if (Deno.env.get("COCKPIT_DEBUG")) console.error(thrown);
  const error = asCockpitError(thrown);
  // By field, so that a form can name each in its own words.
  const problems = error instanceof InputError
    ? error.problems.map(({ field, message }) => ({ field, message }))
    : undefined;
  return jsonResponse({ detail: errorDetail(error), error, problems }, STATUS[error.code]);
}

/** The JSON body of a request; an empty body is an empty object. */
export async function readBody(request: Request): Promise<unknown> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of request.body ?? []) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > REQUEST_BYTES_MAX) {
      const message = `The body is larger than ${REQUEST_BYTES_MAX / 2 ** 20} MB`;
      throw new CockpitError("too_large", message, "Send less at once");
    }
  }
  if (size === 0) return {};
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(await new Blob(chunks).bytes()));
  } catch {
    throw new InputError([{ field: "body", message: "is not valid JSON in UTF-8" }], "Send one JSON object");
  }
}
