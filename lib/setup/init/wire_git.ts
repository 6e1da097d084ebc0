import { dirname, join, relative } from "pathe";
import { isBelow } from "../../base/paths.ts";
import { changeLocalConfig, configValue, removeLocalConfigSection } from "../../git/config.ts";
import { hooksFolder, type Repository } from "../../git/repository.ts";
import { HAS_FILE_MODES } from "../../platform/file_system.ts";
import { ifPresent, readIfPresent, statThroughLinks } from "../../store/files.ts";
import { KEEP_LEDGER_RULE } from "../../store/ledger/file_name.ts";
import { LEFTHOOK_FILES, lefthookCommand } from "./lefthook.ts";
import { DRIVER_SECTION, driverCommand, mergeAttributes } from "./merge_driver.ts";
import { preCommitHook, preCommitLine, preCommitPaths } from "./pre_commit.ts";
import type { Rewiring } from "./rewire.ts";
import { appendParagraph, type Wiring } from "./wiring.ts";

/** The first write makes this file too. It stays when the wiring is removed, as the ledger does. */
const ledgerIgnoreFile: Wiring = {
  path: ".context/.gitignore",
  purpose: "keeps the ledger in git",
  add: (text) => text.includes(KEEP_LEDGER_RULE) ? text : appendParagraph(text, [KEEP_LEDGER_RULE]),
  remove: (text) => text,
};

/** The pre-commit hook and the merge driver. */
export async function wireGit(rewiring: Rewiring, repository: Repository, program: string): Promise<void> {
  await rewiring.apply([mergeAttributes, ledgerIgnoreFile]);
  await rewiring.attempt(join(repository.commonDir, "hooks"), () => wireHook(rewiring, repository, program));
  await rewiring.attempt(join(repository.commonDir, "config"), () => wireDriver(rewiring, repository, program));
}

/** `isLeftToUser` is set if the hook is not this repository's own, so that only the user can add the line to it. */
export async function wireHook(
  rewiring: Rewiring,
  repository: Repository,
  program: string,
): Promise<{ isLeftToUser: boolean }> {
  const { top } = repository;
  const folder = await hooksFolder(repository);
  const line = preCommitLine(program, relative(top, rewiring.workspace.root));
  const hook = join(folder, "pre-commit");
  const settings = LEFTHOOK_FILES.map((name) => join(top, name)).find(statThroughLinks);
  if (settings) await rewiring.apply([lefthookCommand(settings, line)]);
  const reason = whyNotOwnHook(repository, hook);
  if (reason === undefined) await editHook(rewiring, folder, line, settings !== undefined);
  else if (!rewiring.remove) rewiring.skip(hook, reason, `Add this line to it yourself: ${line}`);
  return { isLeftToUser: reason !== undefined };
}

function whyNotOwnHook({ top, commonDir }: Repository, hook: string): string | undefined {
  if (![top, commonDir].some((own) => isBelow(own, dirname(hook)))) return "The hooks folder is outside the repository";
  // One script may serve many hooks, or many repositories.
  return ifPresent(() => Deno.lstatSync(hook))?.isSymlink ? "It is a link" : undefined;
}

async function editHook(rewiring: Rewiring, folder: string, line: string, usesLefthook: boolean): Promise<void> {
  const hook = join(folder, "pre-commit");
  const script = new TextDecoder().decode(readIfPresent(hook));
  // Until `lefthook install` has run in this clone, nothing reads its settings, and the hook is ours to write.
  if (usesLefthook && !rewiring.remove && script.includes("lefthook")) return;
  const paths = preCommitPaths(folder, script);
  if (rewiring.remove) return rewiring.apply(paths.map((path) => preCommitHook(path, line)));
  const mode = HAS_FILE_MODES && ifPresent(() => Deno.statSync(hook))?.mode;
  const lacksExecuteBit = mode && !(mode & 0o100);
  if (paths[0] === hook && lacksExecuteBit) {
    return rewiring.skip(
      hook,
      "Git ignores it, as it is not executable",
      "Run chmod +x on it or remove it, then retry",
    );
  }
  await rewiring.apply([preCommitHook(paths[0]!, line)]);
}

async function wireDriver(rewiring: Rewiring, { top, commonDir }: Repository, program: string): Promise<void> {
  const key = `${DRIVER_SECTION}.driver`;
  const wanted = rewiring.remove ? undefined : driverCommand(program);
  if (await configValue(top, "local", key) === wanted) return;
  if (!rewiring.dryRun) {
    if (wanted) await changeLocalConfig(top, "set", key, wanted);
    else await removeLocalConfigSection(top, DRIVER_SECTION);
  }
  rewiring.note(join(commonDir, "config"), "update", "merge driver");
}
