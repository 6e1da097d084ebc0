import assert from "node:assert/strict";
import { dirname } from "pathe";
import { testNeeding } from "../../support/needs.ts";
import { Project } from "../../support/project.ts";
import { PYTHON } from "./lab.ts";

/** A project that is driven through the built executable, with a home folder and a data disk of its own. */
export class Workbench {
  readonly machine = Project.create({ "home/.keep": "", "disk/.keep": "" }, { git: false });
  readonly home = new Project(this.machine.path("home"));
  readonly disk = new Project(this.machine.path("disk"));
  project: Project;

  constructor(files: Record<string, string>, readonly noTrace: boolean) {
    const { HOME, XDG_CACHE_HOME, CARGO_HOME, RUSTUP_HOME, PATH } = Deno.env.toObject();
    this.project = Project.create(files);
    this.project.env = {
      HOME: this.home.root,
      // The executable stays unpacked, and Rust installed, where they are.
      XDG_CACHE_HOME: XDG_CACHE_HOME ?? `${HOME}/.cache`,
      CARGO_HOME: CARGO_HOME ?? `${HOME}/.cargo`,
      RUSTUP_HOME: RUSTUP_HOME ?? `${HOME}/.rustup`,
      PATH: `${dirname(PYTHON || ".")}:${PATH}`,
    };
  }

  /** Puts the folder of this program first on PATH, as activating its environment does. */
  activate(program: string): void {
    this.project.env.PATH = `${dirname(program)}:${this.project.env.PATH}`;
  }

  /** Records a shell line, which must succeed. */
  run(line: string, options = {}) {
    return this.project.json(["run", this.noTrace ? "--no-trace" : "--trace", line], options);
  }

  /** Runs a shell line without cockpit. */
  plain(line: string) {
    return this.project.exec("sh", ["-c", line]);
  }

  async prepare(line: string): Promise<void> {
    const { code, stdout, stderr } = await this.plain(line);
    assert.equal(code, 0, `${line}: ${stdout}${stderr}`);
  }

  /** Records a line, and claims what it printed after "value", or else what `cite` names. The claim must be valid. */
  async claim(line: string, cite = ["--match", "value (\\S+)"]): Promise<string> {
    const { id, status, reasons } = await this.project.json([
      "claim",
      "It holds",
      "--run",
      (await this.run(line)).id,
      ...cite,
    ]);
    assert.equal(status, "valid", JSON.stringify(reasons));
    return id;
  }

  /** The status, and after it each reason. */
  async verdict(id: string, project = this.project): Promise<string> {
    const { status, reasons } = await project.json(["why", id]);
    return [status, ...reasons.map(({ message }) => message)].join(": ");
  }

  edit(path: string, from: string, to: string): () => void {
    const before = this.project.read(path);
    assert(before.includes(from), `${path} lacks ${from}`);
    this.project.write(path, before.replace(from, to));
    return () => this.project.write(path, before);
  }

  /** A clone of everything, on the same machine. */
  clone(): Project {
    this.project.commit();
    const clone = new Project(Deno.makeTempDirSync({ dir: this.machine.root }), { ...this.project.env });
    clone.git("clone", "-q", this.project.root, ".");
    return clone;
  }

  /** All that cockpit would publish. */
  published(): string {
    this.project.commit();
    return this.project.git("grep", "-h", "", "--", ".context");
  }

  [Symbol.dispose](): void {
    this.project[Symbol.dispose]();
    this.machine[Symbol.dispose]();
  }
}

/** A virtual environment on the data disk, with a way to put packages into it as pip leaves them. */
export async function environment(bench: Workbench, name: string, makeVenv = "python3 -m venv") {
  await bench.prepare(`${makeVenv} --without-pip ${bench.disk.path(name)}`);
  const [library] = Deno.readDirSync(bench.disk.path(`${name}/lib`));
  const site = new Project(bench.disk.path(`${name}/lib/${library.name}/site-packages`));
  const install = (distribution: string, version: string, module = `${distribution}.py`) => {
    for (const { name } of Deno.readDirSync(site.root)) {
      if (name.startsWith(`${distribution}-`)) Deno.removeSync(site.path(name), { recursive: true });
    }
    site.write(module, `VERSION = "${version}"\n`);
    site.write(`${distribution}-${version}.dist-info/RECORD`, `${module},,\n`);
  };
  return { site, install, python: bench.disk.path(`${name}/bin/python`) };
}

/** Backdates what an installer wrote, so that a file written now looks like a later edit. */
export function installedAnHourAgo(project: Project, path: string) {
  const then = new Date(Date.now() - 3_600_000);
  Deno.utimeSync(project.path(path), then, then);
}

/** Lists one check, and gives a way to verify it and a way to ask for its state and reason. */
export function listCheck(bench, command) {
  bench.project.write(".context/system.md", `## Checks\n\n- types: \`${command}\`\n`);
  const verify = async () => (await bench.project.cli(["verify", ...bench.noTrace ? ["--no-trace"] : []])).code;
  const state = async (project = bench.project) => {
    const [{ state, reason }] = (await project.json(["status"])).checks;
    return reason ? `${state}: ${reason}` : state;
  };
  return { verify, state };
}

/** The same test of the built executable under strace and without it. */
export function testOnWorkbench(
  needs,
  name: string,
  files: Record<string, string>,
  body: (bench: Workbench) => unknown,
) {
  for (const noTrace of [false, true]) {
    testNeeding([...needs, ...noTrace ? [] : ["strace"]], `${name} (${noTrace ? "no strace" : "strace"})`, async () => {
      using bench = new Workbench(files, noTrace);
      await body(bench);
    });
  }
}
