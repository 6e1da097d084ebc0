import type { CockpitError } from "../../base/errors.ts";
import { InputError } from "../../core/input.ts";

/** The `detail` of a failed HTTP call, which is what clients of Context Cockpit read. */
export function errorDetail(error: CockpitError): string | object[] {
  if (!(error instanceof InputError)) return error.message;
  return error.problems.map(({ field, message, isMissing }) => ({
    type: isMissing ? "missing" : "value_error",
    loc: ["body", ...field.split(".")],
    msg: `${field} ${message}`,
    input: null,
  }));
}
