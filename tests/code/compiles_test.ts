import assert from "node:assert/strict";
import { parseUnits } from "../../lib/code/parse_units.ts";
import { installed, Lab } from "../evidence/runs/lab.ts";
import { testNeeding, which } from "../support/needs.ts";

const BODIES = [
  ...["await a;", "return async () => await a;", "return () => await a;", "return { async b() { await a; } };"],
  ...["yield a;", "function* b() { yield a; }", "return { async *b() { yield await a; } };"],
  ...["break;", "for (;;) { break; }", "while (a) { (() => { break; })(); }", "b: { break b; }"],
  ...["switch (a) { case 1: break; }", "switch (a) { case 1: continue; }", "for (const b of a) continue;"],
  ...["const b;", "let b;", "const b = 1, c;", "for (const b in a) {}"],
  ...["const b = 1; const b = 2;", "const b = 1; { const b = 2; }", "let a;", "var a;", "{ let a; }"],
  ...[
    "const { b, c: [d, ...e], f = b } = a; let e;",
    "const { b: c, [a]: d = a } = a; let b;",
    "const { b = 1 } = a; let b;",
  ],
  ...["return (b, b) => 1;", "return a ?? 1 || 2;", "return a && 1 ?? 2;", "return (a ?? 1) || a ?? 2;"],
  ...["return (a ?? 1) || 2;", "return /(/;", "return /[(]\\p{L}/u;"],
  ...["class B { constructor() { super(); } }", "class B extends a { constructor() { super(); } }"],
  ...["return 010;", "return 0.1, 0x10, 0;", "with (a) {}"],
  ...["class B {} const B = 1;", "function b() {} let b;", "function b() {} function b() {}"],
  ...["return (b = 1, { c }) => { let c; };", "return b => { let b; };", "return function b() { let b; };"],
  ...["break b;", "b: b: a();", "a + 1 = 2;", "a?.b = 1;", "return -a ** 2;", "delete a;", "return a.#b;"],
  ...["class B { #c; #c; }", "({ b = 1 });", "let let;"],
  ...["switch (a) { default: default: }", "try {} catch (b) { let b; }", "let b; { var b; }", "if (a) const b = 1;"],
];

Deno.test("a file counts whole exactly when V8 refuses a function in it", async () => {
  for (const body of BODIES) {
    const source = `"use strict"; function idle(a) { ${body} }`;
    let compiles = true;
    try {
      new Function(source);
    } catch {
      compiles = false;
    }
    for (const path of ["a.js", "a.ts"]) {
      assert.equal(!!await parseUnits(path, new TextEncoder().encode(source)), compiles, `${path}: ${body}`);
    }
  }
});

Deno.test("a CommonJS file may return at its top level, and may not use import.meta", async () => {
  const compiles = async (source) => !!await parseUnits("a.js", new TextEncoder().encode(source));
  assert.equal(await compiles("if (!module.parent) return;"), true);
  assert.equal(await compiles("exports.idle = () => import.meta.url;"), false);
  assert.equal(await compiles("export const idle = () => import.meta.url;"), true);
});

/** Bodies that only a newer Node, or a transpiler, may take. */
const NEWER_JAVASCRIPT = [
  ...["using b = a;", "for (using b of a) {}", "const using = 1; return a.using;", "return /[\\p{L}--[a-z]]/v;"],
  ...["return /(?i:a)b/;", "return /\\(?i:[(?s:]/;", "return /(?<b>1)|(?<b>2)/;", "return /(?<b>1)(?<=>)(?<=>)/;"],
  ...["return <b>1</b>;", "return <b />;", "class B { @a c() {} }", "class B { accessor c; }", "return a.accessor;"],
];

const NEWER_TYPESCRIPT = [
  ...["enum B { C }", "class B { constructor(private c) {} }", "class B { constructor(readonly c) {} }"],
  ...["class B { private readonly c; }", "return (b: readonly string[]) => b;", "return <string> a;"],
  ...["type B = string; return a as B;", "class B { @a c() {} }", "declare enum B { C }"],
];

const OLD_NODE = { name: "node", present: !!which("node"), path: "node" };
const NEW_NODE = installed("new-node", "node");

for (
  const [node, file, bodies] of [
    [OLD_NODE, "a.js", NEWER_JAVASCRIPT],
    [NEW_NODE, "a.js", NEWER_JAVASCRIPT],
    [NEW_NODE, "a.ts", NEWER_TYPESCRIPT],
    [{ name: "deno", present: true, path: Deno.execPath() }, "a.ts", NEWER_TYPESCRIPT],
  ]
) {
  testNeeding([node], `a run of ${file} on ${node.name} stays valid exactly when that loads the edit`, async () => {
    const source = (body) => `function idle(a) { ${body} }\nconsole.log(1);\n`;
    using lab = new Lab({ [file]: source("") }, true);
    const [program, ...args] = [node.path, ...node.name === "deno" ? ["run", "-A", "--no-config"] : [], file];
    const { id } = await lab.run([program, ...args]);
    const misjudged = [];
    for (const body of bodies) {
      lab.project.write(file, source(body));
      const loads = (await lab.project.exec(program, args)).code === 0;
      if (loads !== ((await lab.call("why", { id })).status === "valid")) misjudged.push({ body, loads });
    }
    assert.deepEqual(misjudged, []);
  });
}

const PYTHON_BODIES = [
  ...["await a", "async def b(): await a", "async def b(): return lambda: await a", "async with a: pass"],
  ...["return (b async for b in a)", "async def b(): return [await c async for c in a]"],
  ...["break", "for b in a: continue", "while a:\n  def b(): break", "for b in a: pass\nelse: break"],
  ...["global a", "b = 1\nglobal b", "global b\nb = 1", "c = [b for b in a]\nglobal b", "nonlocal b"],
  ...["def b(): nonlocal a", "def b(): nonlocal c", "from os import *", "from os import path"],
  ...["a(b=1, 2)", "a(b=1, b=2)", "a(b=1, *a, c=2, **a, d=3)", "a(**a, *a)", "a(b for b in a, 1)", "a(b for b in a)"],
  ...["def b(c=1, d): pass", "def b(c, c): pass", "def b(c=1, /, *, d): pass", "lambda b=1, c: 1"],
  ...["try: a()", "try: a()\nfinally: pass", "try: a()\nexcept: pass\nexcept a: pass"],
  ...["try: a()\nexcept a: pass\nexcept: pass", "b = a +\n2", "b = a + \\\n2", "b = (a +\n2) + a[\n1]", "b =\na()"],
  ...['b = """\n""" + a(\n).c', "return a and\na", "return 010", "return 00, 0x10, 0.1, 10", "return 1L", "a <> 1"],
  ...['"C:\\Users"', 'r"C:\\Users"', '"C:\\\\Users"', '"\\x4"', '"\\x41\\u0041\\N{PLUS SIGN}"'],
  ...["*b, *c = a", "b, *c = a", "[*b, *c] = a", "b = *a, *a"],
  ...['b"\\Users"', 'b"é"', 'f"{a}\\new"'],
  ...["if a\n  b: pass", "if a: pass\n  else: pass", "if a: b()\n  c()", "if a:\n  # Nothing.\nb()", "print a"],
  ...["del a()", "del a, (b, [c.d])", "del *a", "with a as b(): pass", "with a as (b, *c), a as d[0]: pass"],
  ...["a, b += 1", "a = b += 1", "a: int = b = 1", "(b): int", "[b]: int", "b: int: str", "b: *c", "b = a as c"],
  ...["*a", "b = (*a)", "b = *a,", "print(*a or a, *a.b())", "a[*b:]", "a(,)", "b := 1", "a(b := 1)", "a(b=c := 1)"],
  ...["def b(/, c): pass", "def b(c, *): pass", "def b(*c, *d): pass", "def b(**c, d): pass", "def b((c, d)): pass"],
  ...["def b(c, /, d=1, *e: int, f, **g: int): pass", "async = 1", "a.class", "a(await=1)", "'a' b'c'", "`a`"],
  ...["raise a, b", "raise from a", "raise a from None", "from os import path,", "from os import (path,)"],
  ...["try: a()\nexcept a as b.c: pass", "print(b)\nglobal b", "a.b\nglobal b", "global b\nb: int", "f'{a!x}'"],
  ...["class B: yield", "class B: return", "[(yield) for b in a]", "[b for b in (yield)]"],
  ...["async def b(): yield from a", "async def b():\n  yield\n  return 1", "async def b():\n  yield\n  return"],
  ...["[b := 1 for b in a]", "[c := b for b in a]", "[b for b in (c := a)]", "class B: [c := b for b in a]"],
];

/** Bodies that only newer versions may compile. */
const NEWER_BODIES = [
  ...[`f"{a["b"]}"`, `f"{a['b']}"`, `f"""{a["b"]}"""`, `f"{'\\n'.join(a)}"`, `f"\\n{a:#x}{'#'}"`, `f"{a +\n1}"`],
  ...['t"{a}"', "type B = int", "type(a).b = 1", "def b[T](): pass", "a[*a]", "def b(*c: *a): pass"],
  ...["try: a()\nexcept* a: pass", "try: a()\nexcept a, b: pass", "try: a()\nexcept a, b as c: pass"],
  ...["try: a()\nexcept* a: return", "try: a()\nexcept* a: pass\nexcept b: pass", "try: a()\nexcept*: pass"],
  ...[
    ...["RED: pass\n  case 1", "a.RED: pass\n  case 1", "_ if a: pass\n  case _", "b | 1", "1 | -1 | _", "[b] | [c]"],
    ...["[b] | (b, 1)", "b, b", "*b, *c", "B(c=1, d)", "B(c=1, c=2)", "B(c, d=e as f)", "{**b, 1: c}", "{1: b, 1: c}"],
    ...["{'b': b, a.c: 1, **d}", "1 as _", "f''", "1 + 1", "-1 + 1j"],
  ].map((pattern) => `match a:\n  case ${pattern}: pass`),
];

/** The script prints True or False for each source. */
function askPython(python: string, script: string, sources: string[]): boolean[] {
  const { stdout } = new Deno.Command(python, { args: ["-c", script, ...sources] }).outputSync();
  const answers = new TextDecoder().decode(stdout).trim().split(/\r?\n/);
  assert.equal(answers.length, sources.length);
  return answers.map((answer) => answer === "True");
}

for (const version of [9, 12, 14]) {
  const python = installed(`py3.${version}`);
  testNeeding([python], `a file is fit for Python 3.${version} exactly when that compiles its functions`, async () => {
    const sources = [...PYTHON_BODIES, ...NEWER_BODIES].map((body) => `def idle(a):\n${body.replace(/^/gm, "    ")}\n`);
    const script = `import sys
for source in sys.argv[1:]:
    try: print(bool(compile(source, "a.py", "exec")))
    except SyntaxError: print(False)`;
    const answers = askPython(python.path, script, sources);
    const misjudged = [];
    for (const [index, source] of sources.entries()) {
      const units = await parseUnits("a.py", new TextEncoder().encode(source));
      const isFit = units !== undefined && units.oldestVersion <= version;
      if (isFit !== answers[index]) misjudged.push(source);
    }
    assert.deepEqual(misjudged, []);
  });
}

for (const [version, status] of [["3.9", "stale"], ["3.12", "valid"]]) {
  const python = installed(`py${version}`);
  testNeeding([python], `a run on Python ${version} is ${status} once an idle function has 3.12's syntax`, async () => {
    using lab = new Lab({ "a.py": "def idle(a):\n    return a\n\nprint(1)\n" }, true);
    const { id } = await lab.run([python.path, "a.py"]);
    lab.project.write("a.py", `def idle(a):\n    return f"{a["b"]}"\n\nprint(1)\n`);
    assert.equal((await lab.call("why", { id })).status, status);
  });
}

/** Bodies that compile, some with a warning. */
const WARNED_BODIES = [
  ...["'\\d'", "r'\\d'", "'\\\\d'", "'\\\\\\d'", "'\\n\\t\\x41\\0\\377\\u0041\\N{BULLET}\\''", "'\\400'", "'a\\\nb'"],
  ...["b'\\u0041'", "b'\\x41'", "f'{a}\\d'", "f'\\{a}'", "f'{a}\\n'", '"""$\\sigma$"""', "'$\\alpha$'", "'\\8'"],
  ...["a is 1", "'' is not a", "a is -1", "a is (1)", "a is ()", "a is None", "a is not True", "a is []", "a == 1"],
  ...["a == 1 and a is a", "a < a is 1.5", "assert (a, 'b')", "assert (a), 'b'", "assert a, (1, 2)"],
  ...["[(1, 2) (3, 4)]", "['b' (1)]", "[[1, 2] [3, 4]]", "[1, 2][a]", "(1, 2)[0]", "'b'[1:]", "{1: 2}['b']", "{1}[0]"],
  ...["[1]['b']", "None()", "(lambda: 1)()", "(a or a)(1)", "(-a)[0]", "1if a else 2", "[0xf, 1e5, 1j]"],
  ...["return 1", "break", "for b in a: break", "def b(): return", "pass"].map((statement) =>
    `while a:\n  try: a()\n  finally:\n    ${statement}`
  ),
];

const WARNING_PYTHONS = [installed("py3.12"), installed("py3.14")];

testNeeding(WARNING_PYTHONS, "a file has a compile warning exactly when some Python gives one", async () => {
  const sources = WARNED_BODIES.map((body) => `def idle(a):\n${body.replace(/^/gm, "    ")}\n`);
  const script = `import sys, warnings
for source in sys.argv[1:]:
    with warnings.catch_warnings(record=True, action="always") as caught: compile(source, "a.py", "exec")
    print(bool(caught))`;
  const answers = WARNING_PYTHONS.map(({ path }) => askPython(path, script, sources));
  const misjudged = [];
  for (const [index, source] of sources.entries()) {
    const units = await parseUnits("a.py", new TextEncoder().encode(source));
    if (units.hasCompileWarning !== answers.some((warns) => warns[index])) misjudged.push(source);
  }
  assert.deepEqual(misjudged, []);
});

for (const python of [installed("py3.9"), installed("py3.12")]) {
  testNeeding([python], `a new warning counts only where warnings are errors (${python.name})`, async () => {
    using lab = new Lab({
      "m.py": "def idle(a):\n    return a\n",
      "test_m.py": "import m\n\ndef test_m():\n    pass\n",
    }, true);
    const pytest = [python.path, "-m", "pytest"];
    const lenient = await lab.run(pytest);
    const strict = await lab.run([...pytest, "-o", "filterwarnings=error"]);
    assert.deepEqual(await lab.changesIf(strict, "m.py", ["return a", "return r'\\d'"]), []);
    lab.project.write("m.py", "def idle(a):\n    return '\\d'\n");
    assert.deepEqual([await lab.changes(lenient), await lab.changes(strict)], [[], ["m.py"]]);
    assert.notEqual((await lab.run(strict.command, { mayFail: true })).exit, 0);
  });
}
