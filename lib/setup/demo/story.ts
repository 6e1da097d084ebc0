// A day of work on the study. The actors are scripted, but each step is a real operation and each figure is computed.

import { writeAtomic } from "../../store/write_atomic.ts";
import {
  ANALYST,
  type Claimed,
  compareMethods,
  describeTypos,
  expectRefusal,
  sweepToPaper,
  tuneInCircles,
} from "./experiments.ts";
import type { Stage } from "./stage.ts";
import { LATER_TEST } from "./study_files.ts";

const REVIEWER = "reviewer";
const OWNER = "owner";

/** The ids of the tasks that the story works on. */
type Tasks = Record<"typos" | "grader" | "corrector" | "compare" | "tune" | "realTypos", string>;

export async function playStory(stage: Stage, python: string): Promise<void> {
  const tasks = await planTheWork(stage);
  await buildTheBench(stage, python, tasks);
  await stage.commit("Make the typos, and test the grader and the corrector");
  const gain = await testTheHypothesis(stage, python, tasks);
  await stage.commit("Compare the three methods");
  await getStuck(stage, python, tasks, gain);
  await stage.commit("Try other smoothings, and ask how to go on");
  await sweepToPaper(stage, python);
  await stage.commit("Grade the methods on samples, and draft the paper");
}

async function planTheWork(stage: Stage): Promise<Tasks> {
  const owner = stage.as(OWNER);
  const add = async (text: string, ...after: string[]): Promise<string> =>
    (await owner("task add", { text, after })).task_id;
  await owner("milestone", { title: "Decide whether the corrector should know the keyboard", owner: ANALYST });
  const typos = await add("Make typos from the corpus, and describe them");
  const grader = await add("Test that the grader rejects near misses");
  const corrector = await add("Test that the corrector prefers neighbouring keys");
  const compare = await add("Compare the plain, frequency and keyboard methods", typos, grader);
  const tune = await add("Tune the keyboard method's smoothing", compare);
  const realTypos = await add("Check the result on typos that people really made", compare);
  await add("Add doubled letters to the kinds of typo", typos);
  const writeUp = await add("Write up the result", tune, realTypos);
  await owner("plan", {
    stages: [
      {
        title: "Build the bench",
        out: "Typos, and a tested grader",
        tasks: [typos, grader, corrector],
        needs: ["run"],
      },
      { title: "Compare the methods", out: "An accuracy for each", tasks: [compare], needs: ["claim"] },
      { title: "Confirm and publish", out: "A short report", tasks: [tune, realTypos, writeUp], human: true },
    ],
  });
  return { typos, grader, corrector, compare, tune, realTypos };
}

/** Take, work, verify, finish. The first task is refused until its test is fixed; for the second, nothing has to run. */
async function proveTheTests(stage: Stage, tasks: Tasks): Promise<void> {
  const reviewer = stage.as(REVIEWER);
  const writeTest = (text: string): void => writeAtomic(`${stage.root}/${LATER_TEST.path}`, text, { durable: false });
  await reviewer("task take", { task_id: tasks.corrector });
  writeTest(LATER_TEST.text.replace('keyboard("carf"), "card"', 'keyboard("carf"), "cart"'));
  await stage.verify(REVIEWER, "failing");
  await expectRefusal(reviewer("task done", { task_id: tasks.corrector }));
  writeTest(LATER_TEST.text);
  await reviewer("report", {
    files: [LATER_TEST.path],
    summary: "Test that a neighbouring key beats a commoner word",
    why: "Nothing showed that the keyboard method differs from the frequency method",
    task: tasks.corrector,
  });
  await stage.verify(REVIEWER, "passing");
  await reviewer("task done", { task_id: tasks.corrector });

  await reviewer("task take", { task_id: tasks.grader });
  await stage.verify(REVIEWER, "passing");
  await reviewer("task done", { task_id: tasks.grader });
}

async function buildTheBench(stage: Stage, python: string, tasks: Tasks): Promise<void> {
  const analyst = stage.as(ANALYST);
  const reviewer = stage.as(REVIEWER);
  await proveTheTests(stage, tasks);
  await analyst("task take", { task_id: tasks.typos });
  await analyst("task done", { task_id: tasks.typos, evidence: [await describeTypos(stage, python)] });
  await analyst("stage", { id: "1", status: "done" });

  const { id } = await reviewer("decide", {
    question: "Should a guess that is one letter off earn half a point?",
    options: ["No, only the exact word counts", "Yes, half a point"],
    recommendation: 0,
    reason: "Every typo is already one letter off, so doing nothing would score half",
  });
  // Only a person may answer, so this one comes as it would from the web board.
  await stage.as(OWNER, "http")("answer", { id, option: 0, comment: "A wrong word is wrong" });
  await reviewer("answer adr", { id, title: "Grade by exact match" });
}

async function testTheHypothesis(stage: Stage, python: string, tasks: Tasks): Promise<Claimed> {
  const analyst = stage.as(ANALYST);
  await analyst("task take", { task_id: tasks.compare });
  await analyst("hypothesis", { id: "H1", label: "Knowing the keyboard beats word frequency alone" });
  const { premises } = await analyst("premise", {
    text: "Most real typos hit a neighbouring key, as most of the synthetic ones do",
    risk: "high",
    used_by: "H1",
    grounds: ["config.json"],
  });
  const gain = await compareMethods(stage, python, { hypothesis: "H1", premises: premises.map(({ id }) => id) });
  await analyst("hypothesis", { id: "H1", status: "verified" });
  await analyst("task done", { task_id: tasks.compare, evidence: [gain.id] });
  await analyst("stage", { id: "2", status: "done" });
  await analyst("adr add", {
    title: "Weigh candidates by the keyboard",
    context: "Many typos fit more than one word, and the commonest word is often not the one that was meant.",
    decision: "Multiply each candidate's count by the likelihood of the slip that leads from it to the typo.",
    consequence: "The corrector needs a table of neighbouring keys for each layout.",
    evidence: [gain.id],
  });
  return gain;
}

async function getStuck(stage: Stage, python: string, tasks: Tasks, gain: Claimed): Promise<void> {
  const analyst = stage.as(ANALYST);
  const reviewer = stage.as(REVIEWER);
  await analyst("stage", { id: "3", status: "active" });
  await analyst("hypothesis", { id: "H2", label: "Another smoothing corrects more typos" });
  await tuneInCircles(stage, python);

  const topic = "keyboard-result";
  const result = { title: "The keyboard method wins", body: `${gain.text}. I would write it up.`, links: [gain.id] };
  await analyst("say", { topic, ...result, target_agent: REVIEWER });
  await reviewer("say", {
    topic,
    title: "The typos were made with the table that corrects them",
    body: "`prepare.py` and the corrector share `spell/keyboard.py`, so the gain is partly built in. " +
      "It needs real typos before anyone relies on it. Do you agree?",
    role: "critic",
    target_agent: stage.viewer,
  });
  await reviewer("decide", {
    question: "Where should real typos come from?",
    options: ["Have volunteers retype the corpus", "Use a public list of misspellings", "Publish with synthetic ones"],
    recommendation: 0,
    reason: "Public lists mostly hold errors of spelling, not slips of the finger",
    grounds: [gain.id],
    blocking: true,
    task: tasks.realTypos,
  });
  await analyst("handover", {
    note: "The three methods are compared, and H1 holds on synthetic typos. Three smoothings changed nothing. " +
      `Next: answer the thread ${topic}, and settle where real typos come from.`,
  });
  await analyst("task take", { task_id: tasks.tune });
}
