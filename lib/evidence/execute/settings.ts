// A variable that the project's code read is a setting of the run, exactly as if it had been given with `--env`.

import type { CloneKeys } from "../inputs/clone_key.ts";
import type { RunRecord } from "../runs/run_record.ts";
import type { Invocation } from "./invocation.ts";
import { isSecretName } from "./secrets/names.ts";
import { exportedToolSettings } from "./tool_variables.ts";

/** Variables that describe the machine, the session or the job's place in a queue. Replaying them would do harm. */
const DESCRIBES_SESSION = new RegExp(`^(${
  [
    "HOME|USERPROFILE|USER|USERNAME|LOGNAME|HOSTNAME|PATH|PWD|OLDPWD|SHELL|SHLVL|_",
    "TMPDIR|TEMP|TMP|XDG_\\w+|APPDATA|LOCALAPPDATA",
    "TERM|COLUMNS|LINES|DISPLAY|NO_COLOR|FORCE_COLOR|LANG|LC_\\w+|SSH_\\w+",
    "PYTHONPATH|NODE_OPTIONS|R_TESTS|MAKEFILES|VIRTUAL_ENV|CONDA_\\w+|COCKPIT_\\w+",
    "SLURM_JOB_?ID|SLURM_TMPDIR|PBS_JOBID|GITHUB_\\w+|RUNNER_\\w+",
  ].join("|")
})$`);

/** The variables that the run's code read, and those exported ones that steer its tools. */
function variablesUsed(run: RunRecord): string[] {
  return [...(run.variables ?? []).filter((name) => !DESCRIBES_SESSION.test(name)), ...exportedToolSettings(run)];
}

/** The invocation with each variable that the run read set to the value that it had at the start, or to none. */
export function withVariablesRead(invocation: Invocation, run: RunRecord): Invocation {
  const env = { ...invocation.env };
  const unset = new Set(invocation.unset);
  for (const name of variablesUsed(run)) {
    // A secret is not a setting: it is not copied to disk, and a rerun should use the present one.
    if (Object.hasOwn(env, name) || unset.has(name) || isSecretName(name)) continue;
    const value = Deno.env.get(name);
    if (value === undefined) unset.add(name);
    else env[name] = value;
  }
  return { ...invocation, env, unset: [...unset] };
}

/** The record with the names of its settings, and a hash by which this clone can tell runs that had the same ones. */
export function withSettings(run: RunRecord, { command, env = {} }: Invocation, keys: CloneKeys): RunRecord {
  const names = Object.keys(env).sort();
  const secretsHash = secretsHashOf(variablesUsed(run).filter((name) => !names.includes(name)), keys);
  const record = secretsHash ? { ...run, secretsHash } : run;
  if (names.length === 0 && !record.masked) return record.variables ? { ...record, settingsHash: "none" } : record;
  const settingsHash = settingsHashOf(command, env, keys);
  return { ...record, ...names.length > 0 && { options: { ...record.options, env: names } }, settingsHash };
}

export function settingsHashOf(command: string[], env: Record<string, string | undefined>, keys: CloneKeys): string {
  return keys.idOf(JSON.stringify([command, Object.keys(env).sort().map((name) => [name, env[name]])]));
}

/** Of the values that this process has for the secrets among these variables. Undefined if it has none. */
function secretsHashOf(names: string[], keys: CloneKeys): string | undefined {
  const secrets = names.filter((name) => isSecretName(name) && Deno.env.has(name));
  if (secrets.length === 0) return undefined;
  return settingsHashOf([], Object.fromEntries(secrets.map((name) => [name, Deno.env.get(name)])), keys);
}

/** The exported variables among these names. A name such as `APP_` stands for all that start with it. */
export function exportedAmong(names: string[], given: Record<string, string> = {}): string[] {
  return names.flatMap((name) => {
    if (!/^\w+_$/.test(name)) return Object.hasOwn(given, name) || Deno.env.has(name) ? name : [];
    return Object.keys({ ...Deno.env.toObject(), ...given }).filter((exported) => exported.startsWith(name));
  });
}

/** Unset and secret variables are not settings. If one differs in this process, this says how the run had it. */
export function otherVariable(run: RunRecord, keys: CloneKeys): string | undefined {
  const isNoSetting = (name: string): boolean => !run.options?.env?.includes(name);
  const read = variablesUsed(run).filter(isNoSetting);
  const isOnlyNamed = (name: string): boolean =>
    !DESCRIBES_SESSION.test(name) && isNoSetting(name) && !read.includes(name);
  const exported = read.find((name) => !isSecretName(name) && Deno.env.has(name)) ??
    exportedAmong(run.unsetVariables ?? []).find(isOnlyNamed);
  if (exported) return `${exported} unset`;
  if (secretsHashOf(read, keys) === run.secretsHash) return undefined;
  return `its own value of ${read.filter(isSecretName).join(" or ")}`;
}
