// Runs the `console` blocks of each page, in order, in a copy of the project in example/.
import { join } from "pathe";
import { PROJECT_ROOT } from "../../scripts/compile/steps.ts";
import { projectWithCockpit } from "../support/installed.ts";
import { testNeeding } from "../support/needs.ts";
import { Project } from "../support/project.ts";
import { codeBlocks, Terminal, TERMINAL_NEEDS } from "./terminal.ts";

const INIT = "cockpit init";
const CHECK = "echo '- test: `python3 -m unittest`' >> .context/system.md";
const TASKS = 'cockpit task add "Round the totals"; cockpit task add "Print a receipt"';
const CLAIM = `cockpit run -- python3 train.py --lr 0.1
  cockpit claim "Accuracy is 94%" --run "$(cockpit runs | cut -d' ' -f1)" --path results.json --key acc`;
const REMOTE = "git init -q --bare ../origin.git; git remote add origin ../origin.git";

/** What each page takes for granted before its first example. */
const PAGES: Record<string, { setup: string[]; env?: Record<string, string> }> = {
  "README.md": { setup: [INIT, CHECK, TASKS, "cockpit verify"], env: { AI_AGENT: "codex" } },
  "docs/setup.md": { setup: [] },
  "docs/checks.md": { setup: [INIT, CHECK, TASKS] },
  "docs/board.md": { setup: [INIT] },
  "docs/worktrees.md": { setup: [INIT, TASKS, REMOTE] },
  "docs/threads.md": { setup: [INIT] },
  "docs/runs.md": { setup: [INIT] },
  "docs/evidence.md": { setup: [INIT] },
  "docs/results.md": { setup: [INIT] },
  "docs/oversight.md": { setup: [INIT, CLAIM] },
  "docs/code.md": { setup: [INIT, CLAIM] },
};

for (const [page, { setup, env }] of Object.entries(PAGES)) {
  testNeeding(TERMINAL_NEEDS, `the examples in ${page} give what it shows`, async () => {
    // The project is a subfolder, so that an example can put a worktree or a remote beside it.
    using parent = projectWithCockpit();
    Deno.removeSync(parent.path(".git"), { recursive: true });
    const project = new Project(parent.path("shop"), { ...parent.env, ...env });
    const example = new Project(join(PROJECT_ROOT, "tests/docs/example"));
    for (const { name, isFile } of Deno.readDirSync(example.root)) {
      if (isFile) project.write(name, example.read(name));
    }
    project.write(".gitignore", "__pycache__/\n");

    const terminal = new Terminal(project);
    await terminal.run(["git init -b main", ...setup, "git add -A", "git commit -m Start"].join("\n"), "");
    for (const block of codeBlocks(Deno.readTextFileSync(join(PROJECT_ROOT, page)))) {
      if (block.file) terminal.save(block);
      if (block.language !== "console") continue;
      for (const step of block.text.split(/^\$ /m).slice(1)) {
        const [command, ...output] = step.split("\n");
        if (command.startsWith("cd ")) terminal.folder = join(terminal.folder, command.slice("cd ".length));
        else await terminal.run(command, output.join("\n"));
      }
    }
  });
}
