import assert from "node:assert/strict";
import { Project } from "../support/project.ts";
import { connectMcp, eventually } from "../support/servers.ts";
import { entry, START, threadOf } from "../threads/arbitraries.ts";

const WATERCOOLER = { args: ["--tools", "watercooler"] };
const size = (text) => new TextEncoder().encode(text).length;

Deno.test("all ten Watercooler tools work with its argument names and without code_path", async () => {
  using project = Project.create();
  await using mcp = await connectMcp(project, { env: { WATERCOOLER_AGENT: "Claude@Code" } });
  const topic = "feature-login";
  const calls = {
    whoami: [{}, /^You are: Claude \(tester\)/],
    say: [{ topic, title: "Steps", body: "Three", agent_func: "Claude:pm" }, /Role: pm.*Ball flipped to: Codex/s],
    ack: [{ topic, title: "", body: "", code_path: "", agent_func: "" }, /Ball remains with: Codex/],
    handoff: [{ topic, note: "", target_agent: null, code_path: project.root }, /Ball handed off to: Codex/],
    set_status: [{ topic, status: "in_review", code_path: "." }, /Status: IN_REVIEW/],
    list_threads: [
      { open_only: null, limit: 50, cursor: null, format: "markdown" },
      /Waiting on Others\n- \*\*feature-login/,
    ],
    read_thread: [{ topic, from_entry: 0, limit: 100, format: "markdown" }, /Steps.*Three.*Ack/s],
    sync: [{ action: "status" }, /local-only/],
    reindex: [{}, /\[feature-login\]/],
    health: [{}, /Status: Healthy/],
  };
  const listed = (await mcp.client.listTools()).tools.map(({ name }) => name).filter((name) =>
    name.startsWith("water")
  );
  assert.deepEqual(listed.sort(), Object.keys(calls).map((name) => `watercooler_v1_${name}`).sort());
  for (const [name, [input, reply]] of Object.entries(calls)) {
    assert.match(await mcp.text(`watercooler_v1_${name}`, input), reply);
  }
  await mcp.text("watercooler_v1_say", { topic: "new", title: "t", body: "b", create_if_missing: false });
  assert.equal((await mcp.json("watercooler_v1_read_thread", { topic: "new", format: "json" })).entry_count, 1);
});

Deno.test("the name that signs is the name whose turn it is, from the handshake, the environment or agent_func", async () => {
  const ways = [
    ["Claude", { name: "claude-code" }, {}],
    ["Claude", { env: { WATERCOOLER_AGENT: "Claude@Code" } }, { agent_func: "Claude:pm" }],
    ["GPT5", {}, { agent_func: "GPT5:critic" }],
  ];
  for (const [name, connection, declared] of ways) {
    using project = Project.create();
    await using mcp = await connectMcp(project, { ...connection, args: ["--tools", "threads"] });
    await mcp.text("cockpit_say", { topic: "plan", title: "t", body: "b", ...declared });
    assert.doesNotMatch(await mcp.text("cockpit_list_threads"), /Your Turn|unread/);
    await project.json(["handoff", "plan", "--to", name]);
    assert.equal((await project.json(["read", "plan"])).entries[0].agent, `${name} (tester)`);
    assert.match(await mcp.text("cockpit_list_threads"), /Your Turn\n- \*\*plan.*1 unread/s);
    assert.match(await mcp.text("cockpit_overview"), /Your turn:\n +plan/);
  }
});

Deno.test("a failure sets isError, and a call meant for another project writes nothing here", async () => {
  using project = Project.create();
  using other = Project.create();
  await using mcp = await connectMcp(project, WATERCOOLER);
  assert.ok((await mcp.call("watercooler_v1_read_thread", { topic: "none" })).isError);
  const refused = await mcp.call("watercooler_v1_say", { topic: "plan", title: "t", body: "b", code_path: other.root });
  assert.ok(refused.isError);
  assert.match(refused.text, /Leave code_path out/);
  assert.ok(!project.exists(".context/threads") && !other.exists(".context"));
});

Deno.test("a long thread comes newest first within the budget, and its pages hold each entry once", async () => {
  const entries = Array.from(
    { length: 60 },
    (_, index) => entry(`entry-${index}`, { clock: START + index, body: "字".repeat(index === 30 ? 9000 : 150) }),
  );
  using project = Project.create({ ".context/threads/plan.md": threadOf(...entries) });
  await using mcp = await connectMcp(project, { name: "Codex" });
  const indexes = (text) => Array.from(text.matchAll(/^## \[(\d+)\]/gm), (match) => Number(match[1]));
  const seen = [];
  let cursor;
  do {
    const page = await mcp.text("cockpit_read_thread", { topic: "plan", cursor });
    assert.ok(size(page) <= 8000);
    seen.push(...indexes(page));
    assert.equal((await project.json(["threads", "--as", "Codex"])).threads[0].unread, 60 - seen.length);
    cursor = /with cursor (\d+)/.exec(page)?.[1];
  } while (cursor);
  assert.deepEqual(seen, entries.map((_, index) => 59 - index));
  assert.ok(
    (await mcp.text("cockpit_read_thread", { topic: "plan", from_entry: 30, limit: 1 })).includes(entries[30].body),
  );
  assert.deepEqual(indexes(await mcp.text("cockpit_read_thread", { topic: "plan", limit: 2 })), [59, 58]);
  assert.equal((await project.json(["read", "plan"])).entries.length, 60);
});

Deno.test("a long list of threads, or a page of JSON, keeps to the budget", async () => {
  using project = Project.create();
  const entries = Array.from({ length: 80 }, (_, index) => entry(`entry-${index}`));
  for (let index = 0; index < 200; index++) project.write(`.context/threads/t${index}.md`, threadOf(...entries));
  await using mcp = await connectMcp(project, WATERCOOLER);
  const list = await mcp.text("watercooler_v1_list_threads");
  assert.ok(size(list) <= 8000);
  assert.match(list, /200 total.*cursor/s);
  const page = await mcp.json("watercooler_v1_read_thread", { topic: "t0", format: "json" });
  assert.equal(page.entries.at(-1).index, 79);
  assert.equal(Number(page.cursor), page.entries[0].index - 1);
});

Deno.test("a thread is a resource, whose subscribers hear of another process's entry", async () => {
  using project = Project.create();
  const write = (title) => project.json(["say", "登录", "--title", title, "--body", "b"]);
  await write("one");
  await using mcp = await connectMcp(project);
  const uri = `cockpit://threads/${encodeURIComponent("登录")}`;
  const heard = [];
  mcp.client.fallbackNotificationHandler = (notification) => Promise.resolve(void heard.push(notification.params.uri));
  await mcp.client.subscribeResource({ uri });
  await write("two");
  await eventually(() => heard.includes(uri));
  assert.equal((await mcp.client.readResource({ uri })).contents[0].text, project.read(".context/threads/登录.md"));
});
