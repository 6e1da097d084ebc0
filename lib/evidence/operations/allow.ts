import { dirname, resolve } from "pathe";
import { CockpitError } from "../../base/errors.ts";
import { isWithin } from "../../base/paths.ts";
import { defineOperation } from "../../core/operation.ts";
import { changeLocalConfig } from "../../git/config.ts";
import { ifPresent, realPath } from "../../store/files.ts";
import { allowedPaths, topOf } from "../inputs/present.ts";
import { readWatched, stopWatching } from "../outside/watched.ts";
import * as field from "../../core/fields.ts";

/** For the command line only: neither an agent's tool nor a web page can widen the sandbox. */
export const allow = defineOperation({
  name: "allow",
  summary: "Name data outside the repository that runs may read unseen; with no path, list what is watched",
  effect: "setup",
  input: { path: field.optional(field.line("A file or folder")), remove: field.flag("Stop watching it") },
  cli: { positional: ["path"], example: "cockpit allow /data/imagenet" },
  grants: ({ path }) => ({ read: path ? [path] : [] }),
  async run({ path, remove }, { workspace, cwd }) {
    const allowed = await allowedPaths(workspace);
    if (!path) return { allowed, watched: readWatched(workspace).data };
    if (!workspace.git) {
      throw new CockpitError("refused", "Grants are kept in git's local config", "Run `git init` first");
    }
    const named = resolve(cwd, path);
    if (dirname(named) === named) {
      throw new CockpitError("refused", "The whole disk cannot be granted", "Name the data's folder");
    }
    // Programs may open it by either spelling.
    const spellings = [...new Set([named, realPath(named)])].filter((it) =>
      !isWithin(resolve(workspace.root, topOf(workspace)), it)
    );
    if (!remove && !ifPresent(() => Deno.statSync(named))) {
      throw new CockpitError("not_found", `There is nothing at "${named}"`, "Check the path");
    }
    if (spellings.length === 0) {
      throw new CockpitError("refused", `"${path}" is inside the repository`, "It needs no grant");
    }
    for (const spelling of spellings) {
      const isAllowed = allowed.includes(spelling);
      if (remove) {
        if (isAllowed) await changeLocalConfig(workspace.root, "remove", "cockpit.allow", spelling);
        await stopWatching(workspace, spelling);
      } else if (!isAllowed) await changeLocalConfig(workspace.root, "add", "cockpit.allow", spelling);
    }
    return { allowed: await allowedPaths(workspace), watched: readWatched(workspace).data };
  },
  render: ({ allowed, watched }) =>
    [
      ...allowed.length > 0 ? ["Granted for reading:", ...allowed] : [],
      ...watched.length > 0 ? ["Watched, since a run read it:", ...watched] : [],
    ].join("\n") || "Nothing outside is granted or watched.",
});
