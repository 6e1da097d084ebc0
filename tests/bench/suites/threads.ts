import { writeAtomic } from "../../../lib/store/write_atomic.ts";
import { Project } from "../../support/project.ts";
import { connectMcp, serve } from "../../support/servers.ts";
import { entry, START, threadOf } from "../../threads/arbitraries.ts";
import { type Bench, median } from "../harness.ts";

/** Writes the threads, and gives a maker of words from their vocabulary. */
export function writeThreads(bench: Bench, project: Project, threads: number, length: number) {
  const vocabulary = bench.words(5_000).split(" ");
  // Squaring favours the first words, as real text does.
  const word = () => vocabulary[Math.floor(bench.random() ** 2 * vocabulary.length)];
  const words = (count: number) => Array.from({ length: count }, word).join(" ");
  for (let thread = 0; thread < threads; thread++) {
    const entries = Array.from({ length }, (_, index) =>
      entry(`entry-${thread}x${index}`, {
        agent: index % 2 ? "Codex (dev)" : "Claude (dev)",
        ball: index % 2 ? "Claude (dev)" : "Codex (dev)",
        title: words(5),
        body: words(40) + (index % 10 ? "" : " — 先做本地缓存"),
        clock: START + index * 1000,
      }));
    project.write(`.context/threads/topic-${thread}.md`, threadOf(...entries).replaceAll("plan", `topic-${thread}`));
  }
  return words;
}

/** `say` in a long thread and in a short one, taken in turns so that both meet the same load. */
async function sayInLongThread(bench: Bench) {
  const lengths = [10, bench.pick(1_000, 10_000)];
  await using cleanUp = new AsyncDisposableStack();
  const callers = [];
  for (const length of lengths) {
    const project = cleanUp.use(Project.create());
    const words = writeThreads(bench, project, 1, length);
    project.commit();
    // The floor: every entry changes the header, so the whole file is replaced and synced.
    const bytes = Deno.readFileSync(project.path(".context/threads/topic-0.md"));
    const replace = () => writeAtomic(project.path(".git/copy.md"), bytes);
    await bench.time("Replace a thread's file", `a thread of ${length}`, "disk", replace);
    const mcp = cleanUp.use(await connectMcp(project));
    const server = cleanUp.use(await serve(project));
    const posting = () => ({ topic: "topic-0", title: words(5), body: words(40) });
    callers.push({
      CLI: () => project.json(["say", "topic-0", "--title", words(5), "--body", words(40)]),
      MCP: () => mcp.text("cockpit_say", posting()),
      HTTP: () => server.call("say", posting()),
    });
  }
  await bench.settle();
  for (const [via, rounds] of [["CLI", 15], ["MCP", 41], ["HTTP", 41]]) {
    const times = [[], []];
    for (let round = 0; round < rounds; round++) {
      for (const [index, caller] of callers.entries()) {
        const start = performance.now();
        await caller[via]();
        times[index].push(performance.now() - start);
      }
    }
    const [short, long] = times.map(median);
    bench.report("Say", `a thread of ${lengths[0]}`, via, short);
    bench.report("Say", `a thread of ${lengths[1]}`, via, long);
    bench.report("Say, against a short thread", `a thread of ${lengths[1]}`, via, long / short, "×");
  }
}

export default async function (bench: Bench) {
  await sayInLongThread(bench);
  const [threads, length] = bench.pick([10, 10], [200, 50]);
  using project = Project.create();
  const words = writeThreads(bench, project, threads, length);
  await bench.settle();
  const topic = (round: number) => `topic-${round % threads}`;
  const posting = (round: number) => ({ topic: topic(round), title: words(5), body: words(40) });
  await bench.cases(project, `${threads} threads of ${length}`, [
    { name: "List threads", mcp: () => ["cockpit_list_threads"], cli: () => ["threads"], http: () => ["threads"] },
    {
      name: "Read a thread",
      mcp: (round) => ["cockpit_read_thread", { topic: topic(round) }],
      cli: (round) => ["read", topic(round)],
      http: (round) => ["read", { topic: topic(round) }],
    },
    {
      name: "Search",
      mcp: () => ["cockpit_search", { query: words(2) }],
      cli: () => ["search", words(2)],
      http: () => ["search", { query: words(2) }],
    },
    { name: "Overview", mcp: () => ["cockpit_overview"], cli: () => ["status"], http: () => ["status"] },
    { name: "Doctor", mcp: () => ["cockpit_health"], cli: () => ["doctor"], http: () => ["doctor"] },
    { name: "Reindex", mcp: () => ["cockpit_reindex"], cli: () => ["reindex"], http: () => ["reindex"] },
    {
      name: "Say",
      mcp: (round) => ["cockpit_say", posting(round)],
      cli: (round) => ["say", topic(round), "--title", words(5), "--body", words(40)],
      http: (round) => ["say", posting(round)],
    },
  ]);
}
