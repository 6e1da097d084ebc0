import { isData } from "../../code/parts/parts.ts";
import { statIfPresent } from "../../store/files.ts";

/** For a `--dep` such as `params.yaml#train`, the file and the key. A file's own name may hold a `#` too. */
export function splitKey(pattern: string, root: string): { path: string; key: string } | undefined {
  const at = pattern.lastIndexOf("#");
  const path = pattern.slice(0, at);
  const key = pattern.slice(at + 1);
  return at > 0 && isData(path) && !statIfPresent(`${root}/${pattern}`) ? { path, key } : undefined;
}
