import assert from "node:assert/strict";
import { hashText } from "../../lib/base/hash.ts";
import { CHINESE_BOARD, STATE } from "../board/boards.ts";
import { Project } from "../support/project.ts";
import { eventually, serve } from "../support/servers.ts";

/** `fetch` will not send a false Host, so this speaks HTTP itself. */
async function statusFor(port: number, path: string, headers: Record<string, string>) {
  using connection = await Deno.connect({ hostname: "127.0.0.1", port });
  const lines = Object.entries({ host: `127.0.0.1:${port}`, ...headers }).map((header) => header.join(": "));
  await connection.write(new TextEncoder().encode([`GET ${path} HTTP/1.1`, ...lines, "", ""].join("\r\n")));
  const reply = new Uint8Array(12);
  await connection.read(reply);
  return Number(new TextDecoder().decode(reply).slice(9));
}

Deno.test("Context Cockpit's routes answer with its shapes and status codes", async () => {
  using project = Project.create(CHINESE_BOARD);
  await using server = await serve(project);
  const post = (path: string, body: object) => server.request("POST", path, body);
  const { body: state } = await post("/api/tasks", { text: "new", unknown: 1 });
  assert.deepEqual(Object.keys(state), [
    "milestone",
    "tasks",
    "blockers",
    "handover_note",
    "content_hash",
    "raw_content",
  ]);
  assert.equal(state.content_hash, hashText(project.read(STATE)));
  const task_id = state.tasks.at(-1).id;
  assert.equal((await post("/api/tasks/toggle", { task_id, completed: true })).body.tasks.at(-1).completed, true);
  assert.equal((await server.request("DELETE", `/api/tasks/${task_id}`)).body.tasks.length, 3);
  assert.equal((await post("/api/tasks/delete", { task_id: "task-0a1b2c3d" })).body.tasks.length, 2);
  assert.equal((await post("/api/handover", { body: "x" })).body.handover_note.author, "Agent");
  assert.deepEqual((await post("/api/milestone", { title: "m" })).body.milestone, {
    title: "m",
    active_agent: "System",
  });
  const adr = { title: "abc", context: "12345", decision: "12345", consequence: "12345" };
  assert.equal((await post("/api/adrs", adr)).body.records.at(-1).id, "ADR-002");
  assert.match((await post("/api/prompt", {})).body.prompt, /豆包/);
  assert.equal((await server.request("GET", "/api/overview")).body.system.project_name, "账本");

  const missing = await post("/api/tasks/toggle", { task_id, completed: true });
  assert.deepEqual([missing.status, missing.body.detail], [404, `Task not found with ID: ${task_id}`]);
  const invalid = await post("/api/tasks", { text: "" });
  assert.deepEqual([invalid.status, invalid.body.detail[0].loc], [422, ["body", "text"]]);
  for (
    const [path, body] of [["/api/adrs", { ...adr, context: "abc" }], ["/api/prompt", { agent_type: "Cursor" }], [
      "/api/tasks/toggle",
      { task_id },
    ]]
  ) {
    assert.equal((await post(path, body)).status, 422, path);
  }
  project.write(STATE, new Uint8Array([0xff]));
  for (const path of ["/api/state", "/api/overview"]) {
    assert.match((await server.request("GET", path)).body.detail, /state\.md:1 is not valid UTF-8/);
  }
  Deno.removeSync(project.path(STATE));
  for (const path of ["/api/state", "/api/overview"]) assert.equal((await server.request("GET", path)).status, 404);
});

Deno.test("every operation that starts no program has a route, and refusals are logged as from HTTP", async () => {
  using project = Project.create();
  await using server = await serve(project);
  assert(project.exists(STATE));
  await server.call("task add", { text: "a", priority: 1 });
  assert.equal((await server.request("GET", "/api/v1/task/list?ready=true&limit=1")).body.tasks[0].priority, 1);
  assert.equal((await server.request("GET", "/api/v1/task/add?text=b")).status, 405);
  for (const name of ["run", "launch", "rerun", "init", "demo", "allow"]) {
    assert.equal((await server.request("POST", `/api/v1/${name}`, {})).status, 404, name);
  }
  assert.equal(
    (await server.request("POST", "/api/v1/task/add", { text: "x".repeat(9 * 2 ** 20) }).catch(() => ({ status: 413 })))
      .status,
    413,
  );
  assert.deepEqual((await server.call("log", { kind: "refused" })).events.map(({ via }) => via), ["http"]);
});

Deno.test("the token, Host and Origin are checked, also on the WebSocket", async () => {
  using project = Project.create();
  await using server = await serve(project, { env: { COCKPIT_TOKEN: "chosen" } });
  const { port } = server;
  const authorization = "Bearer chosen";
  const upgrade = {
    upgrade: "websocket",
    connection: "Upgrade",
    "sec-websocket-version": "13",
    "sec-websocket-key": btoa("0123456789abcdef"),
  };
  const cases = [
    ["/", {}, 200],
    ["/api/state", {}, 401],
    ["/api/state?token=chosen", {}, 401],
    ["/api/state", { authorization: "Bearer guess" }, 401],
    ["/api/state", { authorization }, 200],
    ["/api/state", { authorization, host: `[::1]:${port}` }, 200],
    ["/api/state", { authorization, host: "other.example" }, 400],
    ["/api/state", { authorization, origin: `http://127.0.0.1:${port}` }, 200],
    ["/api/state", { authorization, origin: "http://127.0.0.1:1" }, 403],
    ["/api/state", { authorization, origin: "http://127.0x0.1" }, 403],
    ["/ws/events", upgrade, 401],
    ["/ws/events?token=chosen", { ...upgrade, origin: "http://other.example" }, 403],
    ["/ws/events?token=chosen", upgrade, 101],
  ] as const;
  for (const [path, headers, status] of cases) {
    assert.equal(await statusFor(port, path, headers), status, `${path} ${JSON.stringify(headers)}`);
  }
});

Deno.test("/ws/events tells of writes by REST, by another process and by an editor", async () => {
  using project = Project.create(CHINESE_BOARD);
  await using server = await serve(project);
  const socket = new WebSocket(`ws://127.0.0.1:${server.port}/ws/events?token=${server.token}`);
  const messages: string[] = [];
  socket.onmessage = ({ data }) => messages.push(data);
  await new Promise((resolve) => socket.onopen = resolve);
  const heard = (...parts: string[]) =>
    eventually(() => messages.find((message) => parts.every((part) => message.includes(part))));
  socket.send("ping");
  await heard("pong");
  await server.request("POST", "/api/tasks", { text: "by REST" });
  const { type, filename, metadata } = JSON.parse(await heard("api_update"));
  assert.deepEqual([type, filename, metadata], ["context_updated", "state.md", {
    action: "add_task",
    task_text: "by REST",
  }]);
  await project.json(["task", "add", "by CLI"]);
  await heard("disk_modified", hashText(project.read(STATE)));
  project.write(".context/system.md", "edited");
  await heard("system.md", hashText("edited"));
  socket.close();
  await new Promise((resolve) => socket.onclose = resolve);
});

Deno.test("a taken port moves to the next free one", async () => {
  using project = Project.create();
  await using first = await serve(project);
  await using second = await serve(project, { port: first.port });
  assert(second.port > first.port && second.token !== first.token);
});
