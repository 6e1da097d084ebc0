// Git's settings. A clone never carries its local ones, so those may grant access.

import { git, gitValue, tryGit } from "./git.ts";
import { readGitFile, type Repository } from "./repository.ts";

/** "local" is this clone's own file; "all" adds the user's and the system's. */
type Scope = "local" | "all";

function configCommand(scope: Scope, ...args: string[]): string[] {
  return ["config", ...scope === "local" ? ["--local"] : [], ...args];
}

/** The text of this clone's own settings, read without starting git. */
export function localConfigText(repository: Repository | undefined): string {
  return (repository && readGitFile(`${repository.commonDir}/config`)) ?? "";
}

export function configValue(cwd: string, scope: Scope, key: string): Promise<string | undefined> {
  return gitValue(cwd, configCommand(scope, "--get", key));
}

export async function isConfigOn(cwd: string, scope: Scope, key: string): Promise<boolean> {
  return await gitValue(cwd, configCommand(scope, "--type=bool", "--get", key)) === "true";
}

/** All values of the keys that match a regular expression, by lower-case key. Of several values, the last one counts. */
export async function configValues(cwd: string, scope: Scope, keys: string): Promise<Record<string, string[]>> {
  const values: Record<string, string[]> = {};
  const { text } = await tryGit(cwd, configCommand(scope, "-z", "--get-regexp", keys));
  for (const entry of text.split("\0").filter(Boolean)) {
    const [key, ...lines] = entry.split("\n");
    (values[key!] ??= []).push(lines.join("\n"));
  }
  return values;
}

/** This clone's own `cockpit.*` settings, by the rest of their key in lower case. Without any, git is not started. */
export async function localSettings(repository: Repository | undefined): Promise<Record<string, string[]>> {
  if (!repository || !/\[\s*cockpit/i.test(localConfigText(repository))) return {};
  const settings = Object.entries(await configValues(repository.top, "local", "^cockpit\\."));
  return Object.fromEntries(settings.map(([key, values]) => [key.slice("cockpit.".length), values]));
}

const CHANGES = {
  set: ["--replace-all"],
  add: ["--add"],
  remove: ["--fixed-value", "--unset-all"],
};

/** Makes `value` a key's only value, adds it to the others, or takes it from them. */
export async function changeLocalConfig(
  cwd: string,
  change: keyof typeof CHANGES,
  key: string,
  value: string,
): Promise<void> {
  await git(cwd, configCommand("local", ...CHANGES[change], key, value));
}

export async function removeLocalConfigSection(cwd: string, section: string): Promise<void> {
  await git(cwd, configCommand("local", "--remove-section", section));
}
