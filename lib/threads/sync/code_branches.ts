// Whether a branch of the code has been merged, which decides when its paired threads follow it.

import { COMMITS_COMPARED_MAX } from "../../base/limits.ts";
import { tryGit } from "../../git/git.ts";

/**
 * The last commit of a code branch, here or on origin. Null while it has no commit of its own: it then lies within the
 * branch that it left, without having been merged. Undefined when there is no such branch.
 */
export async function tipOf(root: string, branch: string): Promise<string | null | undefined> {
  const { text } = await tryGit(root, ["log", "-g", "-2", "--format=%gs", `refs/heads/${branch}`, "--"]);
  if (/^branch: Created from .*\n$/.test(text) && !text.endsWith(`origin/${branch}\n`)) return null;
  for (const ref of [`refs/heads/${branch}`, `refs/remotes/origin/${branch}`]) {
    const tip = (await tryGit(root, ["rev-parse", "-q", "--verify", ref])).text.trim();
    if (tip) return tip;
  }
  return undefined;
}

/** Whether HEAD holds the work of `tip`: as an ancestor, or as the same changes after a squash or a rebase. */
export async function isMerged(root: string, tip: string): Promise<boolean> {
  const answer = async (...args: string[]) => (await tryGit(root, args)).text.trim();
  const base = await answer("merge-base", tip, "HEAD");
  if (base === "" || base.startsWith(tip)) return base !== "";
  const patchIds = async (...args: string[]) => {
    const { stdout } = await tryGit(root, [
      ...args,
      "--no-ext-diff",
      "--no-textconv",
      "-U0",
      "--",
      ":(top,exclude).context",
    ]);
    return (await tryGit(root, ["patch-id", "--stable"], { stdin: stdout })).text.match(/^\w+/gm) ?? [] as string[];
  };
  const landed = new Set(await patchIds("log", "-p", `-${COMMITS_COMPARED_MAX}`, `${base}..HEAD`));
  const squashed = await patchIds("diff", base, tip);
  const rebased = await patchIds("log", "-p", `${base}..${tip}`);
  return [squashed, rebased].some((ids) => ids.length > 0 && ids.every((id) => landed.has(id)));
}
