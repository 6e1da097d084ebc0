import assert from "node:assert/strict";
import { byteLength } from "../../lib/base/text.ts";
import { failureOutput } from "../../lib/checks/failure_output.ts";

const chatter = Array.from({ length: 500 }, (_, at) => `日志 line ${at}`).join("\n");

Deno.test("a failing test is named wherever it stands in a long output", () => {
  const names = [
    "FAILED tests/test_a.py::test_a - assert -1 == 3",
    "FAIL: test_percent (test_report.ReportTest.test_percent)",
    "FAIL  tests/a.test.ts > adds",
    "● cart › totals",
    "--- FAIL: TestParse",
    "test tests::parses ... FAILED",
    "src/a.ts(3,1): error TS2322: Type 'string' is not assignable",
  ];
  for (const name of names) {
    const shown = failureOutput(`${chatter}\n \x1b[31m${name}\x1b[0m\n${chatter}\n1 failed`, 800);
    assert(shown.startsWith(`${name}\n`) && shown.endsWith("1 failed") && byteLength(shown) <= 800, shown);
  }
});

Deno.test("hundreds of failures are counted, and output that names none keeps both ends", () => {
  const many = Array.from({ length: 300 }, (_, at) => `FAILED test_${at}`).join("\n");
  assert.match(failureOutput(many, 300), /^FAILED test_0\n[^]*… and 29\d more\n/);
  assert.match(failureOutput(`src/a.js\n${chatter}\n500 problems`, 300), /^src\/a\.js\n[^]*\n…\n[^]*500 problems$/);
});
