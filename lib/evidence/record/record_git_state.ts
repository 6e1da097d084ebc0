import { currentCommit } from "../../git/refs.ts";
import { hashGitState, NOTHING, uncommittedChanges } from "../inputs/git_state.ts";
import { gitCallsIn, topicsOf } from "../observe/git_calls.ts";
import type { GitTopic, RunRecord } from "../runs/run_record.ts";
import { textOfCommand } from "./command_scripts.ts";
import type { FinishedRun } from "./finished_run.ts";
import { statFile } from "./snapshot.ts";

/** Equals no hash, because it is not known which state git answered from. */
const CHANGED_DURING_RUN = "changed";

/** A plain hash of these could be used to guess a password in an uncommitted edit, or in a remote's address. */
const PRIVATE_TOPICS: GitTopic[] = ["changes", "config"];

/** These read the git directory themselves, so nothing tells what was asked. */
const IMPORTS_GIT_LIBRARY = /\b(import|from|require)[ ("']+(pygit2|dulwich|isomorphic-git|nodegit)\b/;
const ALL_TOPICS: GitTopic[] = ["head", "tags", "refs", "changes", "tracked", "config"];

/** The state of git, as far as the run asked about it. */
export async function recordGitState(run: RunRecord, finished: FinishedRun): Promise<RunRecord["gitState"]> {
  const { observation, present, git } = finished;
  if (git.refusal) return undefined;
  const mayCallUnseen = observation.blindSpots.size > 0 && !observation.observers.has("strace");
  const text = textOfCommand(finished);
  const inScripts = mayCallUnseen ? gitCallsIn(text).flatMap(topicsOf) : [];
  if (IMPORTS_GIT_LIBRARY.test(text)) inScripts.push(...ALL_TOPICS);
  const state: RunRecord["gitState"] = {};
  for (const topic of new Set([...observation.gitQuestions.topics(), ...inScripts])) {
    const hash = await hashGitState(topic, present);
    if (await changedDuringRun(topic, run, finished)) state[topic] = CHANGED_DURING_RUN;
    else state[topic] = PRIVATE_TOPICS.includes(topic) && hash !== NOTHING ? present.keys.keyed(hash) : hash;
  }
  return Object.keys(state).length > 0 ? state : undefined;
}

async function changedDuringRun(topic: GitTopic, run: RunRecord, finished: FinishedRun): Promise<boolean> {
  const { present, before, observation } = finished;
  const { git } = present.workspace;
  if (!git) return false;
  if (topic === "head") return await currentCommit(git) !== (run.commit ?? null);
  // Where the run may write unseen, every file is an input, and an edit during the run is noticed as such.
  if (topic !== "changes" || observation.blindSpots.size > 0) return false;
  const isOthersEdit = (path: string): boolean =>
    !observation.wrote(path) && !run.outputs?.[path] && before.stats.has(path) &&
    before.stats.get(path)!.stamp !== statFile(present.root, path)?.stamp;
  return (await uncommittedChanges(git, present)).some(([path]) => isOthersEdit(path));
}
