import type * as z from "zod/mini";
import { CockpitError } from "../base/errors.ts";
import { readText } from "../store/text_file.ts";
import { InputError, parseInput } from "./input.ts";
import type { Shape } from "./operation.ts";
import type { Workspace } from "./workspace.ts";

/** The keys of `shape` from the team's optional `.context/config.json`. Other features' keys are left alone. */
export async function readConfig<Keys extends Shape>(
  workspace: Workspace,
  shape: Keys,
): Promise<z.output<z.ZodMiniObject<Keys>>> {
  const path = `${workspace.settings}/config.json`;
  const text = readText(path)?.trim();
  try {
    // JSON5, because people leave comments and trailing commas in settings.
    const settings = text ? (await import("json5")).default.parse(text) : {};
    const own = Object.fromEntries(Object.keys(shape).map((key) => [key, settings[key]]));
    return parseInput(shape, own) as z.output<z.ZodMiniObject<Keys>>;
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof InputError || error instanceof TypeError)) throw error;
    throw new CockpitError(
      "damaged",
      `${path}: ${error.message.replace("JSON5: ", "")}`,
      "Correct or remove that setting",
    );
  }
}
