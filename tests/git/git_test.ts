import assert from "node:assert/strict";
import { tryGit } from "../../lib/git/git.ts";
import { testNeeding } from "../support/needs.ts";
import { Project } from "../support/project.ts";

testNeeding(["sleep"], "git has a deadline, even when a program that it started keeps its pipes open", async () => {
  using project = Project.create();
  const stuck = tryGit(project.root, ["-c", "alias.stuck=!sleep 2", "stuck"], { timeoutMs: 100 });
  await assert.rejects(stuck, { code: "unavailable", message: /gave no answer within 0.1 s/ });
});
