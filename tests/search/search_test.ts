import assert from "node:assert/strict";
import { find } from "../../lib/search/find.ts";
import { CockpitError } from "../../lib/base/errors.ts";
import { Session } from "../../lib/core/session.ts";
import { callerIn } from "../support/in_process.ts";
import { posix, testNeeding } from "../support/needs.ts";
import { Project } from "../support/project.ts";
import { connectMcp } from "../support/servers.ts";
import { entry, threadOf } from "../threads/arbitraries.ts";

const record = (id, title, body = "", facts = {}) => ({ kind: "task", id, title, body, ...facts });
const holding = (records) => ({ search: () => [{ key: "test", version: undefined, load: () => records }] });

async function searchIn(lookups, query, filters = {}) {
  using project = Project.create({}, { git: false });
  const caller = { ...callerIn(project).session().caller, app: { lookups: () => lookups } };
  return await find({ query, ...filters }, new Session(caller, {}));
}

async function found(records, query, filters = {}) {
  return (await searchIn([holding(records)], query, filters)).hits.map(({ id }) => id);
}

Deno.test("a title beats a body, a whole word a part of one, and a phrase scattered words", async () => {
  const records = [record("part", "x", "catalog"), record("body", "x", "the log"), record("title", "log", "the x")];
  assert.deepEqual(await found(records, "log"), ["title", "body", "part"]);
  const pair = [
    record("apart", "x", "token has expiry"),
    record("phrase", "x", "has token expiry"),
    record("one", "token"),
  ];
  assert.deepEqual(await found(pair, "token expiry"), ["phrase", "apart"]);
  assert.deepEqual(await found(pair, '"token expiry"'), ["phrase"]);
});

Deno.test("identifiers are found in any naming style, and punctuation is no pattern", async () => {
  const records = [
    record("camel", "x", "calls parseThreadFile()"),
    record("snake", "x", "def parse_thread(text)"),
    record("apart", "x", "parse the thread"),
    record("symbols", "x", "a C++ file, src/a.b[0]"),
  ];
  for (const query of ["parseThread", "parse_thread()", "PARSE-THREAD"]) {
    assert.deepEqual((await found(records, query)).sort(), ["camel", "snake"]);
  }
  for (const query of ["c++", "a.b[0]"]) assert.deepEqual(await found(records, query), ["symbols"]);
  assert.deepEqual(await found(records, ".*"), []);
  assert.deepEqual(await found(records, "apart"), ["apart"]);
});

Deno.test("Chinese needs no spaces, and accents, case and width do not matter", async () => {
  const records = [
    record("zh", "方案", "建议先做本地缓存，五分钟过期"),
    record("fr", "Café ＡＰＩ"),
    record("other", "存款"),
  ];
  for (const query of ["缓存", "本地缓存", "缓存过期", "缓"]) assert.deepEqual(await found(records, query), ["zh"]);
  for (const query of ["cafe api", "CAFE\u0301"]) assert.deepEqual(await found(records, query), ["fr"]);
});

Deno.test("a snippet is one short line around the match, wherever that is", async () => {
  const body = `${"é🚀 한글\n".repeat(500)}the needle is here${" and more".repeat(500)}`;
  const [{ snippet }] = (await searchIn([holding([record("a", "x", body)])], "needle")).hits;
  assert.match(snippet, /^….*the needle is here.*…$/);
  assert.ok(snippet.length < 170 && snippet.isWellFormed());
});

Deno.test("filters narrow by kind, author, status and date, and a wrong one is refused", async () => {
  const records = [
    record("a", "word", "", { author: "Claude (dev)", status: "open", time: "2026-03-01T23:00:00Z" }),
    record("b", "word", "", { kind: "entry", author: "Codex (dev)", status: "IN_REVIEW", time: "2026-03-02" }),
    record("c", "word", "", { kind: "adr" }),
  ];
  const only = async (filters) => (await found(records, "word", filters)).sort().join("");
  assert.deepEqual([await only({ kind: "tasks, ADR" }), await only({ kind: "thread" })], ["ac", "b"]);
  assert.deepEqual([await only({ author: "claude" }), await only({ status: "in review" })], ["a", "b"]);
  assert.deepEqual([await only({ until: "2026-03-01" }), await only({ since: "2026-03-02" })], ["a", "b"]);
  await assert.rejects(only({ kind: "tsak" }), { hint: /Did you mean "task"/ });
  await assert.rejects(only({ since: "01/02/2026" }), { code: "usage" });
});

Deno.test("a miss says which word found nothing, and one damaged kind does not stop the rest", async () => {
  const damaged = { search: () => Promise.reject(new CockpitError("damaged", "state.md:3 is broken", "Fix it")) };
  const { words, unsearched } = await searchIn([damaged, holding([record("a", "cache")])], "cache zebra");
  assert.deepEqual(words, [{ word: "cache", records: 1 }, { word: "zebra", records: 0 }]);
  assert.deepEqual(unsearched, ["state.md:3 is broken"]);
});

Deno.test("a hand edit of the same length is seen at once, by a running server and through the caches", async () => {
  using project = Project.create();
  for (let thread = 0; thread < 12; thread++) {
    const entries = Array.from({ length: 100 }, (_, index) => entry(`entry-${thread}x${index}`, { body: "common" }));
    project.write(`.context/threads/t${thread}.md`, threadOf(...entries));
  }
  // Only files older than the racy window are cached.
  await new Promise((resolve) => setTimeout(resolve, 3_100));
  await using mcp = await connectMcp(project);
  const first = await mcp.text("cockpit_search", { query: "common" });
  assert.match(first, /^1200 matches.*cursor 20/s);
  assert.notEqual(await mcp.text("cockpit_search", { query: "common", cursor: "20" }), first);
  assert.ok(project.exists(".context/.local/cache/search.json"));
  assert.equal((await project.json(["search", "common"])).hits.length, 1200);

  const path = ".context/threads/t3.md";
  project.write(path, project.read(path).replace("common", "zebras").replace("Ball: Codex", "Ball: Other"));
  Deno.removeSync(project.path(".context/threads/t4.md"));
  assert.match(await mcp.text("cockpit_search", { query: "zebras" }), /^1 match\nentry-3x0/);
  assert.equal((await project.json(["search", "common"])).total, 1099);
  assert.deepEqual((await project.json(["status", "--as", "Other"])).my_turn.map(({ topic }) => topic), ["t3"]);
});

testNeeding([posix], "one query ranks the records of every feature together", async () => {
  using project = Project.create({ "data.txt": "" });
  await project.json(["task", "add", "Feed the zebra"]);
  await project.json(["adr", "add", "Stripes", "--decision", "Keep the zebra"]);
  await project.json(["handover", "The zebra is fed"]);
  await project.json(["say", "animals", "--title", "News", "--body", "A zebra arrived"]);
  const run = await project.json(["run", "--dep", "data.txt", "--", "echo", "zebra"]);
  await project.json(["claim", "The zebra echoes", "--run", run.id]);
  const { hits } = await project.json(["search", "zebra"]);
  assert.deepEqual(hits.map(({ kind }) => kind).sort(), ["adr", "claim", "entry", "handover", "run", "task"]);
  assert.deepEqual((await project.json(["search", "zebra", "feed"])).hits.map(({ kind }) => kind), ["task"]);
  for (const { id, snippet } of hits) {
    assert.match(snippet, /zebra/);
    await project.json(["show", id]);
  }
});

Deno.test("a record is found by any spelling of its id or label, and leads those that mention it", async () => {
  using project = Project.create();
  const call = callerIn(project);
  await call("adr add", { title: "Cache in memory", decision: "Keep an LRU" });
  const adr = await call("adr add", { title: "Cache on disk", decision: "Use files" });
  const { task_id } = await call("task add", { text: "Apply ADR-002" });
  await call("task add", { text: "Draft ADR-20" });
  const { entry_id } = await call("say", { topic: "plan", title: "Look", body: `See ${task_id}` });
  const ids = async (query) => (await call("search", { query })).hits.map(({ id }) => id);
  for (const query of ["ADR-2", "adr-002", "ADR 2", "adr2"]) assert.deepEqual(await ids(query), ["ADR-002", task_id]);
  for (const query of [adr.id, adr.id.slice(4)]) assert.deepEqual(await ids(query), ["ADR-002"]);
  for (const query of [task_id.slice(5), task_id.slice(5, 10), task_id.slice(0, -2), task_id.toUpperCase()]) {
    assert.deepEqual(await ids(query), [task_id, entry_id]);
  }
  assert.deepEqual(await ids(entry_id.slice(6)), [entry_id]);
  assert.deepEqual(await ids("entry"), [], "a kind alone names no record");
});

Deno.test("highlights cover what matched, as it is written in the record", async () => {
  const records = [record("a", "Cafe\u0301 ﬁles 🚀 Café", "calls parse_thread on ｃａｆｅ")];
  const [hit] = (await searchIn([holding(records)], "cafe caf files parseThread")).hits;
  const marked = (part) => hit.highlights[part].map((span) => hit[part].slice(...span));
  assert.deepEqual(marked("title"), ["Cafe\u0301", "ﬁles", "Café"]);
  assert.deepEqual(marked("snippet"), ["parse_thread", "ｃａｆｅ"]);
});
