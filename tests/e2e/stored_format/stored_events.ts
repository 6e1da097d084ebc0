import { contentsOf } from "../../support/installed.ts";
import { Project } from "../../support/project.ts";

/** The events in a project's ledger files, read without cockpit. One that is in two files is given once. */
export function storedEvents(project: Project) {
  const lines = Object.values(contentsOf(new Project(project.path(".context/ledger")))).join("\n").split("\n");
  return [...new Set(lines.filter(Boolean))].map((line) => JSON.parse(line));
}
