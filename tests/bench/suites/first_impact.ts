// The first `impact` on 1,000 source files, against what the parser alone takes for them.

import { Language, Parser } from "web-tree-sitter";
import runtime from "web-tree-sitter/web-tree-sitter.wasm" with { type: "bytes" };
import python from "../../../lib/code/grammars/python.ts";
import { Project } from "../../support/project.ts";
import type { Bench } from "../harness.ts";
import { moduleText } from "./code.ts";

export default async function (bench: Bench) {
  if (bench.size === "small") return;
  const size = "1,000 source files";
  const modules = Array.from({ length: 1000 }, (_, index) => [`pkg/m${index}.py`, moduleText(bench, index)]);
  using project = Project.create({ "pkg/__init__.py": "", ...Object.fromEntries(modules) });
  await project.json(["task", "add", "Start the board"]);
  project.commit();
  using worktree = project.worktree("side");
  await bench.settle();
  const impactIn = (place: Project) => () => place.json(["impact", "pkg/m0.py", "f0", "--builtin"]);
  const remove = (place: Project, ...paths: string[]) => () => {
    for (const path of paths) if (place.exists(path)) Deno.removeSync(place.path(path), { recursive: true });
  };

  const before = remove(project, ".context/.local", ".git/cockpit/cache");
  await bench.time("first impact in a clone", size, "CLI", impactIn(project), { rounds: 3, before });
  await bench.time("first impact in a worktree", size, "CLI", impactIn(worktree), {
    rounds: 5,
    before: remove(worktree, ".context/.local"),
  });
  await bench.time("impact, warm", size, "CLI", impactIn(project), { rounds: 9 });

  await Parser.init({ wasmBinary: runtime });
  const parser = new Parser().setLanguage(await Language.load(python));
  await bench.time("floor: parse the files and visit each node, on one thread", size, "in process", () => {
    for (const [, text] of modules) {
      const tree = parser.parse(text);
      const cursor = tree.walk();
      for (let isMore = true; isMore;) {
        if (cursor.gotoFirstChild()) continue;
        while (isMore && !cursor.gotoNextSibling()) isMore = cursor.gotoParent();
      }
      cursor.delete();
      tree.delete();
    }
  }, { rounds: 1 });
}
