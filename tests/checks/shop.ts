import { Project } from "../support/project.ts";

export const SYSTEM = ".context/system.md";
export const LIB = "export function add(a, b) {\n  return a + b;\n}\nexport function half(a) {\n  return a / 2;\n}\n";
export const TEST = `import assert from "node:assert";
import test from "node:test";
import { add } from "../lib.js";
test("adds two numbers", () => assert.equal(add(1, 2), 3));
`;

/** A committed Node project whose checks are these lines. */
export function shop(checks = "- test: `node --test`", files: Record<string, string> = {}) {
  const project = Project.create({
    "package.json": '{ "type": "module", "scripts": { "test": "node --test" } }\n',
    "lib.js": LIB,
    "test/add.test.js": TEST,
    [SYSTEM]: `# System\n\n## Checks\n\n${checks}\n`,
    ...files,
  });
  project.commit();
  return project;
}

export function edit(project: Project, path: string, from: string, to: string) {
  project.write(path, project.read(path).replace(from, to));
}

/** The first check, as `status` has it. */
export async function checkOf(project: Project, env = {}) {
  return (await project.json(["status"], { env })).checks[0];
}

export async function verify(project: Project, ...args: string[]) {
  const { code, stdout } = await project.cli(["verify", "--json", ...args]);
  return { code, ...JSON.parse(stdout) };
}
