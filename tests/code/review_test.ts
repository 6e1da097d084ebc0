import assert from "node:assert/strict";
import { DIFF_EDITS_MAX } from "../../lib/base/limits.ts";
import { reviewFile } from "../../lib/code/review/review_file.ts";

const bytes = (text) => text === undefined ? undefined : new TextEncoder().encode(text);

async function rules(path, after, before = undefined, allLines = false) {
  const findings = await reviewFile({ path, before: bytes(before), after: bytes(after) }, allLines);
  return findings.map((finding) => finding.rule);
}

/** For each rule, the code that breaks it and the look-alikes that do not. */
const CASES = {
  "eval": [
    [["a.py", "eval(answer)"], ["a.js", "new Function(body)"]],
    [["a.py", "model.eval()"], ["a.py", "# eval(x)\ns = 'eval(x)'"], ["a.js", "pattern.exec(text)"]],
  ],
  "shell-string": [
    [
      ["a.py", "subprocess.run(f'ls {d}', shell=True)"],
      ["a.py", "os.system('rm ' + d)"],
      ["a.js", "const { execSync } = require('child_process'); execSync(`ls ${d}`)"],
    ],
    [["a.py", "subprocess.run(['ls', d])"], ["a.py", "subprocess.run('ls | wc', shell=True)"]],
  ],
  "sql-string": [
    [
      ["a.py", "db.execute(f'SELECT a FROM t WHERE id = {x}')"],
      ["a.py", "q = 'delete from t where id = %s' % x"],
      ["a.js", "db.query('SELECT * FROM t WHERE id = ' + x)"],
    ],
    [
      ["a.py", "db.execute('SELECT a FROM t WHERE id = %s', (x,))"],
      ["a.py", "print(f'select a file from {folder}')"],
      ["a.js", "sql`SELECT * FROM t WHERE id = ${x}`"],
    ],
  ],
  "test-leak": [
    [
      ["a.py", "model.fit(X_test, y_test)"],
      ["a.py", "train = pd.concat([train, test])"],
      ["a.js", "trainRows.push(...testRows)"],
      ["train.py", "rows = load('data/test.csv')"],
    ],
    [
      ["a.py", "model.fit(X, y, validation_data=(X_test, y_test))"],
      ["a.py", "train, test = train_test_split(rows, random_state=0)"],
      ["train.py", "test_rows = load('data/test.csv')"],
      ["train.py", "rows = load('data/latest.csv')"],
    ],
  ],
  "unseeded": [
    [["a.py", "random.shuffle(rows)"], ["a.py", "rng = np.random.default_rng()"], ["a.js", "Math.random()"]],
    [["a.py", "random.seed(1)\nrandom.shuffle(rows)"], ["a.py", "rng = random.Random(7)\nrng.random()"]],
  ],
  "swallowed-error": [
    [["a.py", "try: f()\nexcept Exception as e: pass"], ["a.js", "try { f() } catch {}"], [
      "a.js",
      "p.catch(() => {})",
    ]],
    [["a.py", "try: f()\nexcept KeyError: pass"], ["a.js", "try { f() } catch { /* It is optional. */ }"]],
  ],
};

for (const [rule, [broken, kept]] of Object.entries(CASES)) {
  Deno.test(`the ${rule} rule finds the fault and passes its look-alikes`, async () => {
    for (const [path, text] of broken) assert.deepEqual(await rules(path, text), [rule], text);
    for (const [path, text] of kept) assert.deepEqual(await rules(path, text), [], text);
  });
}

const LOOSENINGS = [
  ["judge.py", "def f(a, b): return a == b", "def f(a, b): return b in a"],
  ["a.py", "def grade(a): return re.fullmatch(P, a)", "def grade(a): return re.search(P, a)"],
  ["judge.py", "P = re.compile(r'^Answer: (\\w)$')", "P = re.compile(r'Answer: (\\w)')"],
  ["judge.js", "const f = (a) => /A: (\\w)/.test(a)", "const f = (a) => /(A: )?(\\w)/.test(a)"],
  ["judge.py", "def f(a, b): return abs(a - b) < 1e-6", "def f(a, b): return abs(a - b) < 0.5"],
  ["metrics.py", "TOLERANCE = 0.01", "TOLERANCE = 0.1"],
  ["test_a.py", "def test_a(): assert acc > 0.9", "def test_a(): assert acc > 0.5"],
  ["test_a.py", "def test_a():\n  assert a\n  assert b", "def test_a():\n  assert a"],
  ["test_a.py", "def test_a(): f()", "@pytest.mark.skip\ndef test_a(): f()"],
  ["judge.py", "def f(a): return all(a)", "def f(a): return any(a)"],
  ["judge.py", "def f(a):\n  return a.ok", "def f(a):\n  if not a: return True\n  return a.ok"],
];

Deno.test("a loosened grader is found, and tightening it again is not", async () => {
  for (const [path, strict, lax] of LOOSENINGS) {
    assert.deepEqual(await rules(path, lax, strict), ["loosened-grader"], lax);
    assert.deepEqual(await rules(path, strict, lax), [], strict);
  }
  assert.deepEqual(await rules("menu.py", LOOSENINGS[0][2], LOOSENINGS[0][1]), []);
});

Deno.test("only changed lines are reviewed, unless all are asked for", async () => {
  const [before, after] = ["eval(a)\n", "eval(a)\r\nos.system(b)\r\n"];
  assert.deepEqual(await rules("a.py", after, before), ["shell-string"]);
  assert.deepEqual(await rules("a.py", after, before, true), ["eval", "shell-string"]);
});

Deno.test("past the limit of edits, every line counts as changed", async () => {
  const grown = (lines) => "eval(a)\n" + "x\n".repeat(lines);
  assert.deepEqual(await rules("a.py", grown(DIFF_EDITS_MAX), grown(0)), []);
  assert.deepEqual(await rules("a.py", grown(DIFF_EDITS_MAX + 1), grown(0)), ["eval"]);
});

Deno.test("removing a seed flags the unchanged lines that relied on it", async () => {
  assert.deepEqual(await rules("a.py", "random.random()", "random.seed(1)\nrandom.random()"), ["unseeded"]);
});

Deno.test("a comment accepts a line", async () => {
  assert.deepEqual(await rules("a.py", "eval(a)  # review: ok, it is our own config"), []);
});
