import { CockpitError } from "../base/errors.ts";
import { REPLY_FRAME_BYTES } from "../base/limits.ts";
import type { Session } from "./session.ts";

/** The room for the items of an operation that does its own paging. `otherwise` holds where the caller sets no size. */
export function roomForItems({ caller }: Session, otherwise: number = Infinity): number {
  return (caller.replyBytes ?? otherwise) - REPLY_FRAME_BYTES;
}

/** Where a `cursor` points. */
export function offsetOf(cursor: unknown): number {
  if (cursor === undefined) return 0;
  if (/^\d+$/.test(String(cursor))) return Number(cursor);
  throw new CockpitError("usage", "That cursor is not from a reply", "Pass the cursor of the last reply, or none");
}

/** The length of the longest of the lists at these dot paths. */
export function lengthAt(result: object, paths: readonly string[]): number {
  const at = (path: string): object => path.split(".").reduce((value, key) => Reflect.get(value, key), result);
  return Math.max(...paths.map((path) => (at(path) as unknown[]).length));
}

/**
 * Keeps `count` items of each list, from `skip` on, and says how to get the rest.
 * `offset` is the place in the whole at which the lists already start.
 */
export function pageOf<T extends object>(
  result: T,
  paths: readonly string[],
  skip: number,
  count: number,
  offset = 0,
): T {
  const end = skip + count;
  const sliced = (value: object, [key, ...rest]: string[]): object =>
    key === undefined
      ? (value as unknown[]).slice(skip, end)
      : { ...value, [key]: sliced(Reflect.get(value, key), rest) };
  const page = paths.reduce((value: object, path) => sliced(value, path.split(".")), result);
  return { ...page, ...(end < lengthAt(result, paths) && { truncated: true, cursor: String(offset + end) }) } as T;
}
