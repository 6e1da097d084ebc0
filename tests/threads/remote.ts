import { Project } from "../support/project.ts";

/** A bare repository for threads that can be taken away, or made to refuse pushes. */
export class ThreadsRemote {
  readonly folder = Project.create({}, { git: false });
  /** A link to the repository, so that it can vanish under a running git without being damaged. */
  readonly url = this.folder.path("remote.git");
  private readonly clones: Project[] = [];

  constructor() {
    this.folder.git("init", "-q", "--bare", "-b", "main", "real.git");
    const hook = "real.git/hooks/pre-receive";
    this.folder.write(hook, '#!/bin/sh\nif [ -e ../refusing ]; then echo "closed for review" >&2; exit 1; fi\n');
    Deno.chmodSync(this.folder.path(hook), 0o755);
    this.set("up");
  }

  set(state: "up" | "away" | "refusing"): void {
    for (const name of ["remote.git", "refusing"]) {
      if (this.folder.exists(name)) Deno.removeSync(this.folder.path(name));
    }
    if (state === "refusing") this.folder.write("refusing", "");
    if (state !== "away") Deno.symlinkSync(this.folder.path("real.git"), this.url);
  }

  git(...args: string[]): string {
    return this.folder.git("--git-dir=real.git", ...args);
  }

  /** A code repository whose threads live here. */
  client(env = {}): Project {
    const project = Project.create();
    project.env = { COCKPIT_THREADS_REMOTE: this.url, ...env };
    project.commit();
    this.clones.push(project);
    return project;
  }

  [Symbol.dispose](): void {
    for (const project of [...this.clones, this.folder]) project[Symbol.dispose]();
  }
}

export const say = (project, title, topic = "plan") => project.json(["say", topic, "--title", title, "--body", title]);

export async function titlesIn(project, topic = "plan") {
  return (await project.json(["read", topic])).entries.map(({ title }) => title);
}

/** The result of a sync that may fail. */
export async function trySync(project) {
  const { code, stdout } = await project.cli(["sync", "--json"]);
  return { code, ...JSON.parse(stdout) };
}
