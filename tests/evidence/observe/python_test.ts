import assert from "node:assert/strict";
import { Project } from "../../support/project.ts";
import { testNeeding } from "../../support/needs.ts";
import { functionsRun, howWritten, installed, Lab, PYTHON, testBothWays } from "../runs/lab.ts";

const PYTHONS = [
  { name: "python3", present: !!PYTHON, path: PYTHON! },
  ...["py3.9", "py3.12", "py3.14"].map((folder) => installed(folder)),
];

const LIBRARY = `
import functools
def direct(): return 1
def in_thread(): return 2
def in_fork(x): return 3
def in_spawn(x): return 4
def in_child(): return 5
def at_exit(): return 6
def never(): return 7
@functools.lru_cache
def decorated():
    """Kept."""
    return 8
class Base:
    def by_name(self): return 9
    def never(self): return 10
def generator():
    yield 11
async def coroutine(): return 12
`;

const MAIN = `
import atexit, json, multiprocessing, os, subprocess, sys, threading
from pkg import lib

def unused(): pass
def in_main_spawn(x): return lib.in_spawn(x)
def main():
    lib.direct(), lib.decorated(), getattr(lib.Base(), "by_name")(), list(lib.generator())
    try: lib.coroutine().send(None)
    except StopIteration: pass
    atexit.register(lib.at_exit)
    thread = threading.Thread(target=lib.in_thread); thread.start(); thread.join()
    with multiprocessing.get_context("fork").Pool(1) as pool: pool.map(lib.in_fork, [1])
    with multiprocessing.get_context("spawn").Pool(1) as pool: pool.map(in_main_spawn, [1])
    subprocess.run([sys.executable, "-m", "pkg.child"], check=True)
    os.path.exists("override.json"), os.environ.get("SEED"), dict(os.environ)
    with open("out.json", "w") as out: json.dump(json.load(open("data.json")), out)
    print(sys.argv[0], __name__, os.path.basename(__file__), sys.marker, [p for p in sys.path if ".context" in p])

if __name__ == "__main__":
    main()
`;

for (const python of PYTHONS) {
  const files = {
    "main.py": MAIN,
    "pkg/__init__.py": "",
    "pkg/lib.py": LIBRARY,
    "pkg/child.py": "from . import lib\ndef go(): lib.in_child()\ndef idle(): pass\ngo()\n",
    "site/sitecustomize.py": "import sys\nsys.marker = 'customized'\n",
    "data.json": '{"a": 1}',
  };
  testBothWays([python], `${python.name}: threads, processes and sitecustomize are followed`, files, async (lab) => {
    const run = await lab.run([python.path, "main.py"], { env: { PYTHONPATH: lab.project.path("site") } });
    assert.equal(lab.output(run), "main.py __main__ main.py customized []");
    assert.deepEqual(run.observers, lab.noTrace ? ["python"] : ["python", "strace"]);
    assert.deepEqual(functionsRun(run, "main.py"), ["in_main_spawn", "main"]);
    assert.deepEqual(functionsRun(run, "pkg/child.py"), ["go"]);
    assert.deepEqual(functionsRun(run, "pkg/lib.py"), [
      ...["Base.by_name", "at_exit", "coroutine", "decorated", "direct", "generator"],
      ...["in_child", "in_fork", "in_spawn", "in_thread"],
    ]);
    assert.deepEqual(Object.keys(run.files), ["data.json"]);
    assert.deepEqual(howWritten(run), { "out.json": "created" });
    assert.deepEqual([run.variables, run.outside], [["SEED"], undefined]);
    assert.deepEqual(await lab.changesIf(run, "pkg/lib.py", ["return 3", "return 0"]), ["pkg/lib.py:in_fork"]);
    assert.deepEqual(await lab.changesIf(run, "pkg/lib.py", ["return 7", "return 0  # why"]), []);
    assert.deepEqual(await lab.changesIf(run, "override.json", "{}"), ["override.json"]);
    assert.deepEqual(await lab.changesIf(run, "json.py", ""), ["json.py"]);
    assert.deepEqual(await lab.changesIf(run, "notes.py", ""), []);
  });

  testNeeding([python], `${python.name}: a failure reads as it does without cockpit`, async () => {
    using lab = new Lab({ "a.py": "import b\nb.fail()\n", "b.py": "def fail():\n    raise ValueError('no')\n" }, true);
    const plain = await lab.project.exec(python.path, ["a.py"]);
    const run = await lab.run([python.path, "a.py"], { mayFail: true });
    assert.deepEqual([run.exit, lab.output(run)], [plain.code, plain.stderr.trimEnd()]);
  });

  testNeeding([python], `${python.name}: old bytecode never runs in place of edited source`, async () => {
    using lab = new Lab({ "a.py": "import b\nprint(b.VALUE)\n" }, true);
    const edit = (value: number) => {
      lab.project.write("b.py", `VALUE = ${value}\n`);
      Deno.utimeSync(lab.project.path("b.py"), 1e9, 1e9);
    };
    edit(1);
    await lab.project.exec(python.path, ["a.py"], { env: { PYTHONDONTWRITEBYTECODE: "" } });
    edit(2);
    assert.equal((await lab.project.exec(python.path, ["a.py"])).stdout, "1\n");
    assert.equal(lab.output(await lab.run(`PYTHONPATH=. ${python.path} a.py`)), "2");
    edit(3);
    assert.equal(lab.output(await lab.run([python.path, "a.py"])), "3");
    assert.equal((await lab.project.exec(python.path, ["-c", "import b; print(b.VALUE)"])).stdout, "3\n");
  });
}

for (const python of [installed("py3.9"), installed("py3.12")]) {
  const files = {
    "lib.py": "def used(): return 1\ndef idle(): return 2\n",
    "conftest.py": "",
    "unrelated.txt": "",
    "tests/test_lib.py": "import lib\ndef helper(): pass\ndef test_used():\n    assert lib.used() == 1\n",
  };
  testBothWays([python], `${python.name}: pytest rests on its tests and what they call`, files, async (lab) => {
    await lab.project.exec(python.path, ["-m", "pytest", "-q"]);
    const run = await lab.run([python.path.replace(/python$/, "pytest"), "-q"]);
    assert.deepEqual([run.blindSpots, run.outputs, run.outside], [undefined, undefined, undefined]);
    assert.deepEqual(functionsRun(run, "lib.py"), ["used"]);
    assert.deepEqual(functionsRun(run, "tests/test_lib.py"), ["test_used"]);
    assert.deepEqual(await lab.changesIf(run, "tests/test_more.py", ""), ["tests/test_more.py"]);
    assert.deepEqual(await lab.changesIf(run, "pytest.ini", ""), ["pytest.ini"]);
    assert.deepEqual(await lab.changesIf(run, "NOTES.md", ""), []);
    assert.deepEqual(await lab.changesIf(run, "unrelated.txt", null), []);
  });
}

const pandas = installed("py3.12");
testBothWays([pandas], "pandas alone does not make every data file an input", {
  "a.py": "import pandas\npandas.read_csv('in.csv').to_csv('out.csv')\n",
  "in.csv": "a\n1\n",
  "other.csv": "",
}, async (lab) => {
  const run = await lab.run([pandas.path, "a.py"]);
  assert.deepEqual([Object.keys(run.files), run.trees, run.outside], [["in.csv"], undefined, undefined]);
  assert.deepEqual(howWritten(run), { "out.csv": "created" });
});

testBothWays(["python3"], "what native code reads and writes is not missed", {
  "make.py": "import sqlite3\nwith sqlite3.connect('d.db') as db: db.execute('create table if not exists t(a)')\n",
  "use.py": "import sqlite3\nprint(sqlite3.connect('d.db').execute('select * from t').fetchall())\n",
}, async (lab) => {
  const made = await lab.run([PYTHON, "make.py"]);
  assert.deepEqual(howWritten(made), { "d.db": "created" });
  const run = await lab.run([PYTHON, "use.py"]);
  assert.deepEqual([run.outputs, run.upstream.map((edge) => edge.run)], [undefined, [made.id]]);
  lab.project.write("README.md", "prose");
  lab.project.write("make.py", "");
  assert.deepEqual(await lab.changes(run), []);
  lab.project.write("d.db", "");
  assert.deepEqual(await lab.changes(run), ["d.db"]);
});

testBothWays(["python3"], "source that is read as data, or does not parse, counts whole", {
  "a.py": "import b, c, inspect, warnings\nprint(inspect.getsource(b))\nc.warn()\n",
  "b.py": "# one\n",
  "c.py": "import warnings\ndef warn(): warnings.warn('quoted')\n",
}, async (lab) => {
  const run = await lab.run([PYTHON, "a.py"]);
  assert.deepEqual([Object.keys(run.files), Object.keys(run.code).sort()], [["b.py"], ["a.py", "c.py"]]);
  assert.deepEqual(await lab.changesIf(run, "b.py", "# two\n"), ["b.py"]);
  assert.deepEqual(await lab.changesIf(run, "c.py", "def ("), ["c.py"]);
  const linted = await lab.run(`${PYTHON} c.py && wc c.py`);
  assert.deepEqual(await lab.changesIf(linted, "c.py", ["def", "# why\ndef"]), ["c.py"]);
});

testBothWays(["python3"], "a Python started without the hook still hides nothing", {
  "a.py": "import subprocess, sys\nsubprocess.run([sys.executable, 'b.py'], env={})\n",
  "b.py": "import c\nc.f()\n",
  "c.py": "def f(): print(open('d.txt').read())\n",
  "d.txt": "1",
}, async (lab) => {
  for (const command of [[PYTHON, "a.py"], [PYTHON, "-E", "b.py"], `PYTHONPATH= ${PYTHON} b.py`]) {
    const run = await lab.run(command);
    assert.deepEqual(await lab.changesIf(run, "d.txt", "2"), ["d.txt"]);
    assert.deepEqual(await lab.changesIf(run, "c.py", ["print", "repr"]), ["c.py"]);
  }
});

testBothWays(["python3"], "a virtual environment counts by its packages, whatever its name", {
  "a.py": "import dep\n",
  "requirements.txt": "dep==1.0\n",
  ".gitignore": "tools/\n",
}, async (lab) => {
  await lab.project.exec(PYTHON, ["-m", "venv", "--without-pip", "tools"]);
  const site = `tools/lib/${[...Deno.readDirSync(lab.project.path("tools/lib"))][0].name}/site-packages`;
  lab.project.write(`${site}/dep.py`, "");
  lab.project.write(`${site}/dep-1.0.dist-info/METADATA`, "");
  const run = await lab.run(["tools/bin/python", "a.py"]);
  assert.deepEqual([Object.keys(run.code), run.files, run.outside], [["a.py"], undefined, undefined]);
  assert.match(run.toolchain.versions.python, /^3\.\d+\.\d+/);
  assert.deepEqual(await lab.changesIf(run, "requirements.txt", "dep==2.0\n"), ["requirements.txt"]);
  using clone = lab.clone();
  assert.deepEqual(await clone.changes(run), ["?package dep"]);
  Deno.renameSync(lab.project.path(`${site}/dep-1.0.dist-info`), lab.project.path(`${site}/dep-2.0.dist-info`));
  assert.deepEqual(await lab.changes(run), ["package dep"]);
});

const old = installed("py3.9");
testNeeding([old], "a compiler of bytecode is handed a function without its mark", async () => {
  using lab = new Lab({
    "a.py": "import lib, numba.core\nprint(numba.core.names(lib.add), lib.add(1))\n",
    "lib.py": "def add(x): return abs(x) + 1\ndef idle(): pass\n",
    "numba/__init__.py": "",
    "numba/core.py": "def names(function): return function.__code__.co_names\n",
  }, true);
  const run = await lab.run([old.path, "a.py"]);
  assert.deepEqual([lab.output(run), functionsRun(run, "lib.py")], ["('abs',) 2", ["add", "idle"]]);
});

for (const python of PYTHONS) {
  testNeeding([python], `${python.name}: a file that a destructor writes at shutdown is written and seen`, async () => {
    using lab = new Lab({
      "a.py": "class Saver:\n    def __del__(self, open=open): open('late.txt', 'wb').close()\nsaver = Saver()\n",
    }, true);
    const run = await lab.run([python.path, "a.py"]);
    assert.deepEqual([howWritten(run), functionsRun(run, "a.py")], [{ "late.txt": "created" }, ["Saver.__del__"]]);
  });
}

testBothWays([pandas], "an environment that is reached through a symlink is still the toolchain", {
  "a.py": "import hashlib, os\nprint(os.stat.__doc__.split()[0])\n",
}, async (lab) => {
  using outside = Project.create({}, { git: false });
  Deno.symlinkSync(pandas.path.replace(/\/bin\/python$/, ""), outside.path("env"));
  const run = await lab.run([outside.path("env/bin/python"), "a.py"]);
  assert.deepEqual([run.outside, lab.output(run)], [undefined, "Perform"]);
});

testBothWays(["python3"], "a new package that hides a module is a change, and one beside a script is not", {
  "train.py": "import utils\n",
  "train/__init__.py": "",
  "utils.py": "",
}, async (lab) => {
  const run = await lab.run([PYTHON, "train.py"]);
  assert.deepEqual(await lab.changes(run), []);
  assert.deepEqual(await lab.changesIf(run, "utils/__init__.py", ""), ["utils/__init__.py"]);
});

testBothWays(["python3"], "a program may close every descriptor, and reuse their numbers", {
  "main.py": `import os
os.closerange(3, 100)
outputs = [open(f'out{number}.txt', 'w') for number in range(3)]
os.closerange(0, 1)
print(os.open('data.txt', os.O_RDONLY))
`,
  "data.txt": "1",
}, async (lab) => {
  const run = await lab.run([PYTHON, "main.py"]);
  assert.equal(lab.output(run).trim(), "0");
  for (const number of [0, 1, 2]) assert.equal(lab.project.read(`out${number}.txt`), "");
  assert.deepEqual(await lab.changesIf(run, "data.txt", "2"), ["data.txt"]);
});

const withFakeFiles = installed("bystanders");

testBothWays([withFakeFiles], "pyfakefs and mock take the hook's stand-ins for the real functions", {
  "m.py": "from os import stat\n",
  "a.py": `import copy, inspect, os, pickle, m
from unittest import mock
from pyfakefs.fake_filesystem_unittest import Patcher
with Patcher() as patcher:
    patcher.fs.create_file('/fake/file', contents='abc')
    assert m.stat('/fake/file').st_size == 3
assert inspect.getfullargspec(os.stat).args == ['path']
assert pickle.loads(pickle.dumps(os.stat)) is copy.deepcopy(os.stat) is os.stat
with mock.patch('os.access', autospec=True, return_value=7):
    assert os.access('a', 1) == 7
`,
}, (lab) => lab.run([withFakeFiles.path, "a.py"]));

testBothWays(["python3"], "two files that filecmp told apart by size alone both count", {
  "a.py": "import filecmp\nprint(filecmp.cmp('got.txt', 'golden.txt'))\n",
  "got.txt": "1",
  "golden.txt": "22",
}, async (lab) => {
  assert.deepEqual(await lab.changesIf(await lab.run([PYTHON, "a.py"]), "golden.txt", "1"), ["golden.txt"]);
});
