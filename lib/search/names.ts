import type { Searchable } from "./gather.ts";
import { adrNumber } from "./query.ts";

/** The start of an id: its kind and two characters or more, or four without the kind, since fewer match by chance. */
const START_OF_ID = /^(?:[a-z]+-[0-9a-z]{2,}|[0-9a-z]{4,})$/;

/** A test for whether a word names a record: by its id or the start of it, by its label, or by its alias. */
export function isNamedBy(typed: string): (record: Searchable) => boolean {
  const word = typed.toLowerCase();
  const number = adrNumber(word);
  const mayStartId = START_OF_ID.test(word);
  const hasKind = word.includes("-");
  const aliasEnding = `/${typed}`;

  function startsId(id: string): boolean {
    if (!mayStartId) return false;
    const from = hasKind ? 0 : id.indexOf("-") + 1;
    return id.includes("-") && id.startsWith(word, from);
  }
  return ({ kind, id, alias }) => {
    if (id === typed || alias === typed || alias?.endsWith(aliasEnding)) return true;
    // A thread's id is its topic, which is searched as text.
    if (kind === "thread") return false;
    // An ADR is listed under its label, and has its id as the alias.
    if (kind === "adr") return number === undefined ? startsId(alias ?? "") : adrNumber(id) === number;
    return startsId(id);
  };
}
