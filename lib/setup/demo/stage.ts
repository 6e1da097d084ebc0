import { type Api, OPERATIONS } from "../../app/operations.ts";
import { CockpitError } from "../../base/errors.ts";
import type { CheckState } from "../../checks/judge.ts";
import { perform } from "../../core/gate.ts";
import { type Caller, Session } from "../../core/session.ts";
import { openWorkspace, type Workspace } from "../../core/workspace.ts";
import { performRun } from "../../evidence/execute/perform_run.ts";
import { logTail } from "../../evidence/execute/run_log.ts";
import { commandLine, succeeded } from "../../evidence/runs/run_record.ts";
import { createRepository } from "../../git/repository.ts";
import { commitAllAs } from "../../git/staging.ts";
import type { Via } from "../../store/ledger/event.ts";
import { writeAtomic } from "../../store/write_atomic.ts";
import { init } from "../init/operation.ts";
import { STUDY_FILES } from "./study_files.ts";

const SYSTEM = ".context/system.md";
const COMMITTER = { name: "cockpit demo", email: "demo@example.invalid" };

type Call = <Name extends keyof Api>(operation: Name, input: Api[Name]["input"]) => Promise<Api[Name]["result"]>;

/** The demo's repository, where the story's actors call the real operations through the real gate. */
export class Stage {
  readonly #workspace: Workspace;

  constructor(readonly root: string, private readonly outer: Session) {
    this.#workspace = openWorkspace(root);
  }

  static async create(root: string, python: string, outer: Session): Promise<Stage> {
    for (const [path, text] of Object.entries(STUDY_FILES)) writeAtomic(`${root}/${path}`, text, { durable: false });
    const system = STUDY_FILES[SYSTEM]!.replaceAll("python3", python);
    writeAtomic(`${root}/${SYSTEM}`, system, { durable: false });
    await createRepository(root);
    const stage = new Stage(root, outer);
    await perform(init, { client: ["claude"] }, stage.caller("owner"));
    await stage.commit("Write the corrector and the grader");
    return stage;
  }

  /** The person who asked for the demo. */
  get viewer(): string {
    return this.outer.actor.name;
  }

  caller(name: string, via: Via = "cli"): Caller {
    const { app, signal, progress } = this.outer;
    // The story's actors must count as agents even when a person's terminal runs the demo: a person may tick any task.
    const shell = via === "cli" ? name : undefined;
    return { workspace: this.#workspace, app, signal, progress, actor: { name, source: "--as", via, shell } };
  }

  session(name: string, operation = "demo"): Session {
    return new Session(this.caller(name), { operation, input: {} });
  }

  /** Calls operations by name, as one actor. */
  as(name: string, via?: Via): Call {
    return (operation, input) =>
      perform(OPERATIONS.find((known) => known.name === operation)!, input, this.caller(name, via));
  }

  /** Records a command that must succeed, and gives the run's id. */
  async run(name: string, ...command: string[]): Promise<string> {
    this.outer.progress(`Running ${commandLine(command)}`);
    const run = await performRun(this.session(name, "run"), { command, folder: "." }, { streams: "none" });
    if (succeeded(run)) return run.id;
    throw commandFailed(commandLine(command), logTail(this.root, run.id));
  }

  /** Runs the study's check, which must come out as the story says. */
  async verify(name: string, expected: CheckState): Promise<void> {
    const { command, state, output = "" } = (await this.as(name)("verify", {})).checks[0]!;
    if (state !== expected) throw commandFailed(command, output);
  }

  readJson<T>(path: string): T {
    return JSON.parse(Deno.readTextFileSync(`${this.root}/${path}`));
  }

  commit(subject: string): Promise<void> {
    return commitAllAs(this.root, COMMITTER, subject);
  }
}

function commandFailed(command: string, output: string): CockpitError {
  const hint = "Check that this Python works, and that no PYTHON… variable alters it";
  return new CockpitError("unavailable", `The demo's \`${command}\` failed: ${output}`, hint);
}

export async function findPython(): Promise<string> {
  for (const name of ["python3", "python"]) {
    try {
      const { stdout } = await new Deno.Command(name, { args: ["--version"], stdin: "null" }).output();
      if (Number(/^Python 3\.(\d+)/.exec(new TextDecoder().decode(stdout))?.[1]) >= 9) return name;
    } catch (error) {
      if (!(error instanceof Deno.errors.NotFound)) throw error;
    }
  }
  const hint = "Install it and put python3 on PATH. cockpit itself does not need it";
  throw new CockpitError("unavailable", "The demo needs Python 3.9 or later, and none was found", hint);
}
