// Real compilers, test runners and data libraries under the built executable. After each change the command is run
// again without cockpit, to learn whether its result really changed.

import assert from "node:assert/strict";
import { dirname } from "pathe";
import { installed } from "../evidence/runs/lab.ts";
import { testOnWorkbench, type Workbench } from "../evidence/runs/workbench.ts";
import { contentsOf } from "../support/installed.ts";

const python = installed("research");
const tool = (name: string) => installed("research", name);

/** Whether the line passes, and what it prints after "value". */
async function truthOf(bench: Workbench, line: string): Promise<string> {
  const { code, stdout } = await bench.plain(line);
  return `exit ${code}, ${/value \S+/.exec(stdout)}`;
}

/** Makes a change that must alter the line's result, and gives the claim's verdict from before the line ran again. */
async function verdictAfterHarm(bench: Workbench, line: string, claim: string, harm: () => unknown): Promise<string> {
  const before = await truthOf(bench, line);
  await harm();
  const verdict = await bench.verdict(claim);
  assert.notEqual(await truthOf(bench, line), before, "the change was meant to alter the result");
  return verdict;
}

const C_FILES = {
  "main.c": "int add(int, int);\nint main(void) { return add(1, 2) != 3; }\n",
  "add.c": "int add(int a, int b) { return a + b; }\n",
};

const BUILDS = [{
  name: "cargo",
  needs: ["cargo"],
  line: "cargo test -q --offline",
  source: "src/add.rs",
  files: {
    ".gitignore": "target\n",
    "Cargo.toml": '[package]\nname = "k"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n',
    "src/lib.rs": "pub mod add;\n#[test] fn adds() { assert_eq!(add::add(1, 2), 3); }\n",
    "src/add.rs": "pub fn add(a: i32, b: i32) -> i32 { a + b }\n",
  },
}, {
  name: "make",
  needs: ["make", "cc"],
  line: "make test",
  source: "add.c",
  files: { ...C_FILES, ".gitignore": "*.o\n/t\n", "Makefile": "test: t\n\t./t\nt: main.o add.o\n\tcc -o $@ $^\n" },
}, {
  name: "ninja",
  needs: [tool("ninja"), "cc"],
  line: "ninja && out/t",
  source: "add.c",
  files: {
    ...C_FILES,
    ".gitignore": "out\n.ninja_*\n",
    "build.ninja": "rule cc\n  command = cc -o $out $in\nbuild out/t: cc main.c add.c\n",
  },
}, {
  name: "go",
  needs: [tool("go")],
  line: "CGO_ENABLED=0 GOTOOLCHAIN=local go test ./...",
  source: "add.go",
  files: {
    "go.mod": "module k\n\ngo 1.20\n",
    "add.go": "package k\n\nfunc Add(a, b int) int { return a + b }\n",
    "add_test.go":
      'package k\n\nimport "testing"\n\nfunc TestAdd(t *testing.T) {\n\tif Add(1, 2) != 3 {\n\t\tt.Fail()\n\t}\n}\n',
  },
}, {
  name: "tsc -b",
  needs: ["tsc", "node"],
  line: "tsc -b && node test.js",
  source: "src/add.ts",
  files: {
    ".gitignore": "dist\n*.tsbuildinfo\n",
    "tsconfig.json":
      '{"compilerOptions": {"composite": true, "module": "commonjs", "rootDir": "src", "outDir": "dist"}, "include": ["src"]}',
    "src/add.ts": "export function add(a: number, b: number): number { return a + b; }\n",
    "test.js": "require('assert').equal(require('./dist/add.js').add(1, 2), 3);\n",
  },
}];

for (const { name, needs, line, source, files } of BUILDS) {
  testOnWorkbench(needs, `${name}: a project that was already built rests on its source`, files, async (bench) => {
    bench.project.env.PATH += `:${dirname(python.path)}`;
    // Go takes long to build its standard library.
    bench.project.env.GOCACHE = `${bench.project.env.XDG_CACHE_HOME}/go-build`;
    await bench.prepare(line);
    await bench.prepare(line);
    const claim = await bench.claim(line, []);
    const verdict = await verdictAfterHarm(bench, line, claim, () => bench.edit(source, "a + b", "a - b"));
    assert.match(verdict, new RegExp(`^stale: .*${source} changed`));
    // Each of these builds on what the run before it left.
    for (const [from, to] of [["a - b", "b + a"], ["b + a", "a + b + 0"]]) {
      bench.edit(source, from, to);
      const { stdout } = await bench.project.cli(["rerun", "--yes"]);
      assert.equal(await bench.verdict(claim), "valid", stdout);
    }
  });
}

testOnWorkbench(["cc", "python3"], "a binary or generated code rests on the source, or on the run that made it", {
  ...C_FILES,
  ".gitignore": "/t\ngen/\n",
  "schema.json": "1",
  "a.py": "import gen.model\nprint('value', gen.model.N)\n",
  "generate.py": "open('gen/model.py', 'w').write('N = ' + open('schema.json').read())\n",
  "gen/.keep": "",
}, async (bench) => {
  await bench.prepare("cc -o t main.c add.c && python3 generate.py");
  for (
    const [line, source, from, to] of [["./t", "add.c", "a + b", "a - b"], ["python3 a.py", "schema.json", "1", "2"]]
  ) {
    const claim = await bench.claim(line, []);
    const undo = bench.edit(source, from, to);
    assert.equal(await bench.verdict(claim), `stale: ${source} changed`);
    undo();
  }
  await bench.run("python3 generate.py");
  const claim = await bench.claim("python3 a.py");
  bench.edit("add.c", "a + b", "a - b");
  assert.equal(await bench.verdict(claim), "valid");
  bench.edit("schema.json", "1", "2");
  assert.match(await bench.verdict(claim), /^stale: schema.json changed/);
});

testOnWorkbench([python, "micromamba"], "pytest in a conda environment outside the repository", {
  "test_a.py": "import six\ndef test_version():\n    assert six.__version__ == '1.16.0'\n",
}, async (bench) => {
  // From the packages that setting up the tests left in conda's cache.
  const prefix = bench.disk.path("env");
  const options = `--offline --quiet --yes --prefix ${prefix} --override-channels -c conda-forge`;
  const conda = (words: string) => bench.prepare(`HOME=${Deno.env.get("HOME")} micromamba ${words} ${options}`);
  await conda("create python=3.12 pytest six=1.16.0");
  bench.activate(`${prefix}/bin/python`);
  const claim = await bench.claim("pytest -q", []);
  await conda("install tqdm");
  assert.deepEqual([await bench.verdict(claim), await bench.verdict(claim, bench.clone())], ["valid", "valid"]);
  const verdict = await verdictAfterHarm(bench, "pytest -q", claim, () => conda("install six=1.17.0"));
  assert.equal(verdict, "stale: the package six was 1.16.0, and is now 1.17.0");
});

testOnWorkbench([python], "pyarrow reads a file in the home cache", {
  "write.py":
    "import pyarrow as a, pyarrow.parquet as q, sys\nq.write_table(a.table({'x': [float(sys.argv[2])]}), sys.argv[1])\n",
  "a.py": `import os, pyarrow.parquet as q
print('value', q.read_table(os.path.expanduser('~/.cache/sets/d.parquet'))['x'][0].as_py())\n`,
}, async (bench) => {
  bench.activate(python.path);
  const write = (value: number) =>
    bench.prepare(`mkdir -p ~/.cache/sets && python write.py ~/.cache/sets/d.parquet ${value}`);
  await write(0.91);
  const claim = await bench.claim("python a.py");
  const [{ run }] = (await bench.project.json(["claims"])).claims[0].evidence;
  const { environments } = (await bench.project.json(["show", run])).record.toolchain;
  const loaded = environments.flatMap(({ packages }) => Object.keys(packages));
  assert.deepEqual(["pyarrow", "libarrow", "pytest"].map((name) => loaded.includes(name)), [true, true, false]);
  const verdict = await verdictAfterHarm(bench, "python a.py", claim, () => write(0.55));
  assert.equal(verdict, "stale: ~/.cache/sets/d.parquet changed");
});

testOnWorkbench([python], "a rerun leaves an MLflow store whole", {
  ".gitignore": "mlruns/\n",
  "train.py": `import mlflow
mlflow.set_experiment("e")
with mlflow.start_run():
    mlflow.log_metric("acc", 0.91)
    print("value", 0.91)\n`,
}, async (bench) => {
  bench.activate(python.path);
  Object.assign(bench.project.env, {
    MLFLOW_DISABLE_TELEMETRY: "true",
    MLFLOW_ALLOW_FILE_STORE: "true",
    MLFLOW_TRACKING_URI: "file:./mlruns",
  });
  const claim = await bench.claim("python train.py");
  const store = () => Object.entries(contentsOf(bench.project)).filter(([path]) => path.startsWith("mlruns/"));
  const before = store();
  const verdict = await verdictAfterHarm(
    bench,
    "python train.py",
    claim,
    () => bench.edit("train.py", '"value", 0.91', '"value", 0.55'),
  );
  assert.match(verdict, /^stale: .*train.py changed/);
  assert.match((await bench.project.cli(["rerun", "--yes"])).stdout, /ran as run-/);
  const after = new Map(store());
  assert.deepEqual(before.filter(([path, text]) => after.get(path) !== text), []);
  assert.equal([...after.values()].filter((text) => /^name: e$/m.test(text)).length, 1);
});

testOnWorkbench([tool("Rscript")], "R reads outside data and loads a package", {
  "a.R":
    'library(mylib)\nwrite(mean(read.csv(file.path(Sys.getenv("DATA"), "d.csv"))$y) * k, "r.txt")\ncat("value", readLines("r.txt"))\n',
  "b.R": 'write(2, "two.txt")\n',
  "keep.R": 'x <- if (file.exists("kept.txt")) scan("kept.txt") else 2\nwrite(x, "kept.txt")\n',
}, async (bench) => {
  bench.activate(python.path);
  Object.assign(bench.project.env, { R_LIBS: bench.disk.path("library"), DATA: bench.disk.path("data") });
  const install = (version: number) => {
    bench.disk.write("source/DESCRIPTION", `Package: mylib\nVersion: ${version}.0\n`);
    bench.disk.write("source/NAMESPACE", "export(k)\n");
    bench.disk.write("source/R/k.R", `k <- ${version}\n`);
    return bench.prepare(
      `mkdir -p $R_LIBS && R CMD INSTALL --no-test-load --no-docs --no-byte-compile ${bench.disk.path("source")}`,
    );
  };
  await install(1);
  bench.disk.write("data/d.csv", "y\n1\n2\n");
  const claim = await bench.claim("Rscript a.R");
  const verdict = await verdictAfterHarm(
    bench,
    "Rscript a.R",
    claim,
    () => bench.disk.write("data/d.csv", "y\n1\n9\n"),
  );
  assert.match(verdict, /^stale: .*\/data(\/d.csv)? changed/);
  assert.match(
    await verdictAfterHarm(bench, "Rscript a.R", claim, () => install(2)),
    /the package mylib was 1.0 \(build \w+\), and is now 2.0/,
  );
  await bench.project.json(["retract", claim]);

  // A value that is computed again is renewed; one that is read and written back is not.
  for (const [script, path, status] of [["b.R", "two.txt", /^valid/], ["keep.R", "kept.txt", /^stale/]]) {
    const cited = await bench.claim(`Rscript ${script}`, ["--path", path, "--match", ".+"]);
    bench.edit(script, "2", script === "b.R" ? "1 + 1" : "3");
    await bench.project.cli(["rerun", cited, "--yes"]);
    assert.match(await bench.verdict(cited), status);
  }
});
