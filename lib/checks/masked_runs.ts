// A run's command is published with its variables' values and its secrets masked. Only the clone that ran it can tell
// whether they were those of a listed check.

import { MASK } from "../evidence/execute/secrets/text.ts";
import { wordsOf } from "../evidence/observe/plain_script.ts";
import type { RunRecord } from "../evidence/runs/run_record.ts";
import type { Check } from "./listed.ts";

/** Whether the run had the check's command, for all that its masked record shows. */
export function mayBeMaskedRunOf({ masked, folder, command }: RunRecord, check: Check): boolean {
  if (!masked || folder !== ".") return false;
  const words = wordsOf(check.command);
  return command.length === words.length && command.every((word, at) => mayStandFor(word, words[at]!));
}

function mayStandFor(maskedWord: string, word: string): boolean {
  const [start = "", ...pieces] = maskedWord.split(MASK);
  const end = pieces.pop();
  if (end === undefined) return word === start;
  if (!word.startsWith(start)) return false;
  let matchedTo = start.length;
  for (const piece of pieces) {
    const found = word.indexOf(piece, matchedTo);
    if (found < 0) return false;
    matchedTo = found + piece.length;
  }
  return word.slice(matchedTo).endsWith(end);
}
