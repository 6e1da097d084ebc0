import assert from "node:assert/strict";
import { requireCitable } from "../../../lib/evidence/claims/citable_run.ts";
import { testNeeding } from "../../support/needs.ts";
import { Project } from "../../support/project.ts";
import { Lab, PYTHON } from "./lab.ts";

const NEEDS = ["strace", "python3"];
const COMMAND = [PYTHON, "main.py"];
const SUMS = "def total():\n    return len(open('data.txt').read())\n\nprint(total())\n";

/** As `cockpit run` does when it is given no flag. */
const run = (lab: Lab, command = COMMAND, options = {}) => lab.run(command, { trace: false, ...options });
const wasTraced = (record) => record.observers.includes("strace");

const SEEN_WHOLE = [
  { command: COMMAND, script: SUMS, need: "python3" },
  { command: ["node", "main.cjs"], script: "const fs = require('fs');\nfs.readFileSync('data.txt');\n", need: "node" },
];
for (const { command, script, need } of SEEN_WHOLE) {
  testNeeding(
    ["strace", need],
    `a command that the ${need} hook saw whole goes without strace after that`,
    async () => {
      using lab = new Lab({ [command[1]]: script, "data.txt": "abc", "other.txt": "" });
      assert(wasTraced(await run(lab, command)));
      const second = await run(lab, command);
      assert(!wasTraced(second));
      assert.deepEqual(await lab.changesIf(second, "data.txt", "abcd"), ["data.txt"]);
      assert.deepEqual(await lab.changesIf(second, "other.txt", "x"), []);
      assert(wasTraced(await run(lab, command)), "a data file was written");

      lab.project.write(command[1], `${script}answer = 42\n`);
      assert(!wasTraced(await run(lab, command)), "an ordinary edit");
      assert(wasTraced(await run(lab, command, { trace: true })), "on request");
      assert(wasTraced(await run(lab, [...command, "--other"])), "other arguments may lead to other code");
      using clone = lab.clone();
      assert(wasTraced(await run(clone, command)), "another clone may have other libraries");
    },
  );
}

const NEED_TRACE = {
  "starts a program with no hook": "import subprocess\nsubprocess.run(['od', 'data.txt'])\n",
  "reads a file in native code that is taken for harmless": `import ssl, _ssl
try:
    _ssl._SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations('data.txt')
except ssl.SSLError:
    pass
`,
  "lists a folder by its descriptor":
    "import os\nprint(os.listdir(os.open('.', os.O_RDONLY)), open('data.txt').read())\n",
};
for (const [what, script] of Object.entries(NEED_TRACE)) {
  testNeeding(NEEDS, `a command that ${what} is always traced`, async () => {
    using lab = new Lab({ "main.py": script, "data.txt": "abc" });
    await run(lab);
    const second = await run(lab);
    assert(wasTraced(second));
    assert.deepEqual(await lab.changesIf(second, "data.txt", "abcd"), ["data.txt"]);
  });
}

testNeeding(NEEDS, "a new import brings strace back, and a failed run proves nothing", async () => {
  using lab = new Lab({ "main.py": "raise SystemExit(1)\n" + SUMS, "data.txt": "abc" });
  await run(lab, COMMAND, { mayFail: true });
  lab.project.write("main.py", SUMS);
  assert(wasTraced(await run(lab)));
  lab.project.write("main.py", SUMS + "import json\n");
  assert(wasTraced(await run(lab)));
  assert(!wasTraced(await run(lab)));
});

testNeeding(["strace", "node"], "a command that seeks a module by a computed name is always traced", async () => {
  using lab = new Lab({ "main.cjs": "for (const name of ['local']) try { require(`./${name}`); } catch {}\n" });
  await run(lab, ["node", "main.cjs"]);
  const second = await run(lab, ["node", "main.cjs"]);
  assert.deepEqual(await lab.changesIf(second, "local.js", "throw 1;\n"), ["local.js"]);
});

testNeeding(NEEDS, "a Python command whose search for a missing path only strace saw is always traced", async () => {
  using lab = new Lab({ "main.py": "import posix\nprint(posix.access('local.cfg', 0))\n" });
  await run(lab);
  assert.deepEqual(await lab.changesIf(await run(lab), "local.cfg", ""), ["local.cfg"]);
});

testNeeding(NEEDS, "an edit that hands a known name to the standard library's native code misses no file", async () => {
  const start = "import contextlib, ssl\nfirst = 'a.crt'\ncontext = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)\n";
  using lab = new Lab({ "main.py": start, "a.crt": "abc" });
  await run(lab);
  lab.project.write("main.py", `${start}with contextlib.suppress(OSError): context.load_verify_locations(first)\n`);
  const second = await run(lab);
  assert(!wasTraced(second));
  assert.deepEqual(await lab.changesIf(second, "a.crt", "abcd"), ["a.crt"]);
});

const NATIVE_USES = [
  {
    command: COMMAND,
    need: "python3",
    script: `import contextlib, os, readline, ssl, time
context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
context.keylog_filename = "keys.log"
os.environ.update(SSL_CERT_FILE="read0", TZ=":" + os.path.abspath("read1"))
for use in (
    context.set_default_verify_paths,
    time.tzset,
    lambda: context.load_cert_chain("read2", keyfile="read3"),
    lambda: readline.read_history_file("read4"),
    lambda: readline.write_history_file("history"),
    lambda: os.readlink("missing0"),
    lambda: os.chdir("missing1"),
    lambda: os.utime("missing2"),
    lambda: os.statvfs("missing3"),
):
    with contextlib.suppress(OSError): use()
`,
    read: ["read0", "read1", "read2", "read3", "read4"],
    outputs: ["history", "keys.log"],
  },
  {
    command: ["node", "main.cjs"],
    need: "node",
    script: `const fs = require("fs");
[fs.realpathSync, fs.realpathSync.native, process.chdir, fs.statfsSync].forEach((use, at) => {
  try { use("missing" + at); } catch {}
});
`,
    read: [],
    outputs: [],
  },
];
for (const { command, need, script, read, outputs } of NATIVE_USES) {
  testNeeding([need], `the ${need} hook alone sees the paths that the standard library uses natively`, async () => {
    using lab = new Lab({ [command[1]]: script, ...Object.fromEntries(read.map((path) => [path, "abc"])) });
    const record = await run(lab, command, { noTrace: true });
    assert.deepEqual([Object.keys(record.files ?? {}), Object.keys(record.outputs ?? {})], [read, outputs]);
    assert.deepEqual(record.absent?.filter((path) => /^missing/.test(path)), [0, 1, 2, 3].map((at) => `missing${at}`));
  });
}

testNeeding(NEEDS, "a command keeps the outputs that it writes in native code that is taken for harmless", async () => {
  using outside = Project.create({}, { git: false });
  for (const path of ["keys.txt", outside.path("keys.txt")]) {
    const script = `import ssl, _ssl\n_ssl._SSLContext(ssl.PROTOCOL_TLS_CLIENT).keylog_filename = '${path}'\n`;
    using lab = new Lab({ "main.py": script });
    await run(lab);
    Deno.removeSync(path === "keys.txt" ? lab.project.path(path) : path);
    const { outputs, outsideOutputs } = await run(lab);
    assert.equal(Object.keys({ ...outputs, ...outsideOutputs }).length, 1, path);
  }
});

testNeeding(NEEDS, "an outside file that native code reads is an input, also if the run then replaces it", async () => {
  using outside = Project.create({ "data.txt": "abc" }, { git: false });
  const path = outside.path("data.txt");
  const script = NEED_TRACE["reads a file in native code that is taken for harmless"].replace("data.txt", path);
  using lab = new Lab({ "main.py": `${script}open('${path}', 'w').write('abc')\n` });
  await run(lab);
  assert(wasTraced(await run(lab)));
});

testNeeding(NEEDS, "writing, renaming and removing files in Python needs no strace", async () => {
  const script = `import os, shutil, tempfile
folder = tempfile.mkdtemp()
open(folder + '/scratch', 'w').close()
shutil.rmtree(folder)
open('new.tmp', 'w').write('1')
os.replace('new.tmp', 'result.txt')
open('log.txt', 'a').write('1')
`;
  using lab = new Lab({ "main.py": script });
  await run(lab);
  const second = await run(lab);
  assert(!wasTraced(second));
  assert.deepEqual(Object.keys(second.outputs), ["log.txt", "result.txt"]);
});

/** When it is on, it has a program with no hook read a file by a path that it computes. */
const switched = (isOn: string) =>
  `import os, subprocess
if ${isOn}:
    subprocess.run(['od', open('where.txt').read()[::-1]], check=True)
`;

testNeeding(NEEDS, "a switch in a config file or a variable brings strace back in time", async () => {
  const script = switched("open('mode.txt').read() == 'on' or os.environ.get('MODE') == 'on'");
  for (const turnOn of [{ file: "on" }, { env: { MODE: "on" } }]) {
    using lab = new Lab({ "main.py": script, "mode.txt": "off", "where.txt": "txt.edom" });
    await run(lab);
    assert(!wasTraced(await run(lab)));
    if (turnOn.file) lab.project.write("mode.txt", turnOn.file);
    assert.deepEqual(await lab.changes(await run(lab, COMMAND, { env: turnOn.env })), []);
  }
});

testNeeding(NEEDS, "a run that needed strace after all is not valid, and the next is traced", async () => {
  using outside = Project.create({ "data.txt": "abc" }, { git: false });
  const where = [...outside.path("data.txt")].reverse().join("");
  using lab = new Lab({ "main.py": switched("False"), "where.txt": where });
  await run(lab);
  lab.project.write("main.py", switched("True"));
  const lacking = await run(lab);
  assert.deepEqual(await lab.changes(lacking), ["?."]);
  assert.throws(() => requireCitable(lacking), /needed strace and ran without it/);
  const repeated = await run(lab);
  assert(wasTraced(repeated));
  assert.deepEqual(await lab.changes(repeated), []);
  outside.write("data.txt", "abcd");
  assert.equal((await lab.changes(repeated)).length, 1);

  lab.project.write("main.py", switched("False"));
  await run(lab);
  assert(wasTraced(await run(lab)), "a command that has needed it once keeps it");
});

testNeeding(["strace", "node"], "a Node run that is stopped from outside did not lack strace", async () => {
  const command = ["node", "main.cjs"];
  using lab = new Lab({ "main.cjs": "1;\n" });
  await run(lab, command);
  lab.project.write("main.cjs", "process.kill(process.pid, 'SIGKILL');\n");
  const stopped = await run(lab, command, { mayFail: true });
  assert(!wasTraced(stopped));
  assert((await lab.changesIf(stopped, "main.cjs", "2;\n")).includes("main.cjs"));
  lab.project.write("main.cjs", "1;\n");
  assert(!wasTraced(await run(lab, command)));
});

testNeeding(NEEDS, "a stopped run that lacked strace does not tie its command to strace for good", async () => {
  const script = (isOn: string) => `${switched(isOn)}    os.kill(os.getpid(), 9)\n`;
  using lab = new Lab({ "main.py": script("False"), "where.txt": "txt.erehw" });
  await run(lab);
  lab.project.write("main.py", script("True"));
  assert((await run(lab, COMMAND, { mayFail: true })).lackedTrace);
  lab.project.write("main.py", script("False"));
  assert(wasTraced(await run(lab)));
  assert(!wasTraced(await run(lab)));
});

testNeeding(NEEDS, "verify repeats by itself a check that needed strace after all", async () => {
  using project = Project.create({ "main.py": switched("False"), "where.txt": "txt.erehw" });
  await project.json(["init"]);
  project.write(".context/system.md", `# System\n\n## Checks\n\n- test: \`${PYTHON} main.py\`\n`);
  await project.json(["verify"]);
  project.write("main.py", switched("True"));
  assert.equal((await project.json(["verify"])).checks[0].state, "passing");
  const { runs } = await project.json(["runs"]);
  assert.equal(runs.length, 3);
});

testNeeding(NEEDS, "one rerun renews a claim whose command has come to need strace", async () => {
  using project = Project.create({ "main.py": switched("False"), "where.txt": "txt.erehw" });
  await project.json(["init"]);
  const { id } = await project.json(["run", "--", ...COMMAND]);
  await project.json(["claim", "The script succeeds", "--run", id]);
  project.write("main.py", switched("True"));
  assert.equal((await project.json(["rerun", "--yes"])).renewed.length, 1);
});

testNeeding(NEEDS, "a new line that names a file brings strace back, in case native code reads it", async () => {
  const script = "import contextlib, ssl\ncontext = ssl.create_default_context()\n";
  using lab = new Lab({ "main.py": script, "roots.txt": "abc" });
  await run(lab);
  assert(!wasTraced(await run(lab)));
  const loads = "with contextlib.suppress(ssl.SSLError): context.load_verify_locations('roots.txt')\n";
  lab.project.write("main.py", script + loads);
  assert.deepEqual(await lab.changesIf(await run(lab), "roots.txt", "abcd"), ["roots.txt"]);
});
