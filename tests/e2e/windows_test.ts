// The Windows program under Wine. Wine has no git, and its taskkill cannot end a tree of processes.

import assert from "node:assert/strict";
import { testNeeding } from "../support/needs.ts";
import type { Project } from "../support/project.ts";
import { connectMcp, eventually, serve } from "../support/servers.ts";
import { onWindows, windowsWithCockpit, WINE, wine } from "../support/wine.ts";

const STUDY = {
  "Data/Input.csv": "90\r\n",
  "Model.py": "def score(n):\r\n    return n + 1\r\n\r\ndef unused():\r\n    return 2\r\n",
  "train.py": `import json, Model
json.dump({"acc": Model.score(int(open("Data/Input.csv").read()))}, open("results.json", "w"))
`,
};

function edit(project: Project, path: string, from: string, to: string) {
  assert(project.read(path).includes(from));
  project.write(path, project.read(path).replace(from, to));
}

/** Has cmd run a line, in which `cockpit` is the batch file on PATH. */
async function inCmd(project: Project, line: string) {
  project.write("../line.cmd", `@${line}\r\n`);
  return await project.exec(WINE, ["cmd", "/c", onWindows(project.path("../line.cmd"))]);
}

async function claims(project: Project) {
  return (await project.cli(["claims"])).stdout;
}

testNeeding([wine, "npm"], "on Windows", async (t) => {
  await using windows = await windowsWithCockpit();

  await t.step("init finds cockpit on PATH, and a second one changes nothing", async () => {
    using project = windows.project({
      "AGENTS.md": "# Ours\r\n\r\nBe kind.\r\n",
      "pytest.ini": "",
      ".venv/Scripts/pytest.exe": "",
    });
    const { code, stdout } = await inCmd(project, "cockpit init --client all");
    assert.equal(code, 0);
    assert.doesNotMatch(stdout, /not on PATH/);
    assert.equal(JSON.parse(project.read(".mcp.json")).mcpServers.cockpit.command, "cockpit");
    assert.match(project.read("AGENTS.md"), /^# Ours\r\n\r\nBe kind\.\r\n.*cockpit/s);
    assert(project.read(".context/system.md").includes("- test: `.venv\\Scripts\\pytest.exe`"));
    assert.deepEqual((await project.json(["init", "--client", "all"])).changed, []);
    assert.match((await project.cli(["doctor"])).stdout, /Status: Healthy/);
  });

  await t.step("processes that add tasks at once lose none, and one task goes to one of them", async () => {
    using project = windows.project();
    await Promise.all(["一", "二", "三"].map((name) => project.json(["task", "add", `写文档 ${name}`])));
    assert.equal(project.read(".context/state.md").match(/写文档/g)?.length, 3);
    const [id] = project.read(".context/state.md").match(/task-\w{8}/)!;
    const takes = await Promise.all(["ann", "bob"].map((name) => project.cli(["task", "take", id, "--as", name])));
    assert.equal(takes.filter(({ code }) => code === 0).length, 1);
  });

  await t.step("a write waits for a program that has the board open, and loses nothing if it stays", async () => {
    using project = windows.project();
    await project.json(["task", "add", "First"]);
    const hold = "f = open('.context/state.md'); print(flush=True); input()";
    const holder = project.spawn(WINE, ["python", "-c", hold]);
    await holder.stdout.getReader().read();
    const refused = await project.cli(["task", "add", "Second"]);
    assert.match(refused.stderr, /state\.md.*another program has it open/s);
    await Promise.all([holder.stdin.close(), holder.status]);
    await project.json(["task", "add", "Third"]);
    assert.deepEqual(project.read(".context/state.md").match(/First|Second|Third/g), ["First", "Third"]);
  });

  await t.step("a thread may be named as a device is", async () => {
    using project = windows.project();
    await project.json(["say", "CON", "--title", "Pros and cons", "--body", "Some"]);
    assert.match((await project.cli(["read", "CON"])).stdout, /Pros and cons/);
  });

  await t.step("a claim on a Python run goes stale for the function that ran, and for no other", async () => {
    using project = windows.project(STUDY);
    const run = await project.json(["run", "--", "python", "train.py"]);
    assert.deepEqual([run.inputs, run.outputs], [["Data/Input.csv", "Model.py", "train.py"], ["results.json"]]);
    await project.json(["claim", "Accuracy is 91", "--run", run.id, "--path", ".\\RESULTS.json", "--key", "acc"]);
    edit(project, "Model.py", "return 2", "return 3");
    assert.equal((await project.cli(["check"])).code, 0);
    edit(project, "Model.py", "n + 1", "n + 2");
    assert.match(await claims(project), /stale.*score in Model\.py/s);
    assert.equal((await project.cli(["check"])).code, 1);
  });

  await t.step("a path in another case names the same file", async () => {
    using project = windows.project({
      ...STUDY,
      "read.py": "import os\nprint(open(os.path.abspath('../data/input.csv').swapcase()).read())\n",
      "read.js":
        "console.log(require('fs').readFileSync(require('path').resolve('../data/INPUT.csv').toLowerCase()));\n",
    });
    await project.json(["init"]);
    for (const [program, script] of [["python", "read.py"], ["node", "read.js"]]) {
      const line = `cockpit run --json -- ${program} ..\\${script.toUpperCase()}`;
      const start = `import os; os.chdir(os.path.abspath("Data").swapcase()); os.system(r"${line}")`;
      const ran = await project.exec(WINE, ["python", "-c", start]);
      assert.notEqual(ran.stdout, "", `exit code ${ran.code}: ${ran.stderr}`);
      const run = JSON.parse(ran.stdout);
      assert.deepEqual([run.folder, run.observers, run.inputs], ["Data", [program], ["Data/Input.csv", script]]);
    }
  });

  await t.step("a run knows a file on its input, a pipe and the null device apart", async () => {
    using project = windows.project({ "in.txt": "7", "echo.py": "import sys\nprint(sys.stdin.read())\n" });
    const run = "cockpit run --json -- python echo.py";
    const fromFile = JSON.parse((await inCmd(project, `${run} < in.txt`)).stdout);
    assert.deepEqual([fromFile.inputs, fromFile.warnings], [["echo.py", "in.txt"], []]);
    const fromNothing = JSON.parse((await inCmd(project, `${run} < NUL`)).stdout);
    assert.deepEqual([fromNothing.inputs, fromNothing.warnings], [["echo.py"], []]);
    const feed = `import subprocess; subprocess.run("${run}", shell=True, input=b"7")`;
    assert.match((await project.exec(WINE, ["python", "-c", feed])).stdout, /piped in from outside/);
  });

  await t.step("a run takes a batch file, a line for cmd, and words that no file may be named", async () => {
    using project = windows.project({ "fail.cmd": "@echo %1\r\n@exit /b 3\r\n" });
    const batch = await project.cli(["run", "--", ".\\fail.cmd", "hello"]);
    assert.deepEqual([batch.code, /hello/.test(batch.stdout)], [3, true]);
    const probe = `python -c "import os; print(os.path.exists('a*?|b'))" && echo done`;
    const line = await project.cli(["run", probe]);
    assert.deepEqual([line.code, line.stdout.split(/\s+/, 2)], [0, ["False", "done"]], line.stderr);
    assert.equal((await project.cli(["run", "--", "no-such-program"])).code, 127);
    assert.match((await project.cli(["why", "a*?.py"])).stderr, /not a file|not found/i);
  });

  await t.step("a run that takes too long is stopped", async () => {
    using project = windows.project();
    const { code } = await project.cli(["run", "--timeout", "1", "--", "python", "-c", "import time; time.sleep(60)"]);
    assert.equal(code, 124);
    assert((await project.json(["runs"])).runs[0].duration_ms < 50_000);
  });

  await t.step("a claim goes stale when data outside the project changes", async () => {
    using project = windows.project({ "read.py": "print(open(r'..\\data\\table.csv').read())\n" });
    project.write("../data/table.csv", "1");
    const run = await project.json(["run", "--", "python", "read.py"]);
    await project.json(["claim", "The table can be read", "--run", run.id]);
    assert.doesNotMatch(await claims(project), /stale/);
    project.write("../data/table.csv", "22");
    assert.match(await claims(project), /stale.*table\.csv/s);
  });

  await t.step("over MCP, a task is finished only once its check passes", async () => {
    using project = windows.project({
      ...STUDY,
      "test_model.py": "import Model\nassert Model.score(1) == 2\n",
      ".context/system.md": "# System\n\n## Checks\n\n- test: `python test_model.py`\n",
    });
    await using mcp = await connectMcp(project, { command: [project.executable, "mcp"] });
    const [id] = (await mcp.text("cockpit_add_task", { task_text: "Fix the score" })).match(/task-\w{8}/)!;
    await mcp.text("cockpit_take_task", { task_id: id });
    edit(project, "Model.py", "n + 1", "n + 2");
    assert.match((await mcp.call("cockpit_verify")).text, /test failing/);
    assert.match((await mcp.call("cockpit_toggle_task", { task_id: id, completed: true })).text, /Cannot finish/);
    edit(project, "Model.py", "n + 2", "1 + n");
    assert.match(await mcp.text("cockpit_verify"), /test passing/);
    assert.match(await mcp.text("cockpit_toggle_task", { task_id: id, completed: true }), /Checks: test passing/);
    assert.match(await mcp.text("cockpit_run", { command: "python train.py" }), /succeeded/);
  });

  await t.step("serve gives the page, takes a write, and sees an edit by hand", async () => {
    using project = windows.project();
    await using server = await serve(project);
    assert.match(await (await fetch(server.url)).text(), /<!doctype html>/i);
    await server.call("task add", { text: "From the page" });
    edit(project, ".context/state.md", "From the page", "By hand");
    await eventually(async () => JSON.stringify(await server.call("task list")).includes("By hand"));
  });
});
