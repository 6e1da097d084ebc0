import { dirname } from "pathe";
import { COCKPIT, Project } from "./project.ts";

const SEPARATOR = Deno.build.os === "windows" ? ";" : ":";

/** This machine's PATH, less any folder that holds an installed cockpit. */
export const PATH_WITHOUT_COCKPIT = Deno.env.get("PATH")!.split(SEPARATOR)
  .filter((folder) => !["cockpit", "cockpit.exe"].some((name) => new Project(folder).exists(name))).join(SEPARATOR);

/** A new repository in which `cockpit` names the built executable, as it does once installed. */
export function projectWithCockpit(files: Record<string, string | Uint8Array> = {}): Project {
  const project = Project.create(files);
  project.env.PATH = dirname(COCKPIT) + SEPARATOR + PATH_WITHOUT_COCKPIT;
  return project;
}

/** The content of each file under `folder`, by its path in the project. Links are not followed. */
export function contentsOf(project: Project, skip = /^\.git\/(?!config|hooks)/, folder = ""): Record<string, string> {
  const entries = [...Deno.readDirSync(project.path(folder))].flatMap(({ name, isDirectory, isSymlink }) => {
    const path = folder + name;
    if (skip.test(path)) return [];
    if (isDirectory) return [[`${path}/`, ""], ...Object.entries(contentsOf(project, skip, `${path}/`))];
    return [[path, isSymlink ? `link to ${Deno.readLinkSync(project.path(path))}` : project.read(path)]];
  });
  return Object.fromEntries(entries);
}
