import assert from "node:assert/strict";
import { contentsOf } from "../../support/installed.ts";
import { Project } from "../../support/project.ts";

const HEADER = "# cache — Thread\nStatus: OPEN\nBall: Codex (ops)\nTopic: cache\nCreated: 2026-03-01T09:00:00Z\n";
const entry = (minute, title) =>
  `\n---\nEntry: Claude (ops) 2026-03-01T09:${minute}:00Z\nRole: planner\nType: Note\nTitle: ${title}\n\nAbout ${title}.\n`;

Deno.test("a threads folder outside the repository is imported once, and then only what is new", async () => {
  using project = Project.create();
  using source = Project.create({
    "cache.md": HEADER + entry(10, "Warm it"),
    "index.md": "# Watercooler Index\n\n| Topic | Status |\n|---|---|\n| cache | OPEN |\n",
  }, { git: false });
  const before = contentsOf(source);
  assert.deepEqual((await project.json(["import", source.root])).added, { threads: 1, entries: 1 });
  assert.deepEqual((await project.json(["import", source.root])).added, {});
  assert.deepEqual(contentsOf(source), before);
  assert.deepEqual((await project.json(["threads"])).threads.map(({ topic }) => topic), ["cache"]);

  await project.json(["say", "cache", "--title", "Said here", "--body", "Agreed"]);
  source.write("cache.md", (HEADER + entry(10, "Warm it") + entry(20, "Measure it")).replaceAll("\n", "\r\n"));
  assert.deepEqual((await project.json(["import", source.path("cache.md")])).added, { threads: 1, entries: 1 });
  const { entries } = await project.json(["read", "cache"]);
  assert.deepEqual(entries.map(({ title }) => title).sort(), ["Measure it", "Said here", "Warm it"]);
});

Deno.test("an unreadable thread is named, and the others still arrive", async () => {
  using project = Project.create({
    ".watercooler/cache.md": HEADER + entry(10, "Warm it"),
    ".watercooler/bad.md": Uint8Array.of(35, 32, 0xe9),
  });
  const { code, stdout } = await project.cli(["import", "."]);
  assert.equal(code, 1);
  assert.match(stdout, /threads 1, entries 1\n[^]*bad\.md:1 is not valid UTF-8/);
});
