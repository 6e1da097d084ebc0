// A parser whose time grows faster than its input would take hours over these, so no clock is needed to notice one.

import assert from "node:assert/strict";
import { readBlockers } from "../../lib/board/format/blockers.ts";
import { parseChecks } from "../../lib/board/format/checks_section.ts";
import { readHandover } from "../../lib/board/format/handover.ts";
import { parseState } from "../../lib/board/format/state_file.ts";
import { parseParts } from "../../lib/code/parts/parse_parts.ts";
import { maskText } from "../../lib/evidence/execute/secrets/text.ts";
import { hiddenDecimals, numbersOfLine } from "../../lib/evidence/quotes/line_numbers.ts";
import { readLines } from "../../lib/evidence/quotes/markers.ts";

const long = (piece) => piece.repeat(1_000_000 / piece.length);

Deno.test("a board with very long lines reads as it was written", () => {
  const [blocker, note] = [`${long("*")}x`, `${long("**a**: b ")}${long(" ")}c`];
  const file = parseState(`## Blockers\n\n- Key ${blocker}\n- ${blocker}\n\n## Handover\n\n> ${note}\n`, "state.md");
  assert.ok(readBlockers(file).at(-1) === blocker && readHandover(file).body === note);
  const [check] = parseChecks(`## Checks\n\n- a${long("-")}b ${long("`")} \`make\`\n`, "system.md");
  assert.equal(check.command, "make");
});

Deno.test("a marker is found after long lines, and after many blocks that never close", () => {
  for (const before of [long("```a\n"), long("a <!--\n"), `# a${long(" ")}b`, long("`"), long("<!-- -->")]) {
    const lines = readLines(`${before}\n\n0.5 {/* claim:a */}`, "markdown");
    assert.deepEqual(lines.flatMap(({ markers }) => markers.map(({ name }) => name)), ["a"]);
  }
});

Deno.test("a line of data in a paper gives each of its numbers", () => {
  const values = Array.from({ length: 30_000 }, (_, index) => index + 0.5);
  assert.deepEqual(numbersOfLine(values.join(" | "), "markdown").map(({ value }) => value), values);
  assert.equal(numbersOfLine(`a${long("7")} 0.5`, "latex").at(-1).value, 0.5);
  assert.equal(hiddenDecimals(`${long("7")} 0.5`).at(-1).value, 0.5);
});

Deno.test("a secret at the end of a long list of settings is masked", () => {
  assert.ok(maskText(`${long("layers=12,")}token=hunter2`).endsWith(",token=***"));
});

Deno.test("a row of # after a semicolon in a notebook is a comment", async () => {
  async function cellHash(source) {
    const notebook = JSON.stringify({ cells: [{ cell_type: "code", source }] });
    return (await parseParts("a.ipynb", new TextEncoder().encode(notebook))).all["cell 1"];
  }
  const rule = "#".repeat(79);
  assert.equal(await cellHash(`plot();\n${rule}\nx`), await cellHash("plot();\nx"));
  assert.notEqual(await cellHash(`plot();\n${rule}\n`), await cellHash("plot()\n"));
});
