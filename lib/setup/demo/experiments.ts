import { CockpitError } from "../../base/errors.ts";
import { writeAtomic } from "../../store/write_atomic.ts";
import type { Stage } from "./stage.ts";
import { PAPER } from "./study_files.ts";

export const ANALYST = "analyst";

export type Claimed = { id: string; text: string };

function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

/** Runs the first steps of the pipeline, which use no grader, and claims what they found. */
export async function describeTypos(stage: Stage, python: string): Promise<string> {
  const analyst = stage.as(ANALYST);
  const prepared = await stage.run(ANALYST, python, "prepare.py");
  const words = Object.keys(stage.readJson<object>("data/vocabulary.json")).length;
  await analyst("claim", { text: `The vocabulary has ${words} words`, run: prepared, match: "(\\d+) words" });

  const run = await stage.run(ANALYST, python, "describe.py");
  const [, share] = /^neighbour,\d+,(.+)$/m.exec(Deno.readTextFileSync(`${stage.root}/results/typos.csv`))!;
  const text = `${percent(Number(share))} of slips onto a neighbouring key fit more than one word`;
  return (await analyst("claim", { text, run, path: "results/typos.csv", key: "[kind=neighbour].ambiguous" })).id;
}

/** Grades the three methods, and claims their accuracies and what follows from them. */
export async function compareMethods(
  stage: Stage,
  python: string,
  basis: { hypothesis: string; premises: string[] },
): Promise<Claimed> {
  const analyst = stage.as(ANALYST);
  async function evaluate(method: string, subject: string): Promise<{ accuracy: number; id: string }> {
    const address = {
      run: await stage.run(ANALYST, python, "evaluate.py", method),
      path: `results/${method}.json`,
      key: "accuracy",
    };
    const { accuracy } = stage.readJson<{ accuracy: number }>(address.path);
    const claim = (share: number): Promise<Claimed> =>
      analyst("claim", { text: `${subject} corrects ${percent(share)} of the typos`, ...address });
    // An overstated figure, so that the log has a refusal to show.
    if (method === "keyboard") await expectRefusal(claim(0.999));
    return { accuracy, id: (await claim(accuracy)).id };
  }
  await evaluate("plain", "Taking the first candidate");
  const frequency = await evaluate("frequency", "Taking the commonest candidate");
  const keyboard = await evaluate("keyboard", "Weighing candidates by the keyboard");
  const points = (100 * (keyboard.accuracy - frequency.accuracy)).toFixed(1);
  const text = `Knowing the keyboard gains ${points} points over word frequency alone`;
  return await analyst("claim", { text, rests_on: [keyboard.id, frequency.id], ...basis });
}

export async function expectRefusal(call: Promise<unknown>): Promise<void> {
  try {
    await call;
  } catch (error) {
    if (!(error instanceof CockpitError && error.code === "refused")) throw error;
  }
}

/** Grades two methods on three samples of the typos each, claims their means, and writes the paper that quotes them. */
export async function sweepToPaper(stage: Stage, python: string): Promise<void> {
  const analyst = stage.as(ANALYST);
  let paper = PAPER.text;
  for (const method of ["frequency", "keyboard"]) {
    for (const seed of ["1", "2", "3"]) {
      await stage.run(ANALYST, python, "sample.py", "--method", method, "--seed", seed);
    }
    const selection = { script: "sample.py", where: [`method=${method}`] };
    await analyst("compare claim", { ...selection, id: method });
    const { mean, std } = (await analyst("compare", { ...selection, group_by: ["method"] })).groups[0]!;
    const points = (share: number): string => (100 * share).toFixed(1);
    paper = paper.replaceAll(`${method.toUpperCase()}_MEAN`, points(mean!));
    paper = paper.replaceAll(`${method.toUpperCase()}_STD`, points(std!));
  }
  writeAtomic(`${stage.root}/${PAPER.path}`, paper, { durable: false });
}

/** Three settings of one flag, each tried after a look at the last, and nothing gained. cockpit notices by itself. */
export async function tuneInCircles(stage: Stage, python: string): Promise<void> {
  for (const smoothing of ["0.5", "2", "4"]) {
    const id = await stage.run(ANALYST, python, "tune.py", "--smoothing", smoothing);
    await stage.as(ANALYST)("show", { id });
  }
}
