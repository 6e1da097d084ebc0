import type { AnyOperation } from "../core/operation.ts";

export function completionOperations(_commands: () => readonly AnyOperation[]): AnyOperation[] {
  return [];
}
