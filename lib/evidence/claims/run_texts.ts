// What a run was given and what it printed, as far as this clone has it.

import { join } from "pathe";
import { COPY_BYTES_MAX, SEARCHED_FILE_BYTES_MAX, TEXTS_SEARCHED_MAX } from "../../base/limits.ts";
import { isBelow } from "../../base/paths.ts";
import { isNotebook } from "../../code/language.ts";
import { readIfPresent, statIfPresent } from "../../store/files.ts";
import { exactCommandOf, settingsOf } from "../execute/invocation.ts";
import { inputPaths, type RunRecord } from "../runs/run_record.ts";
import { Printout } from "../values/printed_numbers.ts";
import { CONFIG_FILE, type Setting, settingsIn } from "../values/settings.ts";
import type { Records } from "../verdicts/records.ts";
import { ifReadable } from "../verdicts/result_files.ts";
import { type Citation, hasSelector } from "./claim_record.ts";
import { ranDuring } from "./written_source.ts";

function textOf(bytes: Uint8Array | undefined): string | undefined {
  return bytes && !bytes.subarray(0, 1024).includes(0) ? new TextDecoder().decode(bytes) : undefined;
}

/** Where nothing saw a run's reads, its arguments still name its config. What a run wrote is a result, not a setting. */
function configFiles({ history, session: { workspace: { root } } }: Records, run: RunRecord): string[] {
  const named = run.command.flatMap((word) => word.split(/[\s=]/)).map((word) => join(run.folder, word));
  const paths = new Set([...named, ...inputPaths(run).filter((path) => !/^[~/]/.test(path))]);
  const isSmallFile = (path: string): boolean => {
    const info = isBelow(root, path) ? statIfPresent(path) : undefined;
    return !!info?.isFile && info.size <= SEARCHED_FILE_BYTES_MAX;
  };
  const configs = [...paths].filter((path) => CONFIG_FILE.test(path) && history.writers(path).length === 0);
  return configs.map((path) => join(root, path)).filter(isSmallFile).slice(0, TEXTS_SEARCHED_MAX);
}

/** The numbers in the arguments, variables and small config files of a run, and of the runs whose outputs it read. */
export function settingsBehind(evidence: Records, run: RunRecord): Setting[] {
  const { root } = evidence.session.workspace;
  return evidence.history.withUpstream([run.id]).slice(-TEXTS_SEARCHED_MAX).flatMap((step) => {
    const variables = Object.entries(settingsOf(root, step)).map(([name, value]) => `${name}=${value}`);
    const configs = configFiles(evidence, step).map((path) => textOf(readIfPresent(path)) ?? "");
    return [exactCommandOf(root, step).join(" "), ...variables, ...configs].flatMap(settingsIn);
  });
}

/** A number in a notebook's source, or in an output from another time, was not shown by the run. */
async function ownCellOutputs(run: RunRecord, notebook: string, path: string): Promise<string> {
  const { notebookCells } = await import("../values/notebook.ts");
  const cells = await notebookCells(notebook, path);
  return cells.filter((cell) => ranDuring(run, cell)).map(({ output }) => output).join("\n");
}

/**
 * What a run printed. Where no single value is cited, the cited file too, or else the run's small outputs.
 * `hasStdout` is false if stdout was not kept, or stayed in another clone.
 */
export async function printoutOf(
  { files }: Records,
  run: RunRecord,
  citation: Citation,
): Promise<{ printout: Printout; hasStdout: boolean }> {
  const outputs = Object.entries(hasSelector(citation) ? {} : { ...run.outputs, ...run.allowedOutputs })
    .filter(([path, { bytes }]) =>
      citation.path ? path === citation.path && bytes <= COPY_BYTES_MAX : bytes <= SEARCHED_FILE_BYTES_MAX
    );
  const stdout = run.stdout && await files.bytes(undefined, run.stdout.hash);
  const stderr = run.stderr && await files.bytes(undefined, run.stderr.hash);
  const texts = [textOf(stdout), textOf(stderr)];
  for (const [path, { hash }] of outputs.slice(0, TEXTS_SEARCHED_MAX)) {
    const text = textOf(await ifReadable(() => files.bytes(path, hash)));
    texts.push(text && isNotebook(path) ? await ifReadable(() => ownCellOutputs(run, text, path)) : text);
  }
  return { printout: new Printout(texts.join("\n")), hasStdout: stdout !== undefined };
}
