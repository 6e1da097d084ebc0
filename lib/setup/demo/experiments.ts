import type { Stage } from "./stage.ts";

export const ANALYST = "analyst";

export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

/** Runs the first steps of the pipeline, which use no grader, and claims what they found. */
export async function describeTypos(stage: Stage, python: string) {
  const analyst = stage.as(ANALYST);
  const prepared = await stage.run(ANALYST, python, "prepare.py");
  const words = Object.keys(stage.readJson<object>("data/vocabulary.json")).length;
  await analyst("claim", { text: `The vocabulary has ${words} words`, run: prepared, match: "(\\d+) words" });

  const described = await stage.run(ANALYST, python, "describe.py");
  const [, share] = /^neighbour,\d+,(.+)$/m.exec(Deno.readTextFileSync(`${stage.root}/results/typos.csv`))!;
  const text = `${percent(Number(share))} of slips onto a neighbouring key fit more than one word`;
  await analyst("claim", { text, run: described, path: "results/typos.csv", key: "[kind=neighbour].ambiguous" });
  return { prepared };
}

/** Grades the three methods, and claims their accuracies and what follows from them. */
export async function compareMethods(
  stage: Stage,
  python: string,
  leaning: { hypothesis?: string; premises?: string[] },
) {
  const analyst = stage.as(ANALYST);
  async function evaluate(method: string, subject: string) {
    const run = await stage.run(ANALYST, python, "evaluate.py", method);
    const path = `results/${method}.json`;
    const { accuracy } = stage.readJson<{ accuracy: number }>(path);
    const text = `${subject} corrects ${percent(accuracy)} of the typos`;
    return { accuracy, id: (await analyst("claim", { text, run, path, key: "accuracy" })).id };
  }
  const plain = await evaluate("plain", "Taking the first candidate");
  const frequency = await evaluate("frequency", "Taking the commonest candidate");
  const keyboard = await evaluate("keyboard", "Weighing candidates by the keyboard");
  const points = (100 * (keyboard.accuracy - frequency.accuracy)).toFixed(1);
  const text = `Knowing the keyboard gains ${points} points over word frequency alone`;
  const gain = await analyst("claim", { text, rests_on: [keyboard.id, frequency.id], ...leaning });
  return { plain, frequency, keyboard, gain: { id: gain.id, points } };
}
