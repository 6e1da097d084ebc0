import assert from "node:assert/strict";
import { encodeText, readText, stillHolds } from "../../lib/store/text_file.ts";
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

Deno.test("a long text is read afresh whichever byte of it changes, and as it was really written", () => {
  using project = Project.create({}, { git: false });
  const path = project.path("long.md");
  const text = "x".repeat(20_003);
  for (const at of [0, 1, 10_000, 19_999, 20_000, 20_002]) {
    Deno.writeFileSync(path, encodeText(text));
    assert.equal(readText(path), text);
    const edited = `${text.slice(0, at)}y${text.slice(at + 1)}`;
    project.write("long.md", edited);
    assert.equal(readText(path), edited);
  }
  Deno.writeFileSync(path, encodeText(`${text}\ud800`));
  assert.equal(readText(path), `${text}\ufffd`);
});
