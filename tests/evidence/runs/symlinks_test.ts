// Links that a run resolves before it reads, and links that it makes itself.

import assert from "node:assert/strict";
import { assertAllNotice, node, python } from "./value_scripts.ts";
import { testOnWorkbench } from "./workbench.ts";

const RESOLVING = {
  "resolve.py": python('(pathlib.Path(D).resolve() / "a.txt").read_text()'),
  "realpath.py": python('open(os.path.realpath(D + "/a.txt")).read()'),
  "enter.py": python('open("a.txt").read()', "os.chdir(D)"),
  "realpath.cjs": node('fs.readFileSync(fs.realpathSync(D) + "/a.txt", "utf8")'),
  "enter.cjs": node('(process.chdir(D), fs.readFileSync("a.txt", "utf8"))'),
  "resolve.sh": 'echo value "$(cat "$(realpath "$1")/a.txt")"\n',
};

for (
  const [where, inProject, targets] of [["outside", false, "disk"], ["in the repository", true, "disk"], [
    "within the repository",
    true,
    "project",
  ]]
) {
  testOnWorkbench(
    ["python3", "node"],
    `a link ${where} counts although the run resolved it before reading`,
    {},
    async (bench) => {
      const data = bench[targets];
      data.write("v1/a.txt", "1");
      data.write("v2/a.txt", "2");
      const link = inProject ? "data" : bench.disk.path("latest");
      const pointAt = (version) => `ln -sfn ${data.path(version)} ${link}`;
      await bench.prepare(pointAt("v1"));
      await assertAllNotice(bench, RESOLVING, link, pointAt("v2"));
    },
  );
}

const STAGING = {
  "temporary.py": python(
    "text",
    `import shutil, tempfile
stage = tempfile.mkdtemp()
os.symlink(os.path.abspath(D), stage + "/in")
text = open(stage + "/in/a.txt").read()
shutil.rmtree(stage)`,
  ),
  "relinked.py": python(
    "text",
    `text = ""
for name in ("b.txt", "a.txt", "b.txt"):
    os.symlink(D + "/" + name, "next")
    os.replace("next", "current")
    text += open("current").read()
os.remove("current")`,
  ),
  "staged.cjs": node(`(() => {
  fs.symlinkSync(D, "staged");
  const text = fs.readFileSync("staged/a.txt", "utf8");
  fs.unlinkSync("staged");
  return text;
})()`),
  "staged.sh":
    'stage=$(mktemp -d)\nln -s "$(realpath "$1")/a.txt" "$stage/in"\necho value "$(cat "$stage/in")"\nrm -r "$stage"\n',
};

for (const where of ["disk", "project"]) {
  testOnWorkbench(
    ["python3", "node"],
    `a file on the ${where} counts that was read by a link which the run made and removed`,
    {},
    async (bench) => {
      const data = bench[where];
      data.write("in/a.txt", "1");
      data.write("in/b.txt", "1");
      await assertAllNotice(bench, STAGING, data.path("in"), `printf 2 > ${data.path("in/a.txt")}`);
    },
  );
}

testOnWorkbench(["python3"], "a link that the run made leads nowhere once its folder is gone", {
  "a.txt": "1",
  "a.py": python(
    "1",
    `import shutil
os.mkdir("stage")
os.symlink("../a.txt", "stage/x")
shutil.rmtree("stage")
os.mkdir("stage")
open("stage/x", "w").write("2")`,
  ),
}, async (bench) => {
  const { id } = await bench.run("python3 a.py .");
  assert.match((await bench.project.cli(["show", id])).stdout, /stage\/x/);
  bench.project.write("a.txt", "3");
  assert.equal(await bench.verdict(id), "valid");
});

testOnWorkbench(["node"], "a module that Node loads through a link counts by that link", {
  "dev.json": "1",
  "prod.json": "2",
}, async (bench) => {
  await bench.prepare("ln -s dev.json config.json");
  const scripts = { "a.cjs": node('require(require("node:path").join(__dirname, D))') };
  await assertAllNotice(bench, scripts, "config.json", "ln -sfn prod.json config.json");
});
