// Every look outside the repository goes through here. Which paths a run uses is known only after it has ended, when
// this process has long given up the right to see them; it then asks the outside reader, which has kept that right.

import { CockpitError } from "../../base/errors.ts";
import { askOutsideReader } from "../../core/outside_reader.ts";
import { HashCache } from "../../store/hash_cache.ts";
import { findBuildProducts } from "../packages/build_folders.ts";
import { findLinkedLibraries } from "../packages/conda.ts";
import { findEnvironment } from "../packages/find_environment.ts";
import { hashInstallation } from "../packages/installation.ts";
import { areAsInstalled, findModules, installedNames, installedVersions } from "../packages/installed.ts";
import { findOnPath } from "../packages/on_path.ts";
import { findOwners, findProgramOwner } from "../packages/owners.ts";
import { findPlugins } from "../packages/plugins.ts";
import { findProgram, readProgramVersion } from "../packages/programs.ts";
import {
  findDestinations,
  findExisting,
  findUnchanged,
  hashData,
  hashFiles,
  listData,
  measureData,
  statFiles,
} from "./measure.ts";

/** Each gives hashes, names or versions, and never the content of a file. */
const LOOKS = {
  hashData,
  hashFiles,
  statFiles,
  measureData,
  listData,
  findExisting,
  findDestinations,
  findUnchanged,
  findBuildProducts,
  findProgram,
  findOnPath,
  readProgramVersion,
  installedVersions,
  installedNames,
  areAsInstalled,
  findModules,
  hashInstallation,
  findOwners,
  findProgramOwner,
  findPlugins,
  findLinkedLibraries,
  findEnvironment,
};

export type LookName = keyof typeof LOOKS;
export type Question<Name extends LookName> = Parameters<typeof LOOKS[Name]>[0];
export type Answer<Name extends LookName> = Awaited<ReturnType<typeof LOOKS[Name]>>;
type Request = { root: string; name: LookName; question: unknown };
type Reply = { answer?: unknown; failure?: string };

const caches = new Map<string, HashCache>();

async function lookDirectly({ root, name, question }: Request): Promise<unknown> {
  const cache = caches.getOrInsertComputed(root, () => new HashCache(root, { name: "outside-hashes", follows: true }));
  return await LOOKS[name](question as never, cache);
}

export async function look<Name extends LookName>(
  root: string,
  name: Name,
  question: Question<Name>,
): Promise<Answer<Name>> {
  const request: Request = { root, name, question };
  try {
    return await lookDirectly(request) as Answer<Name>;
  } catch (error) {
    if (!(error instanceof Deno.errors.NotCapable)) throw error;
  }
  const { answer, failure }: Reply = JSON.parse(await askOutsideReader(JSON.stringify(request)));
  if (failure === undefined) return answer as Answer<Name>;
  throw new CockpitError("unavailable", failure, "Check that the path can be read, then retry");
}

/** The outside reader's side of `look`. */
export async function answerLook(request: string): Promise<string> {
  try {
    return JSON.stringify({ answer: await lookDirectly(JSON.parse(request)) } satisfies Reply);
  } catch (error) {
    return JSON.stringify({ failure: (error as Error).message } satisfies Reply);
  }
}
