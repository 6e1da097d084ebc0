import { dirname } from "pathe";
import { isWithin } from "../base/paths.ts";
import { IS_LINUX } from "./os.ts";
import { trustedPath } from "./search_path.ts";

/**
 * The sizes and times of all that lies at or below a name that is not UTF-8. The runtime shows such a name with U+FFFD
 * in place of the bad bytes and cannot stat it, so GNU `find` does. Undefined where that fails.
 */
export function stampOfUndecodable(path: string): string | undefined {
  if (!IS_LINUX) return undefined;
  const folder = dirname(path.slice(0, path.indexOf("\ufffd") + 1));
  const name = path.slice(folder.length + 1).split("/")[0]!;
  // The pattern may fit other names too, so the lines are filtered below.
  const pattern = `./${name.replace(/[*?[\\]/g, "\\$&").replaceAll("\ufffd", "*")}*`;
  const isOther = ["-mindepth", "1", "!", "-path", pattern, "-prune"];
  const args = [".", ...isOther, "-o", "!", "-type", "d", "-printf", "%s:%T@:%C@:%i %P\\0"];
  try {
    const env = { PATH: trustedPath(), LC_ALL: "C" };
    const { success, stdout } = new Deno.Command("find", { args, cwd: folder, env, stdin: "null" }).outputSync();
    if (!success) return undefined;
    const lines = new TextDecoder().decode(stdout).split("\0");
    return lines.filter((line) => isWithin(path, `${folder}/${line.slice(line.indexOf(" ") + 1)}`)).sort().join("\n");
  } catch {
    return undefined;
  }
}
