import * as z from "zod/mini";
import { CockpitError } from "../base/errors.ts";
import { didYouMean } from "../base/suggest.ts";
import * as field from "./fields.ts";
import type { Grants } from "./grants.ts";
import type { AnyOperation, Shape } from "./operation.ts";

/** A call whose arguments do not fit, with each problem by field. */
export class InputError extends CockpitError {
  constructor(readonly problems: { field: string; message: string; isMissing?: boolean }[], hint: string) {
    super("usage", problems.slice(0, 5).map(({ field, message }) => `${field} ${message}`).join("; "), hint);
  }
}

export const PAGING = {
  limit: field.optional(field.integer("Most items; lifts the 8 KB cap", 1)),
  cursor: field.optional(field.id("From a cut reply")),
};

const pagedShapes = new WeakMap<AnyOperation, Shape>();

/** Every field that an operation takes. */
export function shapeOf(operation: AnyOperation): Shape {
  if (!operation.pages) return operation.input;
  return pagedShapes.getOrInsertComputed(operation, () => ({ ...operation.input, ...PAGING }));
}

const schemas = new WeakMap<Shape, Map<string, z.ZodMiniObject>>();

/** The schema of an object that has only these of a shape's fields. */
function schemaOf(shape: Shape, names: string[]): z.ZodMiniObject {
  const build = (): z.ZodMiniObject => z.strictObject(Object.fromEntries(names.map((name) => [name, shape[name]!])));
  return schemas.getOrInsertComputed(shape, () => new Map()).getOrInsertComputed(names.join(), build);
}

/** Checks arguments against the fields of an operation, or of another thing that takes input. */
export function parseInput(shape: Shape, raw: unknown): Record<string, unknown> {
  // Some clients send null for an argument that they leave out.
  const isObject = typeof raw === "object" && raw !== null && !Array.isArray(raw);
  const given = isObject ? Object.fromEntries(Object.entries(raw).filter(([, value]) => value != null)) : undefined;
  const names = Object.keys(shape);
  // Building a schema costs more than checking with it, so none is built for a field that was rightly left out.
  const needed = names.filter((name) => !field.isOptional(shape[name]!) || given && name in given);
  if (given && needed.length + Object.keys(given).length === 0) return given;
  const parsed = schemaOf(shape, needed).safeParse(given ?? raw, { error: explain, reportInput: true });
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const unknown = issues.flatMap((issue) => issue.code === "unrecognized_keys" ? issue.keys : [])[0];
  throw new InputError(
    issues.map(({ path, message, code, input }) => ({
      field: path.join(".") || "The call",
      message,
      isMissing: code === "invalid_type" && input === undefined,
    })),
    `${unknown ? didYouMean(unknown, names) : ""}It takes: ${names.join(", ") || "no arguments"}`,
  );
}

/** The paths that a call names outside the workspace. A malformed call names none, and the gate will refuse it. */
export function namedGrants(operation: AnyOperation, raw: unknown): Partial<Grants> | undefined {
  if (!operation.grants) return undefined;
  try {
    return operation.grants(parseInput(shapeOf(operation), raw));
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function explain(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case "invalid_type":
      if (issue.input === undefined) return "is missing";
      return `must be of type ${issue.expected === "int" ? "integer" : issue.expected}`;
    case "invalid_value":
      return `must be one of: ${issue.values.join(", ")}`;
    case "too_small":
      return `must ${issue.origin === "number" ? "be" : "have a length of"} at least ${issue.minimum}`;
    case "too_big":
      return `must ${issue.origin === "number" ? "be" : "have a length of"} at most ${issue.maximum}`;
    case "unrecognized_keys":
      return `has an unknown argument: ${issue.keys.slice(0, 5).map((key) => `"${key.slice(0, 40)}"`).join(", ")}`;
    default:
      return "is not valid";
  }
}
