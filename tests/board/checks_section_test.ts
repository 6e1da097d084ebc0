import assert from "node:assert/strict";
import { parseChecks } from "../../lib/board/format/checks_section.ts";

const read = (text: string) => parseChecks(text, "system.md").map(({ name, command }) => [name, command]);

Deno.test("checks are read as people write them", () => {
  const section = [
    "- test: `npm test` (takes a minute)",
    "* **lint**: `npm run lint:all`",
    "- `types`: `tsc --noEmit`",
    "1. build: make all",
    "- `cargo test`",
    "- test：``echo `date` ok``",
    "- Keep these quick",
    "- later:",
    "<!-- - old: `false` -->",
  ];
  const text = ["\ufeff# System", "## 4. Checks", ...section, "## Rules", "- other: `rm x`"].join("\r\n");
  assert.deepEqual(read(text), [
    ["test", "npm test"],
    ["lint", "npm run lint:all"],
    ["types", "tsc --noEmit"],
    ["build", "make all"],
    ["cargo test", "cargo test"],
    ["test-2", "echo `date` ok"],
  ]);
  assert.deepEqual(read("## 检查\n\n- 测试：`pytest`\n"), [["测试", "pytest"]]);
});

Deno.test("no two checks get one name, even where a name looks numbered already", () => {
  const names = (...typed: string[]) =>
    read(`## Checks\n${typed.map((name, at) => `- ${name}: \`make ${at}\``).join("\n")}`).map(([name]) => name);
  assert.deepEqual(names("test", "test", "test-2"), ["test", "test-3", "test-2"]);
  assert.deepEqual(names("test-2", "test", "test", "test"), ["test-2", "test", "test-3", "test-4"]);
});

Deno.test("only a heading that is just that word lists checks", () => {
  assert.deepEqual(read("## Environment\n- **Test**: `npm test`\n## Health checks\n- db: `pg_isready`\n"), []);
});
