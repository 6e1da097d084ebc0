import type { AnyOperation, ResultOf } from "./operation.ts";

/** A result as text, after whatever the caller has yet to hear. */
export function renderResult(operation: AnyOperation, result: ResultOf<AnyOperation>): string {
  return withNotices(operation.render(result), result);
}

export function withNotices(text: string, { notices = [] }: { notices?: string[] }): string {
  return [...notices.map((notice) => `Notice: ${notice}`), text].join("\n");
}
