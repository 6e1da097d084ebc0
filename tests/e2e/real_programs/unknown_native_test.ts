// Native code that cockpit does not know, here the C library through ctypes, and the `ignore` setting.

import assert from "node:assert/strict";
import { installed, Lab, PYTHON, testBothWays } from "../../evidence/runs/lab.ts";
import { testOnWorkbench } from "../../evidence/runs/workbench.ts";
import { testNeeding } from "../../support/needs.ts";

const NATIVE = `import ctypes, ctypes.util, json, os, sys
libc = ctypes.CDLL('libc.so.6' if sys.platform == 'linux' else 'libc.dylib')
def read(path): assert libc.open(path.encode(), 0) >= 0, path
`;

testBothWays(["python3"], "unknown native code rests on data, and not on prose, figures or a sweep's other runs", {
  "train.py": `${NATIVE}read('da' + 'ta/1.c' + 'sv')
os.makedirs('results', exist_ok=True)
json.dump({}, open(f'results/{sys.argv[1]}.json', 'w'))
`,
  "data/1.csv": "1",
  "paper.tex": "Results",
  "refs.bib": "@a{b}",
  "figures/loss.png": "old",
}, async (lab) => {
  await lab.run([PYTHON, "train.py", "1"]);
  const run = await lab.run([PYTHON, "train.py", "2"]);
  assert.equal(run.upstream, undefined);
  for (const path of ["paper.tex", "refs.bib", "figures/loss.png", "new.png", "notes.txt", "outputs/1.json"]) {
    assert.deepEqual(await lab.changesIf(run, path, "other"), [], path);
  }
  assert.deepEqual(await lab.changesIf(run, "results/1.json", null), []);
  assert.deepEqual(await lab.changesIf(run, "data/1.csv", "2"), ["data/1.csv"]);
  assert.deepEqual(await lab.changesIf(run, "data/1.csv", null), ["data/1.csv"]);
  // Only strace can show that the folder was not searched.
  assert.deepEqual(await lab.changesIf(run, "data/2.csv", "2"), lab.noTrace ? ["data/2.csv"] : []);
  assert.deepEqual(await lab.clone().changes(run), []);
});

testBothWays(["python3"], "unknown native code rests on a figure, prose or an output that the run points at", {
  "train.py":
    "import os\nos.mkdir('out')\nfor name in ('model.bin', 'tree.json'): open('out/' + name, 'w').write('1')\n",
  "evaluate.py": `${NATIVE}read(f'out/{"mod" + "el"}.bin')
read(os.path.join('out', 'tree.json'))
read(f'images/{1 + 1}.png')
read(sys.argv[1])
json.dump({}, open('out/score.json', 'w'))
`,
  "images/2.png": "cat",
  "corpus.md": "Words",
}, async (lab) => {
  const train = await lab.run([PYTHON, "train.py"]);
  const run = await lab.run([PYTHON, "evaluate.py", "corpus.md"]);
  assert.deepEqual(run.upstream?.map((link) => link.run), [train.id]);
  for (const path of ["out/model.bin", "out/tree.json", "images/2.png", "corpus.md"]) {
    assert.deepEqual(await lab.changesIf(run, path, "other"), [path]);
  }
});

const IGNORING = { "logs/a.txt": "1", "deep/b.tmp": "1", "logs/read.txt": "1", "data.csv": "1" };
const CONFIG = ".context/config.json";

for (
  const [kind, start] of [["unknown native code", NATIVE], ["a program with no hook", "import os\nos.system('ls')\n"]]
) {
  testNeeding(["python3"], `\`ignore\` narrows what ${kind} rests on, but not what was seen`, async () => {
    using lab = new Lab({ ...IGNORING, "a.py": `${start}open('logs/read.txt').read()\n` }, true);
    const earlier = await lab.run([PYTHON, "a.py"]);
    assert.deepEqual(await lab.changesIf(earlier, "logs/a.txt", "2"), ["logs/a.txt"]);
    lab.project.write(CONFIG, '{ "ignore": ["logs/", "*.tmp", "!other"] }');
    const later = await lab.run([PYTHON, "a.py"]);
    for (const run of [earlier, later]) {
      for (const path of ["logs/a.txt", "logs/new.txt", "deep/b.tmp"]) {
        assert.deepEqual(await lab.changesIf(run, path, "2"), [], path);
      }
      for (const path of ["logs/read.txt", "data.csv"]) assert.deepEqual(await lab.changesIf(run, path, "2"), [path]);
    }
    assert.deepEqual(await lab.changesIf(later, CONFIG, '{ "ignore": ["logs/"] }'), ["deep/b.tmp"]);
  });
}

testNeeding(["python3"], "a mistake in `ignore` is named, and costs no record", async () => {
  using lab = new Lab({ "a.py": NATIVE, [CONFIG]: '{ "ignore": [3] }' }, true);
  const run = await lab.run([PYTHON, "a.py"]);
  assert.equal(run.inputsUnknown, undefined);
  await assert.rejects(lab.changes(run), /config\.json: .*ignore/);
});

const research = installed("research");

testBothWays([research], "cffi counts as unknown native code once it loads a library", {
  "idle.py": "import cffi\ncffi.FFI()\n",
  "reads.py": `import cffi
ffi = cffi.FFI()
ffi.cdef('int open(const char *, int);')
assert ffi.dlopen(None).open(b'data' + b'.csv', 0) >= 0
`,
  "data.csv": "1",
}, async (lab) => {
  assert.deepEqual(await lab.changesIf(await lab.run([research.path, "idle.py"]), "data.csv", "2"), []);
  assert.deepEqual(await lab.changesIf(await lab.run([research.path, "reads.py"]), "data.csv", "2"), ["data.csv"]);
});

testOnWorkbench(["python3"], "unknown native code rests on the outside files whose paths Python puts together", {
  "a.py": `import ctypes, os, pathlib
libc = ctypes.CDLL("libc.so.6")
def first_byte(path):
    text = ctypes.create_string_buffer(1)
    libc.read(libc.open(os.fsencode(path), 0), text, 1)
    return text.raw.decode()
home = pathlib.Path.home()
year = 2000 + 20
shards = [first_byte(home / "shards" / f"{at}.nc") for at in range(300)]
print("value", first_byte(home / "era" / f"{year}.nc") + first_byte(os.path.join(home, "maps", "dem.tif")) + shards[7])
`,
}, async (bench) => {
  const used = ["era/2020.nc", "maps/dem.tif", ...Array.from({ length: 300 }, (_, at) => `shards/${at}.nc`)];
  for (const path of [...used, "era/2021.nc"]) bench.home.write(path, "1");
  const claim = await bench.claim("python3 a.py");
  assert.doesNotMatch(bench.published(), /shards\/7/, "a crowded folder is recorded as a whole");
  bench.home.write("era/2021.nc", "2");
  assert.equal(await bench.verdict(claim), "valid");
  for (const path of ["era/2020.nc", "maps/dem.tif", "shards/7.nc"]) {
    bench.home.write(path, "2");
    assert.match(await bench.verdict(claim), /^stale/, path);
    bench.home.write(path, "1");
    assert.equal(await bench.verdict(claim), "valid", path);
  }
});

testOnWorkbench(["python3"], "a run rests on the one whose native code wrote its input to such a path", {
  "write.py": `import ctypes, os, pathlib
libc = ctypes.CDLL("libc.so.6")
libc.write(libc.creat(os.fsencode(pathlib.Path.home() / "model.bin"), 0o644), b"1", 1)
`,
  "read.py": 'import os\nprint("value", open(os.path.expanduser("~/model.bin")).read())\n',
}, async (bench) => {
  await bench.run("python3 write.py");
  const claim = await bench.claim("python3 read.py");
  bench.edit("write.py", 'b"1"', 'b"2"');
  assert.match(await bench.verdict(claim), /^stale: .*write\.py/);
});
