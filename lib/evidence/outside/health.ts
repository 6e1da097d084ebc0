import { shortList } from "../../base/fit.ts";
import { PATHS_NAMED_MAX } from "../../base/limits.ts";
import type { HealthCheck } from "../../core/health.ts";
import type { Session } from "../../core/session.ts";
import { isAbsolute } from "../../platform/paths.ts";
import { withoutHome } from "../../platform/user.ts";
import { allowedPaths } from "../inputs/present.ts";
import { readWatched } from "./watched.ts";

/** For `doctor`: all that this clone looks at outside the repository. */
export async function outsideHealth({ workspace }: Session): Promise<HealthCheck[]> {
  const { data, environments } = readWatched(workspace);
  const folders = new Set(Object.values(environments).flat().filter(isAbsolute));
  const parts = Object.entries({
    "data that runs read": data.toReversed(),
    "packages in": [...folders],
    "allowed": await allowedPaths(workspace),
  });
  const shown = parts.filter(([, paths]) => paths.length > 0)
    .map(([title, paths]) => `${title}: ${shortList(paths.map(withoutHome), PATHS_NAMED_MAX)}`);
  return [{ name: "outside", ok: true, detail: shown.join("; ") || "nothing outside the repository is watched" }];
}
