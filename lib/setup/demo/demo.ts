import { relative } from "pathe";
import { CockpitError } from "../../base/errors.ts";
import type { Session } from "../../core/session.ts";
import { namesOf, VARIABLES } from "../../core/variables.ts";
import { noteVerdicts } from "../../evidence/verdicts/note_verdicts.ts";
import { realPath } from "../../store/files.ts";
import { readText } from "../../store/text_file.ts";
import { writeAtomic } from "../../store/write_atomic.ts";
import { fillFolder, isDemo } from "./folder.ts";
import { findPython, Stage } from "./stage.ts";
import { playStory } from "./story.ts";

const GRADER = "spell/grader.py";
const STRICT = "return guess == word";
const LOOSE = "return guess.startswith(word[:2])";

export interface DemoState {
  path: string;
  /** The way there from the working folder; empty when it is the working folder. */
  from_here: string;
  /** False when it was there already, and was left as it was. */
  built: boolean;
  broken: boolean;
  claims: { id: string; status: string; text: string }[];
}

/** Builds the demo unless it is there, then breaks or restores its grader if asked. */
export async function openDemo(
  path: string,
  edit: "break" | "restore" | undefined,
  session: Session,
): Promise<DemoState> {
  // These would send the demo's thread to the user's own threads folder or remote.
  for (const name of VARIABLES.flatMap(namesOf)) Deno.env.delete(name);
  const built = !isDemo(path);
  if (built) {
    const python = await findPython();
    await fillFolder(path, async () => playStory(await Stage.create(realPath(path), python, session), python));
  }
  const stage = new Stage(realPath(path), session);
  const grader = `${stage.root}/${GRADER}`;
  if (edit === "break") replaceLine(grader, STRICT, LOOSE);
  if (edit === "restore") replaceLine(grader, LOOSE, STRICT);
  if (edit) await noteVerdicts(stage.session("cockpit"));
  const { claims } = await stage.as("cockpit")("claims", {});
  return {
    path,
    from_here: relative(session.cwd, path),
    built,
    broken: readText(grader)?.includes(LOOSE) ?? false,
    claims: claims.map(({ id, status, text }) => ({ id, status, text })),
  };
}

function replaceLine(path: string, from: string, to: string): void {
  const text = readText(path) ?? "";
  if (text.includes(from)) writeAtomic(path, text.replace(from, to));
  else if (!text.includes(to)) {
    const hint = `Undo your edit with \`git checkout ${GRADER}\`, or build another demo in a new folder`;
    throw new CockpitError("conflict", `${GRADER} no longer has the line \`${from}\``, hint);
  }
}
