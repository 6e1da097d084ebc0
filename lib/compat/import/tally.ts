/** What an import did, by kind of record. */
export class Tally {
  readonly added: Record<string, number> = {};
  readonly left_out: Record<string, number> = {};
  /** Each as "place: what is wrong". Everything else is still imported. */
  readonly unreadable: string[] = [];
  /** The added tasks that are done or dropped. */
  finished = 0;
  /** The links between tasks that the board cannot hold, which are described in the tasks' notes instead. */
  links_in_notes = 0;
  /** The old ids of tasks imported before whose title or state now differs from the board's. */
  readonly differing: string[] = [];

  count(outcome: "added" | "left_out", kind: string, amount = 1): void {
    if (amount > 0) this[outcome][kind] = (this[outcome][kind] ?? 0) + amount;
  }
}
