/**
 * The two sides of a file that git left with conflict markers, and their base if git wrote it. Where it did not, the
 * base has only what both sides share. Undefined if there are no markers.
 */
export function splitConflicts(text: string): [base: string, ours: string, theirs: string] | undefined {
  const sides: [string, string, string] = ["", "", ""];
  let [side, size, found]: [0 | 1 | 2 | undefined, number, boolean] = [undefined, 0, false];
  for (const line of text.split(/(?<=\n)/)) {
    const marker = /^\ufeff?(<{7,}|\|{7,}|={7,}|>{7,})(?:\s|$)/.exec(line)?.[1] ?? "";
    const next = marker.length === size ? marker[0] : undefined;
    if (side === undefined && marker[0] === "<") [side, size] = [1, marker.length];
    else if (side === 1 && next === "|") side = 0;
    else if (side !== undefined && side !== 2 && next === "=") side = 2;
    else if (side === 2 && next === ">") [side, found] = [undefined, true];
    else for (const index of side === undefined ? [0, 1, 2] as const : [side]) sides[index] += line;
  }
  return found && side === undefined ? sides : undefined;
}
