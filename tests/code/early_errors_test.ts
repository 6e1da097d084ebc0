import assert from "node:assert/strict";
import { parseUnits } from "../../lib/code/parse_units.ts";
import { PYTHON } from "../evidence/runs/lab.ts";
import { testNeeding } from "../support/needs.ts";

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
];

testNeeding(["python3"], "a file counts whole exactly when Python refuses a function in it", async () => {
  const sources = PYTHON_BODIES.map((body) => `def idle(a):\n${body.replace(/^/gm, "    ")}\n`);
  const script = `import sys
for source in sys.argv[1:]:
    try: print(bool(compile(source, "a.py", "exec")))
    except SyntaxError: print(False)`;
  const { stdout } = new Deno.Command(PYTHON, { args: ["-c", script, ...sources] }).outputSync();
  const answers = new TextDecoder().decode(stdout).trim().split(/\r?\n/);
  assert.equal(answers.length, sources.length);
  for (const [index, source] of sources.entries()) {
    assert.equal(!!await parseUnits("a.py", new TextEncoder().encode(source)), answers[index] === "True", source);
  }
});
