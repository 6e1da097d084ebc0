import { compareMethods, describeTypos } from "./experiments.ts";
import type { Stage } from "./stage.ts";

/** A day of work on the study, by two agents. */
export async function playStory(stage: Stage, python: string): Promise<void> {
  await describeTypos(stage, python);
  await stage.commit("Make the typos and describe them");
  await compareMethods(stage, python, {});
  await stage.run("reviewer", python, "-m", "unittest", "tests.test_grader");
  await stage.commit("Compare the three methods");
}
