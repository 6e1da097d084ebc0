import assert from "node:assert/strict";
import { readText, stillHolds } from "../../lib/store/text_file.ts";
import { Project } from "../support/project.ts";

Deno.test("a replacement character that was typed is text, and an invalid byte in its place is not", () => {
  using project = Project.create({ "note.md": "one\n\ufffd\n" }, { git: false });
  const path = project.path("note.md");
  const typed = Deno.readFileSync(path);
  assert.equal(readText(path), "one\n\ufffd\n");
  assert(stillHolds(path, typed));
  Deno.writeFileSync(path, Uint8Array.of(...typed.subarray(0, 4), 0xff, 0x0a));
  assert.throws(() => readText(path), /note\.md:2 is not valid UTF-8/);
  assert(!stillHolds(path, typed));
});
