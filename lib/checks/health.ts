import { resolve } from "pathe";
import type { HealthCheck } from "../core/health.ts";
import type { Session } from "../core/session.ts";
import { parsePlainScript } from "../evidence/observe/plain_script.ts";
import { look } from "../evidence/outside/looks.ts";
import { PATH_LIST_SEPARATOR, programFilesFor } from "../platform/search_path.ts";
import { listedChecks } from "./listed.ts";

/** The shell's own commands, which are no file. */
const BUILT_IN = /^(\.|:|!|source|export|set|unset|exec|exit|eval|command|time|ulimit|umask|trap|echo|if|for|while)$/;

/** Whether each check can be started. */
export async function checksHealth(session: Session): Promise<HealthCheck[]> {
  const checks = listedChecks(session);
  const failures: HealthCheck[] = [];
  for (const { name, command } of checks) {
    const missing = await missingProgram(session.workspace.root, command);
    if (!missing) continue;
    const fix = "Install it or activate its environment, or correct the command in .context/system.md";
    failures.push({ name: "checks", ok: false, detail: `${name} needs ${missing}, which was not found`, fix });
  }
  if (checks.length === 0 || failures.length > 0) return failures;
  return [{ name: "checks", ok: true, detail: "no check starts with a program that is missing" }];
}

/** Only the line's first program is sought: that may build a later one, or change where it is looked for. */
async function missingProgram(root: string, command: string): Promise<string | undefined> {
  const onPath = (Deno.env.get("PATH") ?? "").split(PATH_LIST_SEPARATOR);
  let folder = root;
  for (const { words } of parsePlainScript(command) ?? []) {
    const [program, argument = ""] = words.filter((word) => !/^\w+=/.test(word));
    if (program === "cd") {
      folder = resolve(folder, argument);
      continue;
    }
    if (!program || BUILT_IN.test(program) || words.some((word) => word.startsWith("PATH="))) return undefined;
    const searchPath = program.includes("/") ? [folder] : onPath.map((entry) => resolve(folder, entry));
    for (const file of programFilesFor(program)) {
      if (await look(root, "findProgram", { program: file, searchPath })) return undefined;
    }
    return program;
  }
}
