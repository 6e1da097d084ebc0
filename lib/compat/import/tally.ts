/** What an import did, by kind of record. */
export class Tally {
  readonly added: Record<string, number> = {};
  readonly left_out: Record<string, number> = {};
  /** Each as "place: what is wrong". Everything else is still imported. */
  readonly unreadable: string[] = [];

  count(outcome: "added" | "left_out", kind: string, amount = 1): void {
    if (amount > 0) this[outcome][kind] = (this[outcome][kind] ?? 0) + amount;
  }
}
