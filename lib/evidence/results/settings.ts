// All the settings of a row, from the weakest source to the strongest: earlier steps, configs, variables, arguments.

import { INHERITED_STEPS_MAX } from "../../base/limits.ts";
import type { Evidence } from "../evidence.ts";
import { exactCommandOf, settingsOf } from "../execute/invocation.ts";
import { isSecretName } from "../execute/secrets/names.ts";
import { MASK } from "../execute/secrets/text.ts";
import { Ignored } from "../inputs/ignored.ts";
import type { RunRecord } from "../runs/run_record.ts";
import { type Argument, argumentsOf } from "./arguments.ts";
import { Configs, configsRead } from "./configs.ts";
import type { Job } from "./jobs.ts";
import { type Scalar, settingOf, type Settings } from "./scalars.ts";
import { scriptOf } from "./script.ts";

/** Shown for the value of a variable, or of a multirun's setting, in another worktree than the one that ran it. */
export const UNKNOWN = "…";

/** These say how Hydra launches the jobs, and nothing of any one. */
const STEERS_HYDRA = /^(m|multirun|hydra[./].*)$/;

function variableOf(name: string, value: string | undefined): [string, Scalar] {
  if (value === undefined) return [name, UNKNOWN];
  return [name, isSecretName(name) ? MASK : settingOf(name, value)];
}

/** A flag that is given twice, as in `--tag a --tag b`, has both values. */
function flagsOf(found: Argument[]): [string, Scalar][] {
  const byName = Map.groupBy(found.filter(({ kind }) => kind !== "variable"), ({ name }) => name);
  return Array.from(byName, ([name, all]) => [name, settingOf(name, all.map(({ value }) => value).join(" "))]);
}

/** Flags are read from the command as it was published, so that what was masked there stays masked. */
function givenSettings(root: string, run: RunRecord): Settings {
  const published = argumentsOf(run);
  const exact = run.masked ? argumentsOf(run, exactCommandOf(root, run)) : published;
  const values = settingsOf(root, run);
  return Object.fromEntries([
    ...(run.options?.env ?? []).map((name) => variableOf(name, values[name])),
    ...exact.filter(({ kind }) => kind === "variable")
      .map(({ name, value }) => variableOf(name, value === MASK ? undefined : value)),
    ...flagsOf(published),
  ]);
}

/** A multirun's command lists the values of all its jobs, as in `depth=3,8`, and does not say which is whose. */
function sweptSettings(run: RunRecord): Settings {
  const swept = argumentsOf(run).filter(({ value }) => /,|^\w+\(/.test(value));
  return Object.fromEntries(swept.map(({ name }) => [name, UNKNOWN]));
}

export class SettingsReader {
  readonly #configs: Configs;
  readonly #steps: Map<RunRecord, RunRecord[]>;
  /** A config that every run read in the same version sets none apart, and is not opened. */
  readonly #shared: Set<string>;

  constructor(private readonly evidence: Evidence, runs: readonly RunRecord[]) {
    this.#steps = new Map(runs.map((run) => [run, this.#earlierSteps(run)]));
    this.#configs = new Configs(evidence, [...runs, ...[...this.#steps.values()].flat()]);
    const read = runs.map((run) => new Set(configsRead(evidence.history, run).map(String)));
    this.#shared = read.reduce((common, own) => common.intersection(own), read[0] ?? new Set());
  }

  async of(run: RunRecord, job: Job): Promise<Settings> {
    const { root } = this.evidence.session.workspace;
    let inherited: Settings = {};
    for (const step of this.#steps.get(run)!) {
      inherited = { ...inherited, ...await this.#fromConfigs(step), ...givenSettings(root, step) };
    }
    const given = givenSettings(root, run);
    const isPublic = !job.composed || await this.#mayShowComposed(run);
    const fromConfigs = job.composed && isPublic ? job.composed : await this.#fromConfigs(run);
    // A sweeper may take its overrides from a config, and not from the command.
    const own = Object.entries(job.own).map(([name, value]) => {
      return [name, isPublic || Object.hasOwn(given, name) || name === "file" ? value : MASK];
    });
    const swept = job.lacksSettings && "job" in job.own ? sweptSettings(run) : {};
    const settings: Settings = { ...inherited, ...fromConfigs, ...given, ...swept, ...Object.fromEntries(own) };
    if (!job.composed && !job.lacksSettings) return settings;
    return Object.fromEntries(Object.entries(settings).filter(([name]) => !STEERS_HYDRA.test(name)));
  }

  #fromConfigs(run: RunRecord): Promise<Settings> {
    const files = configsRead(this.evidence.history, run).filter((file) => !this.#shared.has(String(file)));
    return this.#configs.settingsIn(run, files);
  }

  /** Hydra mixes the command's arguments and every config that it read into one. */
  async #mayShowComposed(run: RunRecord): Promise<boolean> {
    if (run.masked || run.outside || run.trees?.some(({ ignoredHash }) => ignoredHash)) return false;
    const ignored = new Ignored(run.ignored);
    if (Object.keys(run.code ?? {}).some((path) => ignored.entryFor(path))) return false;
    for (const [path, hash] of configsRead(this.evidence.history, run)) {
      if (await this.#configs.isPrivate(run, path, hash)) return false;
    }
    return true;
  }

  /** The runs of other scripts whose outputs led to this one, as training leads to an evaluation. Oldest first. */
  #earlierSteps(run: RunRecord): RunRecord[] {
    const steps = new Set([run]);
    for (const step of steps) {
      for (const link of step.upstream ?? []) {
        const earlier = link.assumed ? undefined : this.evidence.history.get(link.run);
        if (earlier && scriptOf(earlier) !== scriptOf(step)) steps.add(earlier);
      }
      if (steps.size > INHERITED_STEPS_MAX) return [];
    }
    return [...steps].slice(1).reverse();
  }
}
