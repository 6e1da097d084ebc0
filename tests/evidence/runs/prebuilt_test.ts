// Runs of code that was built, or installed, before the run began.

import assert from "node:assert/strict";
import { dirname } from "pathe";
import { installed } from "./lab.ts";
import { testOnWorkbench } from "./workbench.ts";

const C_FILES = {
  ".gitignore": "/t\n/other\nbuild/\n",
  "main.c": "int add(int, int);\nint main(void) { return add(1, 2) != 3; }\n",
  "add.c": "int add(int a, int b) { return a + b; }\n",
  "other.c": "int main(void) { return 0; }\n",
  "Makefile": "t: main.c add.c\n\tcc -o t main.c add.c\n",
  "CMakeLists.txt": `cmake_minimum_required(VERSION 3.10)
project(k C)
enable_testing()
add_library(add SHARED add.c)
add_executable(t main.c)
target_link_libraries(t add)
add_test(NAME t COMMAND t)\n`,
};
const NEEDS_CMAKE = ["cc", "cmake", installed("research", "ninja")];
const CONFIGURE = `PATH=$PATH:${dirname(installed("research").path)} cmake -G Ninja -B`;

testOnWorkbench(["cc", "make"], "a binary that is older than its source renews nothing", C_FILES, async (bench) => {
  await bench.prepare("make");
  const claim = await bench.claim("./t", []);
  bench.edit("add.c", "a + b", "b + a");
  const { stdout } = await bench.project.cli(["rerun", "--yes"]);
  assert.match(stdout, /add.c is newer than t, which the run used; build it again/);
  assert.match(await bench.verdict(claim), /^stale/);
  await bench.prepare("make");
  await bench.project.cli(["rerun", "--yes"]);
  assert.equal(await bench.verdict(claim), "valid");

  // Only the build tool knows that this file is no part of the binary.
  bench.edit("other.c", "0", "1");
  await bench.run("make");
  await bench.project.cli(["rerun", "--yes"]);
  assert.equal(await bench.verdict(claim), "valid");
});

testOnWorkbench(["cc", "make"], "a rerun builds a binary that was cleaned away", C_FILES, async (bench) => {
  await bench.run("make");
  const claim = await bench.claim("./t", []);
  await bench.prepare("rm t");
  const { stdout } = await bench.project.cli(["rerun", "--yes"]);
  assert.equal(await bench.verdict(claim), "valid", stdout);
});

for (const place of ["in", "outside"]) {
  testOnWorkbench(NEEDS_CMAKE, `ctest with a build folder ${place} the repository`, C_FILES, async (bench) => {
    const folder = place === "in" ? "build" : bench.disk.path("build");
    await bench.prepare(`${CONFIGURE} ${folder} && cmake --build ${folder}`);
    const claim = await bench.claim(`ctest --test-dir ${folder}`, []);
    for (const [from, to] of [["a + b", "b + a"], ["b + a", "a + b + 0"]]) {
      bench.edit("add.c", from, to);
      await bench.project.cli(["rerun", "--yes"]);
      assert.match(await bench.verdict(claim), /^stale/, "nothing was built");
      await bench.prepare(`cmake --build ${folder}`);
      const { stdout } = await bench.project.cli(["rerun", "--yes"]);
      assert.equal(await bench.verdict(claim), "valid", stdout);
    }
  });
}

testOnWorkbench(NEEDS_CMAKE, "configuring, building and testing as three runs", C_FILES, async (bench) => {
  bench.project.env.PATH += `:${dirname(installed("research").path)}`;
  await bench.run("cmake -G Ninja -B build");
  await bench.run("ninja -C build");
  const claim = await bench.claim("ctest --test-dir build", []);
  for (
    const [from, to, status] of [["a + b", "b + a", /^valid/], ["b + a", "a + b + 0", /^valid/], [
      "+ 0",
      "+ 1",
      /^stale/,
    ]]
  ) {
    bench.edit("add.c", from, to);
    const { stdout } = await bench.project.cli(["rerun", "--yes"]);
    assert.match(await bench.verdict(claim), status, stdout);
  }
});

testOnWorkbench(["cc", "python3"], "a library outside the repository counts, in the clone that loaded it", {
  "a.py": "import ctypes, os\nprint('value', ctypes.CDLL(os.path.expanduser('~') + '/' + 'libk.so').k())\n",
}, async (bench) => {
  const build = (value: number) => bench.prepare(`echo 'int k() { return ${value}; }' | cc -xc -shared -o ~/libk.so -`);
  await build(1);
  const claim = await bench.claim("python3 a.py");
  assert.equal(await bench.verdict(claim, bench.clone()), "valid");
  await build(2);
  assert.equal(await bench.verdict(claim), "stale: ~/libk.so was replaced");
});

testOnWorkbench(["cc", "make"], "a header beside the repository, and a variable that C reads", {
  ".gitignore": "/m\n",
  "m.c":
    '#include <stdio.h>\n#include <stdlib.h>\n#include "k.h"\nint main() { printf("value %d\\n", K * atoi(getenv("SCALE"))); }\n',
}, async (bench) => {
  bench.project.write("Makefile", `test:\n\tcc -I${bench.disk.path("include")} -o m m.c && ./m\n`);
  bench.disk.write("include/k.h", "#define K 2\n");
  const { id } = await bench.run("make test", { env: { SCALE: "3" } });
  assert.match((await bench.project.cli(["show", id])).stdout, /SCALE=3/);
  bench.disk.write("include/k.h", "#define K 5\n");
  assert.match(await bench.verdict(id), /^stale: .*include(\/k.h)? changed/);
});

testOnWorkbench(["cargo"], "a crate beside the repository", {
  ".gitignore": "target\n",
  "src/lib.rs": "#[test] fn one() { assert_eq!(dep::K, 1); }\n",
}, async (bench) => {
  const manifest = (name: string) =>
    `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n`;
  bench.disk.write("dep/Cargo.toml", manifest("dep"));
  bench.disk.write("dep/src/lib.rs", "pub const K: i32 = 1;\n");
  bench.project.write("Cargo.toml", `${manifest("k")}[dependencies]\ndep = { path = "${bench.disk.path("dep")}" }\n`);
  await bench.prepare("cargo test -q --offline");
  const claim = await bench.claim("cargo test -q --offline", []);
  bench.disk.write("dep/src/lib.rs", "pub const K: i32 = 2;\n");
  assert.match(await bench.verdict(claim), /^stale: .*dep(\/src\/lib.rs)? changed/);
});
