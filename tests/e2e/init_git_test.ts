import assert from "node:assert/strict";
import { contentsOf, PATH_WITHOUT_COCKPIT, projectWithCockpit } from "../support/installed.ts";
import { testNeeding } from "../support/needs.ts";
import { Project } from "../support/project.ts";

const posix = { name: "POSIX file modes", present: Deno.build.os !== "windows" };

function writeScript(project, path, text) {
  project.write(path, text);
  if (posix.present) Deno.chmodSync(project.path(path), 0o755);
}

/** Commits with a `cockpit` that logs its arguments and exits with `exit`. Gives git's code and the log. */
async function commitWithSpy(project, exit = 0) {
  using spy = Project.create({ log: "" }, { git: false });
  writeScript(spy, "cockpit", `#!/bin/sh\necho "cockpit $*" >>"$LOG"\nexit ${exit}\n`);
  const env = { PATH: `${spy.root}:${PATH_WITHOUT_COCKPIT}`, LOG: spy.path("log"), PRE_COMMIT_HOME: spy.path("store") };
  project.git("add", "-A");
  const { code } = await project.exec("git", ["commit", "--allow-empty", "-m", "Work"], { env });
  return { code, log: spy.read("log").trim().split("\n") };
}

const BOTH_RAN = { code: 0, log: ["cockpit check --hook git", "theirs"] };

testNeeding([posix], "the check runs before an existing hook, and its failure stops the commit", async () => {
  using project = projectWithCockpit();
  writeScript(project, ".git/hooks/pre-commit", '#!/bin/bash\necho theirs >>"${LOG:-/dev/null}"\nexit 0\n');
  await project.json(["init"]);
  assert.deepEqual(await commitWithSpy(project), BOTH_RAN);
  assert.deepEqual(await commitWithSpy(project, 1), { code: 1, log: ["cockpit check --hook git"] });
});

testNeeding(
  ["husky"],
  "with husky the check survives a reinstall, and a teammate without cockpit can commit",
  async () => {
    using project = projectWithCockpit({ ".husky/pre-commit": 'echo theirs >>"${LOG:-/dev/null}"\n' });
    await project.exec("husky", []);
    assert.ok((await project.json(["init"])).changed.includes(".husky/pre-commit"));
    await project.exec("husky", []);
    assert.deepEqual(await commitWithSpy(project), BOTH_RAN);
    project.env.PATH = PATH_WITHOUT_COCKPIT;
    project.commit();
  },
);

const THEIR_COMMAND = 'echo theirs >>"${LOG:-/dev/null}"';
const LEFTHOOK_SETTINGS = {
  "lefthook.yml": `pre-commit:\n  commands:\n    # Theirs\n    lint:\n      run: ${THEIR_COMMAND}\n`,
  ".lefthook.toml": `[pre-commit.commands.lint]\nrun = '${THEIR_COMMAND}'\n`,
  "lefthook.json": JSON.stringify({ "pre-commit": { commands: { lint: { run: THEIR_COMMAND } } } }, null, 2),
};

for (const [file, settings] of Object.entries(LEFTHOOK_SETTINGS)) {
  testNeeding(
    ["lefthook"],
    `with ${file} the check runs once, and survives lefthook's rewriting the hook`,
    async () => {
      using project = projectWithCockpit({ [file]: settings });
      const install = async () => assert.equal((await project.exec("lefthook", ["install"])).code, 0);
      await install();
      assert.ok((await project.json(["init"])).changed.includes(file));
      await install();
      assert.deepEqual(await commitWithSpy(project), BOTH_RAN);
      project.write("next.txt", "");
      assert.equal((await commitWithSpy(project, 1)).code, 1);
      assert.deepEqual((await project.json(["init"])).changed, []);
      assert.ok((await project.json(["doctor"])).ok);
      await project.json(["init", "--remove"]);
      assert.equal(project.read(file), settings);
    },
  );
}

testNeeding(["lefthook"], "doctor fails once lefthook has erased the check, and init mends that", async () => {
  using project = projectWithCockpit();
  await project.json(["init"]);
  project.write("lefthook.yml", LEFTHOOK_SETTINGS["lefthook.yml"]);
  await project.exec("lefthook", ["install"]);
  assert.match(
    (await project.cli(["doctor"])).stdout,
    /FAIL {2}commit hook: .* in lefthook\.yml\n +Fix: Run `cockpit init`/,
  );
  await project.json(["init"]);
  assert.deepEqual(await commitWithSpy(project), BOTH_RAN);
  project.env.PATH = PATH_WITHOUT_COCKPIT;
  project.write("teammate.txt", "");
  project.commit();
});

testNeeding(
  ["pre-commit"],
  "with the pre-commit framework the check runs once, whichever is installed first",
  async () => {
    const hook = { id: "t", name: "t", language: "system", always_run: true, entry: `sh -c 'echo theirs >>"$LOG"'` };
    const config = JSON.stringify({ repos: [{ repo: "local", hooks: [{ ...hook, pass_filenames: false }] }] });
    for (const cockpitFirst of [true, false]) {
      using project = projectWithCockpit({ ".pre-commit-config.yaml": config });
      const install = () =>
        project.exec("pre-commit", ["install"], { env: { PRE_COMMIT_HOME: project.path(".git/pc") } });
      if (cockpitFirst) await project.json(["init"]);
      await install();
      await project.json(["init"]);
      await install();
      assert.deepEqual(await commitWithSpy(project), BOTH_RAN);
      await project.json(["init", "--remove"]);
      assert.deepEqual(await commitWithSpy(project), { code: 0, log: ["theirs"] });
    }
  },
);

testNeeding([posix], "a board in a subfolder is the one that the hook checks", async () => {
  using project = projectWithCockpit({ "my app/main.py": "" });
  await project.json(["init", "--repo", "my app"]);
  assert.deepEqual((await commitWithSpy(project)).log, ["cockpit check --hook git --repo ./my app"]);
});

Deno.test("for a hooks folder outside the repository, init prints the line to add", async () => {
  using project = projectWithCockpit();
  using outside = Project.create({}, { git: false });
  project.git("config", "core.hooksPath", outside.root);
  const { stdout } = await project.cli(["init"]);
  assert.match(stdout, /outside the repository\n.*then cockpit check --hook git \|\| exit; fi/);
  assert.deepEqual(contentsOf(outside), {});
});

testNeeding([posix], "a hook that was switched off is not switched on", async () => {
  using project = projectWithCockpit({ ".git/hooks/pre-commit": "#!/bin/sh\nexit 1\n" });
  assert.match((await project.json(["init"])).skipped[0].reason, /not executable/);
  project.commit();
});

Deno.test("init asks for a commit, but not of a teammate who has nothing to commit", async () => {
  using project = projectWithCockpit();
  assert.match((await project.json(["init"])).next.join("\n"), /Commit the new files/);
  project.commit();
  project.git("clone", "-q", ".", "teammate");
  const { changes, next } = await project.json(["init"], { cwd: "teammate" });
  assert.ok(changes.length > 0);
  assert.doesNotMatch(next.join("\n"), /Commit the new files/);
});

Deno.test("init in a linked worktree wires the whole clone", async () => {
  using project = projectWithCockpit();
  project.commit();
  using worktree = project.worktree("side");
  await worktree.json(["init"]);
  assert.match(project.read(".git/hooks/pre-commit"), /check --hook git/);
  assert.match(project.git("config", "merge.cockpit.driver"), /cockpit merge-file/);
});

/** A wired repository in which `main` and `side` have each made an edit. */
async function diverged(onSide, onMain) {
  const project = projectWithCockpit();
  await project.json(["init"]);
  Deno.removeSync(project.path(".git/hooks/pre-commit"));
  project.commit();
  project.git("checkout", "-qb", "side");
  await onSide(project);
  project.commit();
  project.git("checkout", "-q", "main");
  await onMain(project);
  project.commit();
  return project;
}

Deno.test("tasks added on two branches merge without a conflict", async () => {
  const add = (text) => (project) => project.json(["task", "add", text]);
  using project = await diverged(add("From side"), add("From main"));
  project.git("merge", "-q", "--no-edit", "side");
  const texts = (await project.json(["task", "list"])).tasks.map(({ text }) => text);
  assert.deepEqual(texts.filter((text) => text.startsWith("From")).sort(), ["From main", "From side"]);
});

Deno.test("where cockpit is missing, broken or not set as the driver, the board merges as text", async () => {
  using broken = Project.create({}, { git: false });
  writeScript(broken, "cockpit", "#!/bin/sh\nexit 1\n");
  const edit = (change) => (project) => project.write(".context/state.md", change(project.read(".context/state.md")));
  for (
    const mishap of [
      (project) => project.env.PATH = PATH_WITHOUT_COCKPIT,
      (project) => project.env.PATH = `${broken.root}:${PATH_WITHOUT_COCKPIT}`,
      (project) => project.git("config", "--remove-section", "merge.cockpit"),
    ]
  ) {
    using project = await diverged(edit((text) => `Side\n${text}`), edit((text) => `${text}Main\n`));
    mishap(project);
    project.git("merge", "-q", "--no-edit", "side");
    assert.match(project.read(".context/state.md"), /^Side\n.*Main\n$/s);
  }
});
