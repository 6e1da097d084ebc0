import { shellWord } from "../../platform/shell.ts";
import { recordedHere, replayOf, settingsOf, showSettings } from "../execute/invocation.ts";
import { commandLine, type RunRecord } from "./run_record.ts";

/**
 * A shell line that repeats a run from the repository's root: in its folder, with its variables and its input.
 * Null where a part is secret or was not kept here, since a line without that part could give another result.
 */
export function repeatLine(root: string, run: RunRecord): string | null {
  const values = settingsOf(root, run);
  const settings = (run.options?.env ?? []).map((name) => `${name}=${shellWord(values[name] ?? "")}`);
  const shown = showSettings(root, run);
  if (run.masked || run.piped || settings.some((setting, index) => setting !== shown[index])) return null;
  // The run read these and found none. The shell that the line is pasted into may well have them.
  const absent = recordedHere(root, run.id) ? replayOf(root, run).unset ?? [] : [];
  const unset = absent.flatMap((name) => ["-u", shellWord(name)]);
  const command = [...unset.length > 0 ? ["env", ...unset] : [], ...settings, commandLine(run.command)].join(" ");
  const inFolder = run.folder === "." ? command : `(cd ${shellWord(`./${run.folder}`)} && ${command})`;
  return run.options?.stdin ? `${inFolder} < ${shellWord(run.options.stdin)}` : inFolder;
}
