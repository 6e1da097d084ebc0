/** The fields less those that are undefined or hold nothing, which keeps records small. */
export function withoutEmpty<T extends object>(fields: T): T {
  const isEmpty = (value: unknown): boolean =>
    value === undefined || (typeof value === "object" && value !== null && Object.keys(value).length === 0);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value))) as T;
}
