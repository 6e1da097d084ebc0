// A remote repository, reached through a bare clone. With no index, work tree or local branch there is nothing that a
// crash or a conflict could leave half done.

import { asCockpitError, CockpitError } from "../base/errors.ts";
import { REMOTE_WAIT_MS } from "../base/limits.ts";
import { byteLength, clip, oneLine } from "../base/text.ts";
import { renameOver } from "../platform/file_system.ts";
import { shellQuote } from "../platform/shell.ts";
import { loginName } from "../platform/user.ts";
import { confined, removeIfPresent, statIfPresent } from "../store/files.ts";
import { configValues } from "./config.ts";
import { git, type GitResult, gitValue, tryGit } from "./git.ts";
import { parseTree, readBlobs, type TreeEntry } from "./objects.ts";
import { withoutSecrets } from "./remote_url.ts";
import { readGitFile } from "./repository.ts";

export interface RemoteOptions {
  /** A URL, or the name of one of the code's remotes. */
  remote: string;
  /** The folder that holds the clone. */
  store: string;
  sshKey?: string;
  /** Who commits, in place of the user that git's settings name. */
  author?: { name?: string; email?: string };
  /** How long each answer of the remote may take. */
  waitMs?: number;
}

/** What git said when it failed, fit to be shown; undefined if it succeeded. */
export type Failure = string | undefined;

type Settings = Record<string, string[]>;

const SETTINGS = "^(user\\.(name|email)|core\\.sshcommand|remote\\..*\\.url)$";
/** What a CI job or a sandbox sets in the code's clone so that it can reach its host. */
const ACCESS_SETTINGS = "^(url|http|credential)\\.";
const OUTGOING = "refs/cockpit/outgoing";
const KEPT = "refs/cockpit/kept";
/** The exit code of `ls-remote --exit-code` when the remote answered, and lacks the ref. */
const NO_SUCH_REF = 2;
const ADVICE = /^(hint:|To |Please make sure|and the repository exists)/;

export class RemoteRepository {
  /** The commit of each branch, as of the last fetch or push. */
  readonly heads = new Map<string, string>();
  private readonly gitDir: string;
  private readonly url: string;

  private constructor(
    private readonly cwd: string,
    private readonly options: RemoteOptions,
    private readonly settings: Settings,
    private readonly accessSettings: Settings,
  ) {
    this.gitDir = `${options.store}/.git`;
    this.url = settings[`remote.${options.remote}.url`]?.[0] ?? options.remote;
  }

  /** `cwd` is in the code's clone, and is where a relative path in the URL starts. */
  static async open(cwd: string, options: RemoteOptions): Promise<RemoteRepository> {
    const settings = await configValues(cwd, "all", SETTINGS);
    // They may hold a token, which is meant for the code's own remotes alone.
    const access = settings[`remote.${options.remote}.url`] ? await configValues(cwd, "local", ACCESS_SETTINGS) : {};
    return new RemoteRepository(cwd, options, settings, access);
  }

  /** Asks the remote for its branches, changing nothing. Gives its URL as it may be shown. */
  async probe(): Promise<string> {
    await this.requireAnswer(this.contact(["ls-remote", "--heads", "--", this.url]));
    return withoutSecrets(this.url);
  }

  /** Fetches every branch, or only the named one. */
  fetch(branch?: string): Promise<void> {
    // The first fetch builds the clone there, so that it appears whole or not at all.
    const scratch = `${confined(`${this.options.store}/.local`, "write")}/cloning`;
    return this.requireAnswer(branch ? this.fetchBranch(scratch, branch) : this.fetchAll(scratch));
  }

  private async requireAnswer(attempt: Promise<Failure>): Promise<void> {
    // Git throws when the remote does not answer in time.
    const failure = await attempt.catch((thrown) => withoutSecrets(asCockpitError(thrown).message));
    if (failure === undefined) return;
    const hint = "Check the network, the URL and your git credentials. The repository must exist: cockpit creates none";
    throw new CockpitError("unavailable", `Cannot reach ${withoutSecrets(this.url)}: ${failure}`, hint);
  }

  private async fetchAll(scratch: string): Promise<Failure> {
    const fetch = ["fetch", "-q", "--prune", "--no-tags", "--", this.url, "+refs/heads/*:refs/heads/*"];
    const failure = statIfPresent(this.gitDir) ? await this.contact(fetch, this.gitDir) : await this.clone(scratch);
    if (failure !== undefined) return failure;
    const heads = await this.local(["for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads"]);
    this.heads.clear();
    for (const line of heads.split("\n").filter(Boolean)) this.heads.set(...line.split(" ") as [string, string]);
  }

  /** If the remote lacks the branch, it is missing from `heads`, and its commits are kept. */
  private async fetchBranch(scratch: string, branch: string, isRetry = false): Promise<Failure> {
    if (!statIfPresent(this.gitDir)) {
      await git(this.cwd, ["init", "-q", "--bare", "--template=", scratch]);
      renameOver(scratch, this.gitDir);
    }
    const ref = `refs/heads/${branch}`;
    // Straight into FETCH_HEAD: a ref that a killed git left locked would stop every later fetch.
    const failure = await this.contact(["fetch", "-q", "--no-tags", "--", this.url, ref], this.gitDir);
    this.heads.delete(branch);
    if (failure === undefined) {
      this.heads.set(branch, readGitFile(`${this.gitDir}/FETCH_HEAD`)!.split("\t")[0]!);
      return undefined;
    }
    // A fetch fails alike for a missing branch and a missing host.
    const { code } = await this.ask(["ls-remote", "--exit-code", "--", this.url, ref], this.gitDir);
    // Another clone may have pushed the branch between the two calls.
    if (code === 0 && !isRetry) return await this.fetchBranch(scratch, branch, true);
    return code === NO_SUCH_REF ? undefined : failure;
  }

  /** Keeps a commit from being cleaned away, and tells the next fetch that it need not be sent again. */
  async keep(commit: string): Promise<void> {
    removeIfPresent(`${this.gitDir}/${KEPT}.lock`);
    await this.local(["update-ref", KEPT, commit]);
  }

  /** The last commit that both have, if there is one. */
  mergeBase(one: string, other: string): Promise<string | undefined> {
    return gitValue(this.cwd, ["merge-base", one, other], { env: { GIT_DIR: this.gitDir } });
  }

  /** The paths that differ between two commits, at any depth. Without `from`, all that `to` has. */
  async changedPaths(from: string | undefined, to: string): Promise<string[]> {
    const args = from ? ["diff-tree", "-r", "-z", "--name-only", from, to] : ["ls-tree", "-r", "-z", "--name-only", to];
    return (await this.local(args)).split("\0").filter(Boolean);
  }

  /** Each file as a commit has it; undefined where it has none. */
  readFiles(commit: string, paths: readonly string[]): Promise<(Uint8Array | undefined)[]> {
    return readBlobs(this.cwd, paths.map((path) => `${commit}:${path}`), { env: { GIT_DIR: this.gitDir } });
  }

  /** A clone, unlike a fetch, learns the default branch of an empty repository. */
  private async clone(scratch: string): Promise<Failure> {
    removeIfPresent(scratch);
    const failure = await this.contact(["clone", "-q", "--bare", "--no-local", "--", this.url, scratch]);
    if (failure === undefined) renameOver(scratch, this.gitDir);
    return failure;
  }

  /** It need not exist yet. */
  async defaultBranch(): Promise<string> {
    return (await this.local(["symbolic-ref", "HEAD"])).trim().slice("refs/heads/".length);
  }

  /** The files at the root of a commit. Links and folders are never followed. */
  async list(commit: string): Promise<TreeEntry[]> {
    return parseTree(await this.local(["ls-tree", "-z", commit])).filter(({ isLink }) => !isLink);
  }

  /** The content of blobs that `list` gave. */
  async read(ids: string[]): Promise<Map<string, Uint8Array>> {
    const contents = await readBlobs(this.cwd, ids, { env: { GIT_DIR: this.gitDir } });
    return new Map(ids.map((id, index) => {
      if (contents[index]) return [id, contents[index]];
      const hint = `Move ${this.gitDir} away; the next sync fetches it again`;
      throw new CockpitError("damaged", `Cannot read ${id} from the clone of the remote`, hint);
    }));
  }

  /** For each of a branch's last commits, newest first, the one-word values of its trailers with these keys. */
  async trailers(branch: string, keys: string[], count: number): Promise<string[][]> {
    const format = `--format=%(trailers:${keys.map((key) => `key=${key}`).join()},valueonly,separator=%x20)`;
    const lines = await this.local(["log", `-${count}`, format, this.heads.get(branch)!]);
    return lines.split("\n").map((line) => line.split(" "));
  }

  /** Commits the files that differ from `parent`, and gives the id. Null removes one. Only one process may at a time. */
  async commit(
    parent: string | undefined,
    files: ReadonlyMap<string, string | null>,
    message: string,
  ): Promise<string> {
    const data = (text: string): string => `data ${byteLength(text)}\n${text}\n`;
    const quoted = (path: string): string => JSON.stringify(path);
    const { options: { author }, settings } = this;
    const [name, email] = [
      author?.name ?? settings["user.name"]?.at(-1) ?? loginName(),
      author?.email ?? settings["user.email"]?.at(-1) ?? `${loginName()}@localhost`,
    ].map((part) => oneLine(part).replace(/[<>]/g, ""));
    const stdin = [
      `reset ${OUTGOING}\ncommit ${OUTGOING}\nmark :1\ncommitter ${name} <${email}> now\n${data(message)}`,
      parent ? `from ${parent}\n` : "",
      ...Array.from(
        files,
        ([path, text]) => text === null ? `D ${quoted(path)}\n` : `M 100644 inline ${quoted(path)}\n${data(text)}`,
      ),
      "get-mark :1\n",
    ].join("");
    removeIfPresent(`${this.gitDir}/${OUTGOING}.lock`);
    return (await this.local(["fast-import", "--quiet", "--force", "--date-format=now"], stdin)).trim();
  }

  /** Makes a commit the new tip of `branch`, which the remote allows only if it follows from the present one. */
  async push(branch: string, commit: string): Promise<Failure> {
    const failure = await this.contact(["push", "--", this.url, `${commit}:refs/heads/${branch}`], this.gitDir);
    if (failure === undefined) this.heads.set(branch, commit);
    return failure;
  }

  private local(args: string[], stdin?: string): Promise<string> {
    return git(this.cwd, args, { stdin, env: { GIT_DIR: this.gitDir } });
  }

  private async contact(args: string[], gitDir?: string): Promise<Failure> {
    const { code, stderr } = await this.ask(args, gitDir);
    const reason = oneLine(stderr.split("\n").filter((line) => !ADVICE.test(line)).join("\n"));
    return code === 0 ? undefined : clip(withoutSecrets(reason), 400);
  }

  private ask(args: string[], gitDir?: string): Promise<GitResult> {
    const { sshKey, waitMs = REMOTE_WAIT_MS } = this.options;
    const own = Deno.env.get("GIT_SSH_COMMAND") ?? this.settings["core.sshcommand"]?.at(-1);
    // Ssh asks at the terminal even with no input. Forcing it to ask a program that always fails stops that too.
    const env: Record<string, string> = { GIT_ASKPASS: "", SSH_ASKPASS: "false", SSH_ASKPASS_REQUIRE: "force" };
    if (own !== undefined || !Deno.env.has("GIT_SSH")) {
      const withKey = sshKey ? ` -o IdentitiesOnly=yes -i ${shellQuote(sshKey)}` : "";
      env.GIT_SSH_COMMAND = (own ?? "ssh -o BatchMode=yes") + withKey;
    }
    if (gitDir) env.GIT_DIR = gitDir;
    return tryGit(this.cwd, args, { env: { ...env, ...asVariables(this.accessSettings) }, timeoutMs: waitMs });
  }
}

/** Settings as git takes them from its environment. Arguments would show a token in the list of processes. */
function asVariables(config: Settings): Record<string, string> {
  const variables: Record<string, string> = {};
  let count = Number(Deno.env.get("GIT_CONFIG_COUNT")) || 0;
  for (const [key, values] of Object.entries(config)) {
    for (const value of values) {
      variables[`GIT_CONFIG_KEY_${count}`] = key;
      variables[`GIT_CONFIG_VALUE_${count}`] = value;
      count++;
      variables.GIT_CONFIG_COUNT = String(count);
    }
  }
  return variables;
}
