import assert from "node:assert/strict";
import { changedInputs } from "../../../lib/evidence/verdicts/changed_inputs.ts";
import { performRun } from "../../../lib/evidence/execute/perform_run.ts";
import { presentOf } from "../../../lib/evidence/inputs/present.ts";
import { runHistory } from "../../../lib/evidence/runs/run_history.ts";
import { logTail } from "../../../lib/evidence/execute/run_log.ts";
import { RunIndex } from "../../../lib/evidence/verdicts/run_index.ts";
import { callerIn } from "../../support/in_process.ts";
import { testNeeding, which } from "../../support/needs.ts";
import { Project } from "../../support/project.ts";

/** The machine's own Python, past any version manager's shim. */
export const PYTHON = which("python3") &&
  new TextDecoder().decode(
    new Deno.Command("python3", { args: ["-c", "import sys; print(sys.executable)"] }).outputSync().stdout,
  ).trim();

/** A program that `.ci/install-pythons` installed, as a need for `testNeeding`. */
export function installed(folder: string, program = "python") {
  const path = `${Deno.env.get("COCKPIT_TEST_PYTHONS")}/${folder}/bin/${program}`;
  let present = true;
  try {
    Deno.statSync(path);
  } catch {
    present = false;
  }
  return { name: `${folder} in COCKPIT_TEST_PYTHONS`, present, path };
}

/** A project in which commands are run and judged in this process. */
export class Lab {
  readonly project: Project;
  readonly call;

  constructor(files: Record<string, string> | Project, readonly noTrace = false) {
    this.project = files instanceof Project ? files : Project.create(files);
    this.call = callerIn(this.project);
  }

  /** A string is a shell script. The command must succeed unless `mayFail`. */
  async run(command: string | string[], { mayFail = false, ...options } = {}) {
    const words = typeof command === "string" ? ["sh", "-c", command] : command;
    const invocation = { command: words, folder: ".", noTrace: this.noTrace, trace: !this.noTrace, ...options };
    const run = await performRun(this.call.session(), invocation, { streams: "none" });
    if (!mayFail) assert.equal(run.exit, 0, this.output(run));
    return run;
  }

  output(run): string {
    return logTail(this.project.root, run.id);
  }

  /** Each change as "path", "path:unit" or, where it is only unverified, "?path". */
  async changes(run): Promise<string[]> {
    const history = new RunIndex(this.call.session().fold(runHistory));
    const changes = await changedInputs(run, await presentOf(this.call.workspace), history);
    return changes.map(({ status, path, unit }) => `${status === "stale" ? "" : "?"}${path}${unit ? `:${unit}` : ""}`);
  }

  /** The changes while one file holds other content, or is gone. A pair replaces text. Puts the file back after. */
  async changesIf(run, path: string, edit: string | [string, string] | null): Promise<string[]> {
    const { project } = this;
    const before = project.exists(path) ? project.read(path) : null;
    const put = (text: string | null) =>
      text === null ? Deno.removeSync(project.path(path)) : project.write(path, text);
    if (Array.isArray(edit)) assert(before!.includes(edit[0]), `${path} lacks ${edit[0]}`);
    put(Array.isArray(edit) ? before!.replace(...edit) : edit);
    const changes = await this.changes(run);
    put(before);
    assert.deepEqual(await this.changes(run), [], "a revert restores the run");
    return changes;
  }

  /** A fresh clone of everything committed now. */
  clone(): Lab {
    this.project.commit();
    const clone = Project.create({}, { git: false });
    clone.git("clone", "-q", this.project.root, ".");
    return new Lab(clone, this.noTrace);
  }

  [Symbol.dispose](): void {
    this.project[Symbol.dispose]();
  }
}

/** The same test under strace and without it. */
export function testBothWays(needs, name: string, files: Record<string, string>, body: (lab: Lab) => unknown) {
  for (const noTrace of [false, true]) {
    testNeeding([...needs, ...noTrace ? [] : ["strace"]], `${name} (${noTrace ? "no strace" : "strace"})`, async () => {
      using lab = new Lab(files, noTrace);
      await body(lab);
    });
  }
}

export function functionsRun(run, path: string): string[] {
  assert(run.code?.[path], `${path} is not recorded as code: ${JSON.stringify(run)}`);
  return Object.keys(run.code[path].units).filter((name) => !name.startsWith("(")).sort();
}

export function howWritten(run): Record<string, string> {
  return Object.fromEntries(Object.entries(run.outputs ?? {}).map(([path, { how }]) => [path, how]));
}

/** Shell and Python that wait until the test creates `.git/go`, having created `.git/ready`. */
export const PAUSE = {
  sh: "touch .git/ready; while [ ! -e .git/go ]; do sleep 0.02; done",
  python: "import os, time\nopen('.git/ready', 'w')\nwhile not os.path.exists('.git/go'): time.sleep(0.02)\n",
};
