/** "a, b and 3 more". */
export function shortList(names: readonly string[], countMax: number): string {
  return names.slice(0, countMax).join(", ") + (names.length > countMax ? ` and ${names.length - countMax} more` : "");
}
