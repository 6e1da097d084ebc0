import assert from "node:assert/strict";
import { dirname, join } from "pathe";
import { PROJECT_ROOT } from "../../scripts/compile/steps.ts";
import { Project } from "../support/project.ts";

const project = new Project(PROJECT_ROOT);

function pagesIn(folder: string) {
  const paths = Array.from(Deno.readDirSync(project.path(folder)), ({ name }) => join(folder, name));
  return paths.filter((path) => path.endsWith(".md"));
}

function linksOf(page: string) {
  const links = project.read(page).matchAll(/\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]+))?\)/g);
  return Array.from(links, ([, path, anchor]) => ({ page, target: path ? join(dirname(page), path) : page, anchor }));
}

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(page: string) {
  const headings = project.read(page).replace(/^```[^]*?^```/gm, "").matchAll(/^#+ (.*)/gm);
  return Array.from(headings, ([, title]) => title.toLowerCase().replace(/[^\p{L}\d _-]/gu, "").replaceAll(" ", "-"));
}

Deno.test("every link in the manual leads to a file, and to a heading if it names one", () => {
  const links = [".", "docs", "docs/reference"].flatMap(pagesIn).flatMap(linksOf);
  const broken = links.filter(({ target, anchor }) =>
    !project.exists(target) || (anchor && !anchorsOf(target).includes(anchor))
  );
  assert.deepEqual(broken, []);
});

for (const [index, folder] of [["README.md", "docs"], ["docs/reference/README.md", "docs/reference"]]) {
  Deno.test(`${index} leads to every page in ${folder}`, () => {
    const reached = [index, ...linksOf(index).map(({ target }) => target)];
    assert.deepEqual(pagesIn(folder).filter((page) => !reached.includes(page)), []);
  });
}
