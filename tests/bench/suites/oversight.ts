import { Project } from "../../support/project.ts";
import { connectMcp, serve } from "../../support/servers.ts";
import { type Bench, median } from "../harness.ts";

const ACCOUNT = { summary: "Changed a constant", why: "To be measured" };
const QUESTION = { options: ["Yes", "No"], recommendation: 0, reason: "To be measured", wait_seconds: 0 };

/** A committed tree, with a history of reports and answered decisions. */
async function seasonedProject(bench: Bench, files: number, records: number) {
  const project = Project.create();
  const pathOf = (index: number) => `src/part${index % 100}/file${index}.py`;
  const edit = (index: number, value: number) =>
    project.write(pathOf(index), `# ${bench.words(8)}\ndef f():\n    return ${value}\n`);
  for (let index = 0; index < files; index++) edit(index, 0);
  await bench.events(project, 3 * records, 50, (index) => {
    const [id, question] = [String(1e7 + Math.floor(index / 3)), bench.words(8)];
    const file = { path: pathOf(index % files), blob: id.padStart(40, "0") };
    return [
      ["report.filed", { id: `report-${id}`, ...ACCOUNT, files: [file] }],
      ["decision.asked", {
        id: `decision-${id}`,
        question,
        ...QUESTION,
        rests_on: [],
        ground_texts: [],
        blocking: true,
      }],
      ["decision.answered", { id: `decision-${id}`, question, option: 0, choice: "Yes" }],
    ][index % 3];
  });
  await bench.settle();
  project.commit();
  await project.json(["status"]);
  return { project, pathOf, edit };
}

/** From just before the answer is sent until the sleeper's reply, so the answer's own write is included. */
async function timeWaking(bench: Bench, project: Project, size: string) {
  using sibling = project.worktree("sibling");
  await using person = await serve(project);
  for (const [where, tree] of [["this worktree", project], ["a sibling worktree", sibling]]) {
    await using agent = await connectMcp(tree);
    const times = [];
    for (let round = 0; round < 9; round++) {
      const [id] = /decision-\w+/.exec(await agent.text("cockpit_decide", { question: `${round}?`, ...QUESTION }));
      const woken = agent.text("cockpit_wait", { id }).then(() => performance.now());
      await new Promise((resolve) => setTimeout(resolve, 150));
      const start = performance.now();
      await person.call("answer", { id, option: 0 });
      times.push(await woken - start);
    }
    bench.report(`answer until wait wakes, in ${where}`, size, "MCP", median(times));
  }
}

export default async function (bench: Bench) {
  const [files, records] = bench.pick([100, 10], [10_000, 1_000]);
  const size = `${files} files, ${records} reports and decisions`;
  const { project, pathOf, edit } = await seasonedProject(bench, files, records);
  using _ = project;
  await bench.cases(project, size, [{ name: "check, clean", cli: () => ["check"], http: () => ["check"] }]);
  for (let index = 0; index < 10; index++) edit(index, 1);
  await bench.settle();
  const asked = (round: number) => ({ question: `Round ${round}?`, ...QUESTION });
  const reported = { files: [pathOf(20)], ...ACCOUNT };
  await bench.cases(project, size, [
    { name: "overview, 10 unreported", cli: () => ["status"], mcp: () => ["cockpit_overview"], http: () => ["status"] },
    { name: "prompt or stop hook", cli: () => ["check", "--hook", "claude"] },
    { name: "git hook", cli: () => ["check", "--hook", "git"] },
    { name: "diff", cli: () => ["diff"], mcp: () => ["cockpit_diff"], http: () => ["diff"] },
    { name: "agents", cli: () => ["agents"], mcp: () => ["cockpit_agents"], http: () => ["agents"] },
    { name: "decisions", cli: () => ["decisions"], mcp: () => ["cockpit_decisions"], http: () => ["decisions"] },
    {
      name: "report",
      before: (round) => edit(20, round + 1),
      cli: () => ["report", pathOf(20), "--summary", ACCOUNT.summary, "--why", ACCOUNT.why],
      mcp: () => ["cockpit_report", reported],
      http: () => ["report", reported],
    },
    { name: "decide", mcp: (round) => ["cockpit_decide", asked(round)], http: (round) => ["decide", asked(round)] },
  ]);
  await timeWaking(bench, project, size);
}
