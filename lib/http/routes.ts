import { OPERATIONS } from "../app/operations.ts";
import { importTasksOnly } from "../compat/import/operation.ts";
import { factsOf, fromWord } from "../core/fields.ts";
import { perform, refuse } from "../core/gate.ts";
import { shapeOf } from "../core/input.ts";
import type { AnyOperation } from "../core/operation.ts";
import { performOnce } from "../core/receipts.ts";
import type { Route } from "../core/route.ts";
import { SETUP_OPERATIONS } from "../setup/operations.ts";

/** The operations that have a route: those that start no program and are not set-up. */
export const SERVED_OPERATIONS: readonly AnyOperation[] = [...OPERATIONS, ...SETUP_OPERATIONS, importTasksOnly]
  .filter(({ effect, http }: AnyOperation) => (effect === "read" || effect === "write") && http !== false);

export function pathOf(operation: AnyOperation): string {
  return `/api/v1/${operation.name.replaceAll(" ", "/")}`;
}

/** POST takes the input as a JSON body. A read also answers GET, with the input in the query. */
export const OPERATION_ROUTES: Route[] = SERVED_OPERATIONS.flatMap((operation): Route[] => {
  const path = pathOf(operation);
  const post: Route = {
    method: "POST",
    path,
    async handle(request, caller) {
      // A body that cannot be read is logged like any other refused call.
      const input = await request.body().catch(async (error) => {
        throw await refuse(operation, {}, caller, error);
      }) as Record<string, unknown>;
      const key = operation.effect === "write" && request.headers.get("idempotency-key");
      return key ? performOnce(operation, input, caller, key) : perform(operation, input, caller);
    },
  };
  const get: Route = {
    method: "GET",
    path,
    handle: ({ url }, caller) => perform(operation, fromQuery(operation, url), caller),
  };
  return operation.effect === "read" ? [post, get] : [post];
});

function fromQuery(operation: AnyOperation, { searchParams }: URL): Record<string, unknown> {
  const shape = shapeOf(operation);
  return Object.fromEntries([...searchParams.keys()].map((key) => {
    const { type = "string", isList = false } = Object.hasOwn(shape, key) ? factsOf(shape[key]!) : {};
    const values = searchParams.getAll(key).map((word) => fromWord(type, word));
    return [key, isList ? values : values.at(-1)];
  }));
}
