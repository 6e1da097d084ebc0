// Which command a person meant, who typed one that does not exist.

import { askIfMeant, likelyMeant } from "../base/suggest.ts";
import { COMMANDS } from "./commands.ts";

function shownNames(): string[] {
  return COMMANDS.filter(({ cli }) => !cli?.hidden).map(({ name }) => name);
}

/** For a first word: the commands that end in it, as "task done" does in "done", or else the nearest first words. */
export function suggestCommand(word: string): string {
  const names = shownNames();
  const withGroup = names.filter((name) => name.endsWith(` ${word}`));
  if (withGroup.length > 0) return askIfMeant(withGroup);
  const firstWords = new Set([...names.flatMap((name) => name.split(" ", 1)), "--version"]);
  return askIfMeant(likelyMeant(word, firstWords));
}

/**
 * For the word after a group's name: the command that needs no group, as "show" in "task show", or else the nearest
 * verbs. The group's name is left out of the comparison, or "task show" would be near "task drop".
 */
export function suggestVerb(group: string, word: string): string {
  const names = shownNames();
  if (names.includes(word)) return askIfMeant([word]);
  const verbs = names.filter((name) => name.startsWith(`${group} `)).map((name) => name.slice(group.length + 1));
  return askIfMeant(likelyMeant(word, verbs).map((verb) => `${group} ${verb}`));
}
