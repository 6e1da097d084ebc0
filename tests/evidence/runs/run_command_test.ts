import assert from "node:assert/strict";
import { COPY_BYTES_MAX, LOG_BYTES_MAX } from "../../../lib/base/limits.ts";
import { keepCopy, pruneCopies, readCopy } from "../../../lib/evidence/inputs/copies.ts";
import { recordedHere, replayOf, runFolder } from "../../../lib/evidence/execute/invocation.ts";
import { commandLine } from "../../../lib/evidence/runs/run_record.ts";
import { testNeeding } from "../../support/needs.ts";
import { COCKPIT, Project } from "../../support/project.ts";
import { eventually } from "../../support/servers.ts";
import { Lab, PAUSE, PYTHON, testBothWays } from "./lab.ts";

const runWords = (lab: Lab, ...rest: string[]) => ["run", ...lab.noTrace ? ["--no-trace"] : [], ...rest];
const lastRun = async (project: Project) => (await project.json(["runs"])).runs[0];
const ledgerOf = (project: Project) => (project.commit(), project.git("grep", "-h", "", "--", ".context/ledger"));

testBothWays([], "arguments, folder, streams and exit code are the command's own", { "sub/x": "" }, async (lab) => {
  const args = ["a b", "", "--json", "-", "$HOME", "it's\n"];
  const script = 'printf "[%s]" "$@" "${PWD##*/}"; cat; echo oops >&2; exit 7';
  const { code, stdout, stderr } = await lab.project.cli(runWords(lab, "--", "sh", "-c", script, "sh", ...args), {
    cwd: "sub",
    stdin: "piped",
  });
  assert.deepEqual([code, stdout], [7, `[${[...args, "sub"].join("][")}]piped`]);
  assert.match(stderr, /^oops\nrun-\w+ failed \(exit 7\)/);
  const missing = await lab.project.cli(runWords(lab, "--json", "--", "no-such-program"));
  assert.deepEqual([missing.code, JSON.parse(missing.stdout).exit], [127, 127]);
  assert.match(missing.stderr, /no-such-program/);
  const typo = await lab.project.cli(runWords(lab, "--", "no-such-program"));
  assert.match(typo.stderr, /no-such-program"?(: command| was) not found/);
  assert.equal((await lab.project.cli(runWords(lab, "--json", "--", "sub/x"))).code, 126);
});

testBothWays(["python3", "bash"], "variables that a shell cannot name reach the command", {}, async (lab) => {
  const env = { "app.mode": "a=b\né", "BASH_FUNC_module%%": "() { echo loaded; }" };
  const printed = async (...command: string[]) =>
    (await lab.project.cli(runWords(lab, "--", ...command), { env })).stdout;
  const script = "import os; print(os.environ['app.mode'], [name for name in os.environ if 'DROPPED' in name])";
  assert.equal(await printed(PYTHON, "-c", script), "a=b\né []\n");
  assert.equal(await printed("bash", "-c", "module"), "loaded\n");
});

testBothWays(["python3"], "a terminal is handed over, and its Ctrl-C arrives once", {}, async (lab) => {
  const child = `import os, signal, sys, time
count = []
signal.signal(signal.SIGINT, lambda *_: count.append(1))
print('ready', [os.isatty(n) for n in range(3)], flush=True)
while not count: time.sleep(0.02)
time.sleep(0.3)
print('signals', len(count))`;
  const terminal = `import os, pty, sys
pid, fd = pty.fork()
if pid == 0: os.execv(sys.argv[1], sys.argv[1:])
text = b''
while b']' not in text: text += os.read(fd, 999)
os.write(fd, b'\\x03')
try:
    while chunk := os.read(fd, 999): text += chunk
except OSError: pass
print(text.decode())`;
  const { stdout } = await lab.project.exec(PYTHON, [
    "-c",
    terminal,
    COCKPIT,
    ...runWords(lab, "--", PYTHON, "-c", child),
  ]);
  assert.match(stdout, /ready \[True, True, True\].*signals 1.*interrupted/s);
});

testBothWays([], "a signal reaches the command, and the run is recorded as interrupted", {}, async (lab) => {
  const { project } = lab;
  const child = project.spawn(COCKPIT, runWords(lab, "--", "sh", "-c", `trap 'exit 9' TERM; ${PAUSE.sh}`));
  await child.stdin.close();
  await eventually(() => project.exists(".git/ready"));
  child.kill("SIGTERM");
  assert.equal((await child.output()).code, 9);
  assert.equal((await lastRun(project)).status, "interrupted");
  assert.equal((await project.cli(runWords(lab, "--", "sh", "-c", "kill -KILL $$"))).code, 137);
});

Deno.test("a run whose cockpit is killed shows as interrupted, and the next run records it", async () => {
  using project = Project.create();
  const child = project.spawn(COCKPIT, ["run", "--", "sh", "-c", PAUSE.sh]);
  await child.stdin.close();
  await eventually(() => project.exists(".git/ready"));
  assert.equal((await lastRun(project)).status, "running");
  child.kill("SIGKILL");
  project.write(".git/go", "");
  await child.output();
  const { id, status } = await lastRun(project);
  assert.equal(status, "interrupted");
  await project.json(["run", "--", "true"]);
  assert.match((await project.json(["log"])).events[1].summary, new RegExp(`${id} interrupted`));
  assert.deepEqual([...Deno.readDirSync(project.path(".context/.local/running"))], []);
});

testBothWays([], "a time-out stops all that the command started; its own exit does not", {}, async (lab) => {
  const isAlive = async (file: string) => {
    const { stdout } = await lab.project.exec("sh", ["-c", `cat /proc/$(cat ${file})/stat`]);
    return /\) [^Z]/.test(stdout);
  };
  const stopped = await lab.run("sleep 60 & echo $! > .git/a; wait", { timeoutSeconds: 1, mayFail: true });
  assert.deepEqual([stopped.ending, stopped.exit], ["timed_out", 124]);
  await eventually(async () => !await isAlive(".git/a"));
  const run = await lab.run(`(${PAUSE.sh}; touch .git/done) & echo left`);
  assert.equal(lab.output(run), "left");
  lab.project.write(".git/go", "");
  await eventually(() => lab.project.exists(".git/done"));
});

Deno.test("a reader that leaves breaks the command's pipe", async () => {
  using project = Project.create();
  assert.equal((await project.exec("sh", ["-c", `${commandLine([COCKPIT])} run -- yes | head -1`])).stdout, "y\n");
  assert.equal((await lastRun(project)).exit, 141);
});

testNeeding(["python3"], "input that the caller's shell redirects or pipes in counts", async () => {
  using lab = new Lab({ "a.py": "import sys\nprint(sys.stdin.read())\n", "in.txt": "1" });
  for (const shape of ["RUN < in.txt > out.txt", "cat in.txt | RUN > out.txt"]) {
    await lab.project.exec("sh", ["-c", shape.replace("RUN", commandLine([COCKPIT, "run", "--", PYTHON, "a.py"]))]);
    const { record } = await lab.call("show", { id: (await lastRun(lab.project)).id });
    assert.deepEqual(await lab.changesIf(record, "in.txt", "2"), ["in.txt"]);
    const replay = () => replayOf(lab.project.root, record);
    if (shape.includes("|")) assert.throws(replay, /piped in/);
    else {
      const again = await lab.run([], replay());
      assert.deepEqual([lab.output(again), Object.keys(again.files)], ["1", ["in.txt"]]);
    }
  }
});

Deno.test("what a command prints is kept within bounds, with both its ends", async () => {
  using lab = new Lab({}, true);
  const run = await lab.run(["seq", "2000000"]);
  const copy = new TextDecoder().decode(readCopy(lab.project.root, run.stdout.hash));
  assert.deepEqual([run.stdout.bytes, run.stdout.cut], [14_888_896, true]);
  assert(copy.startsWith("1\n2\n") && copy.endsWith("\n2000000\n") && copy.length < COPY_BYTES_MAX * 1.1);
  const folder = runFolder(lab.project.root, run.id);
  const bytes = [...Deno.readDirSync(folder)].reduce(
    (sum, { name }) => sum + Deno.statSync(`${folder}/${name}`).size,
    0,
  );
  assert(bytes < LOG_BYTES_MAX * 2.5 && lab.output(run).endsWith("\n2000000"));
});

testNeeding(["python3"], "values and secrets stay out of the ledger, yet this clone can repeat the run", async () => {
  using lab = new Lab({ "a.py": "import os\nprint(os.environ['SEED'], os.getenv('LAB_MODE'))\n" });
  const command = [PYTHON, "a.py", "--token", "hunter2", "from-the-environment"];
  const { id } = await lab.project.json(["run", "--env", "SEED=seed-value", "--", ...command], {
    env: { MY_API_KEY: "from-the-environment" },
  });
  assert.doesNotMatch(ledgerOf(lab.project), /seed-value|hunter2|from-the-environment/);
  const { record } = await lab.call("show", { id });
  const replay = replayOf(lab.project.root, record);
  assert.deepEqual([replay.command, replay.env, replay.rerunOf], [command, { SEED: "seed-value" }, id]);
  lab.project.git("add", "--force", ".context/.local/runs");
  using clone = lab.clone();
  assert.deepEqual([recordedHere(lab.project.root, id), recordedHere(clone.project.root, id)], [true, false]);
  assert.throws(() => replayOf(clone.project.root, record), /masked/);
  assert.deepEqual(replay.unset, ["LAB_MODE"]);
});

Deno.test("a run works outside git, and bad usage says how to fix it", async () => {
  using project = Project.create({ "in.txt": "" }, { git: false });
  assert.deepEqual((await project.json(["run", "cp in.txt out.txt && true"])).outputs, ["out.txt"]);
  assert.match((await project.cli(["run", "--env", "SEED", "--", "true"])).stderr, /NAME=value/);
  assert.equal((await project.cli(["run"])).code, 2);
});

Deno.test("copies past their limit are dropped, the least recently used first", async () => {
  using project = Project.create();
  const keep = (text: string) => keepCopy(project.root, new TextEncoder().encode(text));
  const hashes = [await keep("old"), await keep("new")];
  for (const hash of hashes) Deno.utimeSync(project.path(`.context/.local/copies/${hash}`), 1e9, 1e9);
  await keep("new");
  pruneCopies(project.root, 3);
  assert.deepEqual(hashes.map((hash) => readCopy(project.root, hash)?.length), [undefined, 3]);
});

Deno.test("leading NAME=value words set variables, whose values stay out of the ledger", async () => {
  using project = Project.create({});
  const { id } = await project.json(["run", "--", "SEED=4711", "printenv", "SEED"]);
  const { record } = await project.json(["show", id]);
  assert.deepEqual([record.command, record.options.env, record.output], [["printenv", "SEED"], ["SEED"], "4711"]);
});

testNeeding(
  ["python3", "bash", "strace"],
  "input counts however the shell feeds it, and an idle pipe does not",
  async () => {
    using disk = Project.create({ "far.txt": "1" }, { git: false });
    using project = Project.create({
      "default.py": `import argparse
parser = argparse.ArgumentParser()
parser.add_argument("input", nargs="?", type=argparse.FileType(), default="-")
print(parser.parse_args().input.readline())
`,
      "descriptor.py": "print(open(0).read())\n",
      "parent.py": "import subprocess\nsubprocess.run(['python3', 'default.py'], input=b'1')\n",
      "first.awk": "{ print $1 }\n",
    });
    async function isChange(line, data, path) {
      project.write("near.txt", "1");
      const { stdout } = await project.exec("bash", ["-c", line.replace("RUN", `${project.executable} --json run --`)]);
      const status = async () => (await project.json(["why", JSON.parse(stdout).id])).status;
      assert.equal(await status(), "valid", line);
      data.write(path, data.read(path) + "2");
      return await status() === "stale";
    }
    assert(await isChange("cat near.txt | RUN python3 default.py", project, "near.txt"));
    assert(await isChange("cat near.txt | RUN python3 descriptor.py", project, "near.txt"));
    assert(await isChange("RUN awk -f first.awk <(cat near.txt)", project, "near.txt"));
    assert(await isChange(`RUN awk -f first.awk < ${disk.path("far.txt")}`, disk, "far.txt"));
    assert(!await isChange("true | RUN python3 default.py", project, "near.txt"));
    assert(!await isChange("cat near.txt | RUN python3 parent.py", project, "near.txt"));
  },
);
