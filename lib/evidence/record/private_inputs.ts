// What a run knew that must not be published. It can pass into what the run prints, writes or looks for.

import { isSecretName } from "../execute/secrets/names.ts";
import { isKeyed } from "../inputs/clone_key.ts";
import type { RunRecord } from "../runs/run_record.ts";
import { type FinishedRun, variableOf } from "./finished_run.ts";

/** A shorter word is too common to give anything away. */
const SECRET_WORD = /[\p{L}\p{N}]{4,}/gu;

export function readPrivateFile({ files, outside, trees = [] }: Partial<RunRecord>): boolean {
  const treeHashes = trees.flatMap((tree) => [tree.hash, tree.ignoredHash]);
  return [...Object.values({ ...files, ...outside }), ...treeHashes].some((hash) => hash && isKeyed(hash));
}

/** Whether a secret reached the run through a file, an argument or a variable. */
export function knewSecrets(record: Partial<RunRecord>, finished: FinishedRun): boolean {
  return readPrivateFile(record) || secretWords(finished).size > 0;
}

export function holdsSecretWord(text: string, finished: FinishedRun): boolean {
  return wordsIn([text]).intersection(secretWords(finished)).size > 0;
}

/** The words that were masked in the command, and those of the secret variables that the run was given or read. */
function secretWords(finished: FinishedRun): Set<string> {
  const { invocation, command, observation, present } = finished;
  return present.once("secret words", () => {
    const names = [...Object.keys(invocation.env ?? {}), ...observation.variables].filter(isSecretName);
    const values = names.map((name) => variableOf(name, finished) ?? "");
    return wordsIn([...invocation.command, ...values]).difference(wordsIn(command));
  });
}

function wordsIn(texts: string[]): Set<string> {
  return new Set(texts.join(" ").match(SECRET_WORD));
}
