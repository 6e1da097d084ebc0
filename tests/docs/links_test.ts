import assert from "node:assert/strict";
import { dirname, join } from "pathe";
import { PROJECT_ROOT } from "../../scripts/compile/steps.ts";
import { Project } from "../support/project.ts";

const project = new Project(PROJECT_ROOT);
const pagesIn = (folder: string) =>
  [...Deno.readDirSync(project.path(folder))].map(({ name }) => join(folder, name)).filter((path) =>
    path.endsWith(".md")
  );
const linksOf = (page: string) =>
  Array.from(project.read(page).matchAll(/\]\((?!\w+:|#)([^)#\s]+)/g), ([, link]) => join(dirname(page), link));
const MANUAL = [...pagesIn("docs"), ...pagesIn("docs/reference")];

Deno.test("every link in the manual leads to a file", () => {
  assert.deepEqual([...pagesIn("."), ...MANUAL].flatMap(linksOf).filter((path) => !project.exists(path)), []);
});

Deno.test("the README leads to every page of the manual", () => {
  assert.deepEqual(MANUAL.filter((page) => !linksOf("README.md").includes(page)), []);
});
