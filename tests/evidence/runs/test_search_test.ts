import assert from "node:assert/strict";
import { installed, type Lab, testBothWays } from "./lab.ts";

const python = installed("py3.12");
const node = installed("new-node", "node");

/** The new file is a change, and really does fail the command. */
async function assertFailsOnNew(lab: Lab, command: string[], path: string, text: string) {
  const run = await lab.run(command);
  lab.project.write(path, text);
  assert.notDeepEqual(await lab.changes(run), [], path);
  assert.notEqual((await lab.project.exec(command[0], command.slice(1))).code, 0, path);
  Deno.removeSync(lab.project.path(path));
}

// These two have different major versions of pytest.
for (const python of [installed("py3.9"), installed("py3.12")]) {
  testBothWays([python], `a new file that pytest is set to collect is a change (${python.name})`, {
    "pytest.ini": "[pytest]\npython_files = *_tests.py specs/*.py\n",
    "a_tests.py": "def test_a(): pass\n",
  }, async (lab) => {
    const pytest = [python.path, "-m", "pytest"];
    for (const path of ["app/b_tests.py", "app/specs/deep/c.py"]) await assertFailsOnNew(lab, pytest, path, "1 / 0");
    await assertFailsOnNew(lab, pytest, "test_d.txt", ">>> 1\n2\n");
    await assertFailsOnNew(lab, [...pytest, "--doctest-glob=*.rst"], "e.rst", ">>> 1\n2\n");
    const run = await lab.run(pytest);
    for (const path of ["app/other.py", "notes.txt"]) assert.deepEqual(await lab.changesIf(run, path, "1 / 0"), []);
  });
}

testBothWays([python], "where a plugin collects files for pytest, any new name is a change", {
  "cases/conftest.py": "def pytest_collect_file(file_path):\n    assert file_path.suffix != '.yaml'\n",
  "cases/test_a.py": "def test_a(): pass\n",
}, (lab) => assertFailsOnNew(lab, [python.path, "-m", "pytest"], "cases/new.yaml", ""));

testBothWays(
  [python],
  "a new file that matches unittest's pattern is a change",
  {
    "a_check.py": "import unittest\nclass A(unittest.TestCase):\n    def test_a(self): pass\n",
  },
  (lab) =>
    assertFailsOnNew(lab, [python.path, "-m", "unittest", "discover", "-p", "*_check.py"], "b_check.py", "1 / 0"),
);

testBothWays([node], "a new file that matches the glob of node --test is a change", {
  "specs/a.check.js": "",
}, async (lab) => {
  const command = [node.path, "--test", "./specs/*.{check,probe}.js"];
  await assertFailsOnNew(lab, command, "specs/b.probe.js", "throw 1;");
  assert.deepEqual(await lab.changesIf(await lab.run(command), "specs/helper.js", "throw 1;"), []);
});

testBothWays([], "what else Deno takes for a test is a change", {
  "a.ts": "/** ```ts\n * 1;\n * ```\n */\nexport function idle() {}\n",
  "a_test.js": "import './a.ts';\nDeno.test('a', () => {});\n",
}, async (lab) => {
  const deno = [Deno.execPath(), "test", "-A", "--no-check"];
  for (const path of ["__tests__/b.ts", "c_test.tsx"]) await assertFailsOnNew(lab, deno, path, "throw 1;");
  const run = await lab.run([...deno, "--doc"]);
  assert.deepEqual(await lab.changesIf(run, "a.ts", [" 1;", " throw 1;"]), ["a.ts"]);
});
