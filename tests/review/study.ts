import { Project } from "../support/project.ts";

export const JUDGE = `LIMIT = 1


def is_right(a, b):
    return a == b


def count(rows):
    return len(rows)


def unused():
    return is_right(1, 1)
`;

/** Two scripts that share a module, each with a claim, and a finished task that rests on the first. */
export async function study() {
  const project = Project.create({
    ".gitignore": "__pycache__/\n",
    "judge.py": JUDGE,
    "rows.txt": "a\n",
    "score.py": "import judge\nprint('score', int(judge.is_right(open('rows.txt').read(), 'a\\n')))\n",
    "size.py": "from judge import count\nprint('size', count([1, 2]))\n",
  });
  const claims = {};
  for (const name of ["score", "size"]) {
    const run = await project.json(["run", "--", "python3", `${name}.py`]);
    claims[name] = (await project.json(["claim", `The ${name} is known`, "--run", run.id, "--match", "(\\d+)"])).id;
  }
  const { task_id } = await project.json(["task", "add", "Score it"]);
  await project.json(["task", "done", task_id, "--evidence", claims.score]);
  project.commit();
  return Object.assign(project, { claims, task: task_id });
}

/** Puts a shell script on the project's PATH, outside the repository. */
export function install(project: Project, name: string, script: string) {
  const bin = Project.create({ [name]: `#!/bin/sh\n${script}\n` }, { git: false });
  Deno.chmodSync(bin.path(name), 0o755);
  project.env = { ...project.env, PATH: `${bin.root}:${Deno.env.get("PATH")}` };
  return bin;
}

export const ids = (records) => records.map(({ id }) => id);
