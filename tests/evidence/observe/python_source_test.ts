import assert from "node:assert/strict";
import { PROJECT_ROOT } from "../../../scripts/compile/steps.ts";
import { testNeeding } from "../../support/needs.ts";
import { Project } from "../../support/project.ts";
import { installed, Lab } from "../runs/lab.ts";

const [ruff, mypy] = [installed("linters", "ruff"), installed("linters", "mypy")];

async function assertPasses(program: string, args: string[]) {
  const { code, stdout, stderr } = await new Project(PROJECT_ROOT).exec(program, args);
  assert.equal(code, 0, stdout + stderr);
}

testNeeding([ruff], "the Python source is formatted, and passes the linter", async () => {
  await assertPasses(ruff.path, ["format", "--check", "--no-cache"]);
  await assertPasses(ruff.path, ["check", "--no-cache"]);
});

testNeeding([mypy], "the Python observer passes the type checker", async () => {
  await assertPasses(mypy.path, ["--strict", "--cache-dir", "/dev/null", "templates/observers"]);
});

const flake8 = installed("bystanders", "flake8");

testNeeding([flake8], "linters that search ignored folders find nothing to report in the hook", async () => {
  using lab = new Lab({ "m.py": "x = 1\n" }, true);
  for (const linter of ["flake8", "pycodestyle", "pyflakes"]) {
    await lab.run([installed("bystanders", linter).path, "."]);
  }
});
