import assert from "node:assert/strict";
import { callersOf } from "../../lib/code/graph/callers.ts";
import { CodeGraph } from "../../lib/code/graph/code_graph.ts";
import { outlineOf } from "../../lib/code/graph/outline.ts";
import { parse } from "../../lib/code/parse.ts";

async function graphOf(files) {
  const outlines = new Map();
  for (const [path, text] of Object.entries(files)) {
    outlines.set(path, outlineOf(await parse(path, new TextEncoder().encode(text))));
  }
  return new CodeGraph(outlines);
}

/** As "path name", with a question mark for an inferred caller. */
async function callers(files, path, name) {
  const graph = await graphOf(files);
  return callersOf([{ path, name }], (to) => graph.usesOf(to)).map((found) =>
    `${found.path} ${found.name}${found.inferred ? "?" : ""}`
  );
}

const PACKAGE = { "src/pkg/__init__.py": "from .judge import grade", "src/pkg/judge.py": "def grade(x): pass" };

Deno.test("every form of Python import leads to the function", async () => {
  for (
    const text of [
      "from pkg.judge import grade\ndef f(): grade(1)",
      "from pkg.judge import grade as g\ndef f(): g(1)",
      "from pkg import judge\ndef f(): judge.grade(1)",
      "from pkg import grade\ndef f(): grade(1)",
      "from pkg.judge import *\ndef f(): grade(1)",
      "import pkg.judge\ndef f(): pkg.judge.grade(1)",
      "import pkg.judge as j\ndef f(): return f'{j.grade(1)}'",
      "from .judge import grade\ndef f(): return map(grade, [])",
      "from . import judge\n@judge.grade\ndef f(): pass",
      "def f(x=None):\n  from ..pkg.judge import grade\n  grade(x)",
      "def f():\n  j = importlib.import_module('pkg.judge')\n  j.grade(1)",
    ]
  ) {
    const found = await callers({ ...PACKAGE, "src/pkg/use.py": text }, "src/pkg/judge.py", "grade");
    assert.deepEqual(found, ["src/pkg/use.py f"], text);
  }
});

Deno.test("every form of JavaScript import leads to the function", async () => {
  const library = {
    "src/lib/judge.ts": "export function grade() {}\nexport default grade;",
    "src/lib/index.ts": "export * from './judge'; export { grade as mark } from './judge.js';",
  };
  for (
    const text of [
      "import {\n  grade,\n} from './lib/judge.ts'; function f() { grade() }",
      "import g from './lib/judge.js'; const f = () => g()",
      "import * as j from './lib'; const f = () => [1].map(j.grade)",
      "import { mark as Mark } from '@/lib'; const f = () => <Mark />",
      "const { grade: g } = require('./lib/judge'); function f() { g() }",
      "const j = require('./lib/judge'); function f() { j.grade() }",
      "async function f() { const { grade } = await import('./lib/judge.ts'); grade() }",
    ]
  ) {
    const found = await callers({ ...library, "src/use.tsx": text }, "src/lib/judge.ts", "grade");
    assert.deepEqual(found, ["src/use.tsx f"], text);
  }
});

Deno.test("CommonJS exports lead to the function", async () => {
  for (
    const [library, use, name] of [
      ["exports.grade = () => 1", "j.grade()", "grade"],
      ["function grade() {}\nmodule.exports = grade", "j()", "grade"],
      ["function grade() {}\nmodule.exports = { mark: grade }", "j.mark()", "grade"],
      ["module.exports = { grade() {} }", "j.grade()", "module.exports.grade"],
    ]
  ) {
    const files = { "judge.js": library, "use.js": `const j = require("./judge"); function f() { ${use} }` };
    assert.ok((await callers(files, "judge.js", name)).includes("use.js f"), library);
  }
});

Deno.test("callers are followed through registries, classes and a flat script, nearest first", async () => {
  const files = {
    "judge.py": `def parse(x): pass
PARSERS = {"strict": parse}
class Grader:
    def __init__(self): self.load()
    def load(self): return PARSERS["strict"]
`,
    "main.py": "from judge import Grader\nprint(Grader())",
  };
  assert.deepEqual(await callers(files, "judge.py", "parse"), [
    "judge.py PARSERS",
    "judge.py Grader.load",
    "judge.py Grader.__init__",
    "judge.py Grader",
    "main.py (top level)",
  ]);
});

Deno.test("a shared name links nothing, and a method of an unknown object is only inferred", async () => {
  const files = {
    "judge.py": "def grade(): pass\ndef hidden(grade): grade()\nclass A:\n  def score(self): pass",
    "other.py": "def grade(): pass\ndef f(a): grade(); a.score()",
    "use.py": "import judge\ndef g(a): a.score()",
  };
  assert.deepEqual(await callers(files, "judge.py", "grade"), []);
  assert.deepEqual(await callers(files, "judge.py", "A.score"), ["use.py g?"]);
});

Deno.test("importers are transitive, and cycles end", async () => {
  const files = { "a.py": "from c import *\nx()", "b.py": "from a import *", "c.py": "from b import *", "d.py": "" };
  assert.deepEqual([...(await graphOf(files)).importersOf("a.py")], [["b.py", 1], ["c.py", 2]]);
  assert.deepEqual(await callers(files, "a.py", "x"), []);
});
