import assert from "node:assert/strict";
import { installed, Lab, PYTHON, testBothWays } from "./lab.ts";
import { parseParts } from "../../../lib/code/parts/parse_parts.ts";
import { hashOfPart } from "../../../lib/code/parts/parts.ts";
import { Project } from "../../support/project.ts";
import { testNeeding } from "../../support/needs.ts";

const science = installed("science");
const rscript = installed("research", "Rscript");

const CONFIGS = {
  "a.yaml": "train:\n  rate: 0.1\n  name: 'run'\n  flag: no\nlist: [1, 2]\n",
  "b.json": '{"a": 1, "b": [1.0, "x"]}',
  "c.toml": "[train]\nrate = 1\nname = 'x'\n",
};
const PARSES = `import json, pathlib, tomllib, yaml
print(yaml.safe_load(open("a.yaml")), json.loads(pathlib.Path("b.json").read_text()))
with open("c.toml", "rb") as file: print(tomllib.load(file))
`;

testBothWays([science], "the comments and layout of parsed data are no change, and its values are", {
  ...CONFIGS,
  "main.py": PARSES,
}, async (lab) => {
  const run = await lab.run([science.path, "main.py"]);
  const relaid = {
    "a.yaml": "# Settings\ntrain: {rate: 0.1, name: run, flag: no}  # tuned\n\nlist:\r\n  - 1\r\n  - 2\r\n",
    "b.json": '{\n  "a": 1,\n  "b": [\n    1.0,\n    "\\u0078"\n  ]\n}\n',
    "c.toml": '# Settings\ntrain = { rate = 1, name = "x" }\n',
  };
  for (const [path, text] of Object.entries(relaid)) assert.deepEqual(await lab.changesIf(run, path, text), [], path);
  for (
    const [path, edit] of [
      ["a.yaml", ["0.1", "0.2"]],
      // PyYAML reads the first as text, and the second as text and not as false.
      ["a.yaml", ["0.1", "1e-1"]],
      ["a.yaml", ["no", "'no'"]],
      ["a.yaml", ["list: [", "list:\t["]],
      ["a.yaml", "list: [1, 2]\ntrain:\n  rate: 0.1\n  name: 'run'\n  flag: no\n"],
      ["b.json", ["1.0", "1"]],
      ["b.json", ["{", "// A comment\n{"]],
      ["b.json", ["{", "\ufeff{"]],
      ["c.toml", ["rate = 1", "rate = 1.0"]],
      ["c.toml", "train = {\n rate = 1, name = 'x' }\n"],
    ]
  ) assert.deepEqual(await lab.changesIf(run, path, edit), [path], String(edit));
});

testBothWays(
  [science],
  "data that is parsed and also used as text counts whole",
  { "a.yaml": "a: 1\n" },
  async (lab) => {
    const parse = "import hashlib, shutil, subprocess, yaml\nprint(yaml.safe_load(open('a.yaml')))\n";
    for (
      const script of [
        `${parse}print(hashlib.md5(open('a.yaml', 'rb').read()).hexdigest())`,
        `${parse}shutil.copy('a.yaml', 'copy.txt')`,
        `${parse}subprocess.run(['cat', 'a.yaml'])`,
        "import yaml\ntext = open('a.yaml').read()\nprint(yaml.safe_load(text), len(text))",
        "import yaml\nprint(yaml.safe_load(open('a.yaml').read().replace('a', 'b')))",
        "import yaml\nfile = open('a.yaml')\nprint(file.readline(), yaml.safe_load(file))",
      ]
    ) {
      lab.project.write("main.py", script);
      const run = await lab.run([science.path, "main.py"]);
      assert.deepEqual(await lab.changesIf(run, "a.yaml", "# note\na: 1\n"), ["a.yaml"], script);
    }
  },
);

testBothWays(["node"], "in Node, the layout of JSON is no change where its text goes straight to a parser", {
  ...Object.fromEntries(["required", "parsed", "kept", "changed", "twice"].map((name) => [`${name}.json`, '{"a":1}'])),
  "main.cjs": `const fs = require("node:fs");
const text = fs.readFileSync("kept.json", "utf8");
console.log(require("./required.json"), JSON.parse(fs.readFileSync(__dirname + "/parsed.json", "utf8")));
console.log(JSON.parse(text), text.length, JSON.parse(fs.readFileSync("changed.json", "utf8").replace(":1", ":2")));
console.log(require("./twice.json"), fs.readFileSync("twice.json").length);
`,
}, async (lab) => {
  const run = await lab.run(["node", "main.cjs"]);
  for (const path of ["required.json", "parsed.json"]) {
    assert.deepEqual(await lab.changesIf(run, path, '{ "a": 1 }\n'), []);
    assert.deepEqual(await lab.changesIf(run, path, '{"a":2}'), [path]);
  }
  for (const path of ["kept.json", "changed.json", "twice.json"]) {
    assert.deepEqual(await lab.changesIf(run, path, '{ "a": 1 }\n'), [path]);
  }
});

const PARAMS = "base: &base {seed: 1}\nprepare: {split: 0.2}\ntrain:\n  depth: 5\n  shared: *base\n";

testBothWays([], "--dep FILE#KEY narrows a file to that part, whoever reads it", {
  "params.yaml": PARAMS,
  "train.sh": "grep depth params.yaml\n",
}, async (lab) => {
  const run = await lab.run(["sh", "train.sh"], { deps: ["params.yaml#train"] });
  assert.deepEqual(await lab.changesIf(run, "params.yaml", ["0.2", "0.3"]), []);
  for (const edit of [["5", "6"], ["seed: 1", "seed: 2"], ["train:", "fit:"]]) {
    assert.deepEqual(await lab.changesIf(run, "params.yaml", edit), ["params.yaml:train"]);
  }
  assert.deepEqual(await lab.changesIf(run, "params.yaml", null), ["params.yaml"]);
  const nested = await lab.run(["sh", "train.sh"], { deps: ["params.yaml#train.depth"] });
  assert.deepEqual(await lab.changesIf(nested, "params.yaml", ["seed: 1", "seed: 2"]), []);
  await assert.rejects(lab.run(["true"], { deps: ["params.yaml#trian"] }), /has no key "trian"/);
  await assert.rejects(lab.run(["true"], { deps: ["none.yaml#train"] }), /No file matches/);
});

testNeeding([], "the hash of a part of a private file cannot be guessed", async () => {
  using lab = new Lab({ ".gitignore": "local.yaml\n", "local.yaml": "pin: 1234\nother: 1\n" }, true);
  const run = await lab.run(["cat", "local.yaml"], { deps: ["local.yaml#pin"] });
  assert.match(run.parts["local.yaml"].pin, /^keyed-/);
  assert.deepEqual(await lab.changesIf(run, "local.yaml", ["other: 1", "other: 2"]), []);
  assert.deepEqual(await lab.changesIf(run, "local.yaml", ["1234", "4321"]), ["local.yaml:pin"]);
});

testBothWays([rscript], "R's comments and layout are no change", {
  "a.R": 'source("lib.R")\nif (TRUE) { x <- half(4) } else { x <- 0 }\ncat("x # is", x, "\\n")\n',
  "lib.R": "half <- function(x) x / 2\n",
}, async (lab) => {
  const run = await lab.run([rscript.path, "a.R"]);
  assert.deepEqual(await lab.changesIf(run, "lib.R", "#' Halves.\r\nhalf<-function( x )\r\n  x/2 # exactly\r\n"), []);
  assert.deepEqual(await lab.changesIf(run, "a.R", ["{ x <- half(4) }", "{\n  # Why\n  x <- half(4)\n}"]), []);
  assert.deepEqual(await lab.changesIf(run, "lib.R", ["/ 2", "/ 3"]), ["lib.R"]);
  assert.deepEqual(await lab.changesIf(run, "lib.R", "# Halves.\rhalf <- function(x) x / 2\r"), ["lib.R"]);
  for (const edit of [["# is", "# was"], ["} else", "}\nelse"], ["x <- 0", "x < - 0"], ['")\nif', '") if']]) {
    assert.deepEqual(await lab.changesIf(run, "a.R", edit), ["a.R"], String(edit));
  }
  lab.project.write("count.R", 'cat(length(readLines("lib.R")))\n');
  const counting = await lab.run([rscript.path, "count.R"]);
  assert.deepEqual(await lab.changesIf(counting, "lib.R", ["half", "# Note\nhalf"]), ["lib.R"]);
});

const MANY = Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`data/${n}.txt`, `${n}\nrow\n`]));

testBothWays(["python3"], "a clone that checks text out with CRLF judges runs as any other does", {
  ...MANY,
  "rows.csv": "a\n1\n",
  "windows.csv": "a\r\n1\r\n",
  ".python-version": "3\n",
  "main.py":
    "import glob\nprint([len(open(path).read()) for path in ['rows.csv', 'windows.csv', *glob.glob('data/*')]])\n",
}, async (lab) => {
  const run = await lab.run([PYTHON, "main.py"]);
  // Where git converts nothing, other line ends are other data.
  assert.deepEqual(await lab.changesIf(run, "rows.csv", "a\r\n1\r\n"), ["rows.csv"]);
  lab.project.commit();
  const project = Project.create({}, { git: false });
  project.git("clone", "-q", "-c", "core.autocrlf=true", lab.project.root, ".");
  using windows = new Lab(project, lab.noTrace);
  assert.equal(project.read("rows.csv"), "a\r\n1\r\n");
  assert.deepEqual(await windows.changes(run), []);
  assert.deepEqual(await windows.changesIf(run, "rows.csv", "a\r\n2\r\n"), ["rows.csv"]);
  assert.notDeepEqual(await windows.changesIf(run, "data/7.txt", "8\r\nrow\r\n"), []);
  assert.deepEqual(await lab.changes(await windows.run([PYTHON, "main.py"])), []);
});

Deno.test("a file with a byte order mark is split by key like any other, and the mark counts", async () => {
  const files = { "a.json": '{"lr": 1, "n": 2}', "a.toml": "lr = 1\nn = 2\n", "a.yaml": "lr: 1\nn: 2\n" };
  for (const [path, text] of Object.entries(files)) {
    const hashOf = async (saved) => hashOfPart(await parseParts(path, new TextEncoder().encode(saved)), "lr");
    const marked = await hashOf(`\ufeff${text}`);
    assert.equal(await hashOf(`\ufeff${text.replace("2", "3")}`), marked);
    assert.notEqual(await hashOf(`\ufeff${text.replace("1", "3")}`), marked);
    assert.notEqual(await hashOf(text), marked);
  }
});
