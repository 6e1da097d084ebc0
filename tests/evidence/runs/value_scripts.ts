// Scripts that print one value, worked out from the folder `D` that they are given.

import assert from "node:assert/strict";

export const python = (value, before = "") =>
  `import glob, os, pathlib, sys\nD = sys.argv[1]\n${before}\nprint("value", ${value})\n`;
export const node = (value) =>
  `const fs = require("node:fs");\nconst D = process.argv[2];\nconsole.log("value", ${value});\n`;
const INTERPRETERS = { py: "python3", cjs: "node", sh: "sh" };

/** Claims what each script prints for `folder`. `change` must alter every one of those values, and every verdict. */
export async function assertAllNotice(bench, scripts: Record<string, string>, folder: string, change: string) {
  const lines = Object.keys(scripts).map((name) => `${INTERPRETERS[name.split(".")[1]]} ${name} ${folder}`);
  for (const [name, text] of Object.entries(scripts)) bench.project.write(name, text);
  const claimed = [];
  for (const line of lines) claimed.push({ line, id: await bench.claim(line), was: (await bench.plain(line)).stdout });
  await bench.prepare(change);
  for (const { line, id, was } of claimed) {
    assert.notEqual((await bench.plain(line)).stdout, was, line);
    assert.notEqual(await bench.verdict(id), "valid", line);
  }
}
