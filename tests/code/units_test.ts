import assert from "node:assert/strict";
import { SOURCE_BYTES_MAX, SYNTAX_DEPTH_MAX } from "../../lib/base/limits.ts";
import { parseUnits } from "../../lib/code/parse_units.ts";
import { DOCSTRINGS, REST, shapeOf, touchedUnits, unitsAround, unitsAtLine } from "../../lib/code/units.ts";

const units = (extension, text) => parseUnits(`file.${extension}`, new TextEncoder().encode(text));

async function touched(extension, before, after) {
  const sources = [await units(extension, before), await units(extension, after)];
  assert.ok(sources.every(Boolean), `both must parse: ${before} | ${after}`);
  return touchedUnits(...sources);
}

const SAME = {
  py: [
    ["x = 1  # one\n", "# note\n\nx=1"],
    ["x = 'it\\'s'", 'x = "it\'s"'],
    ["x = U'a' + Rb'\\d'", 'x = "a" + bR"\\d"'],
    ["f(a, b)", "f(\n    a,  # first\n    b,\n)"],
    ["from a import b, c", "from a import (\n    b,\n    c,\n)"],
    ["x = a + \\\n  b", "x = (\n    a\n    + b\n)"],
    ["def f():\n  return (1, 2)\n", "def f():\r\n\treturn 1, 2\r\n"],
    ["for (a, b) in c: pass", "for a, b in c:\n    pass"],
    ["a = 1; b = 2", "a = 1\nb = 2\n"],
    ["x = .5 + 1E3 + 0XFF", "x = 0.5 + 1e3 + 0xff"],
    ["class A(): pass", "class A:\n    pass"],
    ["with a as b, c as d: pass", "with (\n    a as b,\n    c as d,\n):\n    pass"],
    ["x = '''a\nb'''", '\ufeffx = """a\r\nb"""'],
    ["def f():\n  ''' a\n  b  \n  '''\n", 'def f():\n    """a\n    b\n    """\n'],
    ["x = a[1, 2]", "x = a[1, 2,]"],
    ["", "# nothing\n"],
  ],
  js: [
    ["let a = 'x'\nf(a)", '/** Doc. */\nlet a = "x";\r\nf(\n  a, // why\n);'],
    ["const f = x => x", "const f = (x) => x;"],
    ["x = {'a': 1.50, b: new B}", "x = { a: 1.5, b: new B(), };"],
    ["x = a && b || c", "x = (a && b) || c;"],
    ["a()\n;[1].map(f)", "a();\n[1].map(f);"],
    ["function f() { return a + b }", "function f() {\n  return (\n    a +\n    b\n  );\n}"],
    ["x = <p>a <b>c</b></p>", 'x = (\n  <p>\n    a{" "}\n    <b>c</b>\n  </p>\n);'],
  ],
  ts: [
    ["type A = 'a' | 'b'", 'type A =\n  | "a"\n  | "b";'],
    ["interface A { a: 1, b: 2 }", "interface A {\n  a: 1;\n  b: 2;\n}"],
    ["const f = x => x", "const f = (x) => x;"],
  ],
};

const DIFFERENT = {
  py: [
    ["if a:\n  b()\n  c()", "if a:\n  b()\nc()"],
    ["for a in b:\n  if c: d\nelse: e", "for a in b:\n  if c: d\n  else: e"],
    ["x = (a,)", "x = (a)"],
    ["x = a[b,]", "x = a[b]"],
    ["(a,) = b", "(a) = b"],
    ["x = (a + b) * c", "x = a + b * c"],
    ["x = (a < b) < c", "x = a < b < c"],
    ["x = (a ^ b) & c", "x = a ^ b & c"],
    ["x = 1", "x = 1.0"],
    ["x = 1", "x = '1'"],
    ["x = 'a b'", "x = 'a  b'"],
    ["x = '\\n'", "x = r'\\n'"],
    ["x = r'\\\\'", "x = r''"],
    ["x = '# a'", "x = '# b'"],
    ["x = f'{a=}'", "x = f'{a = }'"],
    ["x = f'{a:>3}'", "x = f'{a: >3}'"],
    ["x = f'{a}'", "x = '{a}'"],
    ["assert a, b", "assert (a, b)"],
    ["# a\rx = 1", "# a\rx = 2"],
    ["x = 'é'", "# coding: latin-1\nx = 'é'"],
    ["#!/usr/bin/python3\n", "#!/usr/bin/pypy3\n"],
    ["def f():\n  yield 1", "def f():\n  return 1"],
    ["def f(a=1): pass", "def f(a=2): pass"],
    ["@tool\ndef f():\n  'Search.'", "@tool\ndef f():\n  'Delete.'"],
    ["class A(Signature):\n  'Be brief.'", "class A(Signature):\n  'Be long.'"],
  ],
  js: [
    ["a\n(b)", "a;\n(b)"],
    ["a\n++\nb", "a++\nb"],
    ["x = [a,,]", "x = [a,]"],
    ["x = [,]", "x = []"],
    ["x = (a?.b).c", "x = a?.b.c"],
    ["x = new (a())", "x = new a()"],
    ["'use strict'", "('use strict')"],
    ["if (a); b()", "if (a) b()"],
    ["for (a;;) b", "for (;a;) b"],
    ["for (;a;) b", "for (;;a) b"],
    ["x = 0o10", "x = 10"],
    ["x = `a ${b}`", "x = `a  ${b}`"],
    ["x = /a b/", "x = /a  b/"],
    ["x = <p><a/> <b/></p>", "x = <p><a/><b/></p>"],
    ["x = <a/>", "/** @jsx h */ x = <a/>"],
    ["function f() {}", "function* f() {}"],
    ["x = {a}", "x = {a: 'a'}"],
  ],
  ts: [["x = a < b < c", "x = a < (b < c)"], ["x = a as T & b", "x = a as T | b"], [
    "enum A { a, b }",
    "enum A { b, a }",
  ], ["import { A } from 'a'", "import type { A } from 'a'"]],
};

for (const [extension, pairs] of Object.entries(SAME)) {
  Deno.test(`comments and formatting change no unit in .${extension}`, async () => {
    for (const [before, after] of pairs) assert.deepEqual(await touched(extension, before, after), [], after);
  });
}

for (const [extension, pairs] of Object.entries(DIFFERENT)) {
  Deno.test(`look-alikes that behave differently change the top level in .${extension}`, async () => {
    for (const [before, after] of pairs) assert.ok((await touched(extension, before, after)).includes(REST), after);
  });
}

Deno.test("a line break after return changes the function", async () => {
  for (const value of ["a", "(a)", "[a]", "-a", "`a`"]) {
    const [before, after] = [" ", "\n"].map((gap) => `function f() { return${gap}${value} }`);
    assert.deepEqual(await touched("js", before, after), ["f"], value);
  }
});

const GRADER = `LIMIT = 3
class Grader:
    @property
    def name(self):
        return "a"
    @name.setter
    def name(self, value):
        pass
    def score(self, x):
        total = 0
        def clean(y):
            return y.strip()
        return clean(x)
`;

Deno.test("functions get qualified names and the lines that Python reports", async () => {
  const source = await units("py", GRADER);
  assert.deepEqual(source.functions.map(({ name, line, endLine }) => [name, line, endLine]), [
    ["Grader.name", 3, 5],
    ["Grader.name#2", 6, 8],
    ["Grader.score", 9, 13],
    ["Grader.score.clean", 11, 12],
  ]);
  assert.deepEqual(unitsAtLine(source, 11).map((unit) => unit.name), ["Grader.score", "Grader.score.clean"]);
});

Deno.test("an edit touches only the body that it is in, unless it rebinds the parent's names", async () => {
  const edit = (from, to) => touched("py", GRADER, GRADER.replace(from, to));
  assert.deepEqual(await edit("strip", "lower"), ["Grader.score.clean"]);
  assert.deepEqual(await edit("LIMIT = 3", "LIMIT = 4"), [REST]);
  assert.deepEqual(await edit("return y", "nonlocal total; return y"), ["Grader.score", "Grader.score.clean"]);
});

Deno.test("JavaScript functions are named by what holds them, and callbacks stay with their parent", async () => {
  const text = `export default function () {}
    const a = () => [1].map((x) => x);
    class B { c() {} static d = function () {}; get e() {} set e(v) {} }
    const f = { g() {}, 'h': async () => {} };
    exports.i = function* () {};
    test("adds up", () => {});`;
  for (const extension of ["js", "ts", "tsx"]) {
    const source = await units(extension, text);
    const names = ["default", "a", "B.c", "B.d", "B.e", "B.e#2", "f.g", "f.h", "i", "test(adds up)"];
    assert.deepEqual(source.functions.map((unit) => unit.name), names);
    const callback = text.indexOf("(x) => x");
    assert.deepEqual(unitsAround(source, callback, callback + 8).map((unit) => unit.name), ["a"]);
  }
});

Deno.test("docstrings are a unit of their own", async () => {
  assert.deepEqual(await touched("py", "def f():\n  return 1", "def f():\n  'One.'\n  return 1"), [DOCSTRINGS]);
});

Deno.test("functions that a compiler or a browser runs count although they are never seen to execute", async () => {
  for (
    const [extension, text] of [
      ["py", "from numba import njit\n@njit\ndef f(): return 1"],
      ["js", "function f() { return 1 }\nnew Worker(`(${f})()`, { eval: true })"],
    ]
  ) {
    const source = await units(extension, text);
    assert.ok(source.shipsCode, text);
  }
});

Deno.test("the shape ignores constants and nothing else", async () => {
  const shape = async (text) => shapeOf(await units("py", text));
  const original = await shape("RATE = 0.1\ndef f(): return g('a', True)");
  assert.equal(await shape("RATE = -3\ndef f(): return g('b', False)"), original);
  assert.notEqual(await shape("RATE = 0.1\ndef f(): return h('a', True)"), original);
});

Deno.test("what does not parse counts whole", async () => {
  for (const text of ["def f(:", "def f():\n  # nothing\n", "a = 1\n  b = 2", "print 'a'"]) {
    assert.equal(await units("py", text), undefined, text);
  }
  assert.equal(await parseUnits("a.py", Uint8Array.of(0x27, 0xe9, 0x27)), undefined);
  assert.equal(await units("r", "x <- 1"), undefined);
  assert.ok(await units("py", "#".repeat(SOURCE_BYTES_MAX)));
  assert.equal(await units("py", "#".repeat(SOURCE_BYTES_MAX + 1)), undefined);
  assert.ok(await units("js", "a" + ".b".repeat(SYNTAX_DEPTH_MAX - 3)));
  assert.equal(await units("js", "[".repeat(SYNTAX_DEPTH_MAX - 1) + "]".repeat(SYNTAX_DEPTH_MAX - 1)), undefined);
});

Deno.test("a parse runs out of time by its own work, and not because the machine is busy", async () => {
  const source = "x = f(1)\n".repeat(2000);
  const { threadCpuUsage } = process;
  let hours = 0;
  performance.now = () => ++hours * 3_600_000;
  try {
    assert.ok(await units("py", source));
    process.threadCpuUsage = () => ({ user: hours * 3_600_000_000, system: 0 });
    assert.equal(await units("py", source), undefined);
  } finally {
    delete performance.now;
    process.threadCpuUsage = threadCpuUsage;
  }
});
