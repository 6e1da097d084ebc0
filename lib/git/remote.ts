// A remote repository, reached through a bare clone. With no index, work tree or local branch there is nothing that a
// crash or a conflict could leave half done.

import { CockpitError } from "../base/errors.ts";
import { REMOTE_WAIT_MS } from "../base/limits.ts";
import { byteLength, oneLine } from "../base/text.ts";
import { shellQuote } from "../platform/shell.ts";
import { ifPresent, removeIfPresent } from "../store/files.ts";
import { git, type GitResult, gitValue, tryGit } from "./git.ts";
import { parseTree, readBlobs, type TreeEntry } from "./objects.ts";
import { readGitFile } from "./repository.ts";

export interface RemoteAccess {
  /** Where a relative path in the URL starts. */
  cwd: string;
  url: string;
  /** The user's `core.sshCommand`. */
  sshCommand: string | undefined;
  sshKey: string | undefined;
  /** More of git's settings, by key. */
  config: Record<string, string[]>;
  /** How long each answer of the remote may take. */
  waitMs?: number;
}

export interface NewCommit {
  parent: string | undefined;
  /** The text of each file that differs from the parent; null for one that is removed. */
  files: ReadonlyMap<string, string | null>;
  message: string;
  author: { name: string; email: string };
}

/** What git said when it failed, which may quote the URL; undefined if it succeeded. */
export type Failure = string | undefined;

const OUTGOING = "refs/cockpit/outgoing";
const KEPT = "refs/cockpit/kept";
const ADVICE = /^(hint:|To |Please make sure|and the repository exists)/;

export class BareClone {
  /** The commit of each branch, as of the last fetch or push. */
  readonly heads = new Map<string, string>();

  constructor(private readonly gitDir: string, private readonly access: RemoteAccess) {}

  /** Asks the remote for its branches, changing nothing. */
  probe(): Promise<Failure> {
    return this.contact(["ls-remote", "--heads", "--", this.access.url]);
  }

  /** The first fetch builds the clone in the folder `scratch`, so that it appears whole or not at all. */
  async fetch(scratch: string): Promise<Failure> {
    const fetch = ["fetch", "-q", "--prune", "--no-tags", "--", this.access.url, "+refs/heads/*:refs/heads/*"];
    const isCloned = ifPresent(() => Deno.statSync(this.gitDir));
    const failure = isCloned ? await this.contact(fetch, this.gitDir) : await this.clone(scratch);
    if (failure !== undefined) return failure;
    const heads = await this.local(["for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads"]);
    this.heads.clear();
    for (const line of heads.split("\n").filter(Boolean)) this.heads.set(...line.split(" ") as [string, string]);
  }

  /** As `fetch`, for one branch. If the remote lacks it, it is missing from `heads`, and its commits are kept. */
  async fetchBranch(scratch: string, branch: string): Promise<Failure> {
    if (!ifPresent(() => Deno.statSync(this.gitDir))) {
      await git(this.access.cwd, ["init", "-q", "--bare", "--template=", scratch]);
      Deno.renameSync(scratch, this.gitDir);
    }
    const { url } = this.access;
    const ref = `refs/heads/${branch}`;
    // Straight into FETCH_HEAD: a ref that a killed git left locked would stop every later fetch.
    const failure = await this.contact(["fetch", "-q", "--no-tags", "--", url, ref], this.gitDir);
    this.heads.delete(branch);
    if (failure === undefined) this.heads.set(branch, readGitFile(`${this.gitDir}/FETCH_HEAD`)!.split("\t")[0]!);
    // A fetch fails alike for a missing branch and a missing host.
    const isMissing = failure && (await this.ask(["ls-remote", "--exit-code", "--", url, ref], this.gitDir)).code === 2;
    return isMissing ? undefined : failure;
  }

  /** Keeps a commit from being cleaned away, and tells the next fetch that it need not be sent again. */
  async keep(commit: string): Promise<void> {
    removeIfPresent(`${this.gitDir}/${KEPT}.lock`);
    await this.local(["update-ref", KEPT, commit]);
  }

  /** The last commit that both have, if there is one. */
  mergeBase(one: string, other: string): Promise<string | undefined> {
    return gitValue(this.access.cwd, ["merge-base", one, other], { env: { GIT_DIR: this.gitDir } });
  }

  /** The paths that differ between two commits, at any depth. Without `from`, all that `to` has. */
  async changedPaths(from: string | undefined, to: string): Promise<string[]> {
    const args = from ? ["diff-tree", "-r", "-z", "--name-only", from, to] : ["ls-tree", "-r", "-z", "--name-only", to];
    return (await this.local(args)).split("\0").filter(Boolean);
  }

  /** Each file as a commit has it; undefined where it has none. */
  readFiles(commit: string, paths: readonly string[]): Promise<(Uint8Array | undefined)[]> {
    return readBlobs(this.access.cwd, paths.map((path) => `${commit}:${path}`), { env: { GIT_DIR: this.gitDir } });
  }

  /** A clone, unlike a fetch, learns the default branch of an empty repository. */
  private async clone(scratch: string): Promise<Failure> {
    removeIfPresent(scratch);
    const failure = await this.contact(["clone", "-q", "--bare", "--no-local", "--", this.access.url, scratch]);
    if (failure === undefined) Deno.renameSync(scratch, this.gitDir);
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
    const contents = await readBlobs(this.access.cwd, ids, { env: { GIT_DIR: this.gitDir } });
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

  /** Makes a commit, and gives its id. Only one process at a time may do so. */
  async commit({ parent, files, message, author }: NewCommit): Promise<string> {
    const data = (text: string): string => `data ${byteLength(text)}\n${text}\n`;
    const quoted = (path: string): string => JSON.stringify(path);
    const [name, email] = [author.name, author.email].map((part) => oneLine(part).replace(/[<>]/g, ""));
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
    const failure = await this.contact(["push", "--", this.access.url, `${commit}:refs/heads/${branch}`], this.gitDir);
    if (failure === undefined) this.heads.set(branch, commit);
    return failure;
  }

  private local(args: string[], stdin?: string): Promise<string> {
    return git(this.access.cwd, args, { stdin, env: { GIT_DIR: this.gitDir } });
  }

  private async contact(args: string[], gitDir?: string): Promise<Failure> {
    const { code, stderr } = await this.ask(args, gitDir);
    return code === 0 ? undefined : oneLine(stderr.split("\n").filter((line) => !ADVICE.test(line)).join("\n"));
  }

  private ask(args: string[], gitDir?: string): Promise<GitResult> {
    const { cwd, sshCommand, sshKey, config, waitMs = REMOTE_WAIT_MS } = this.access;
    const own = Deno.env.get("GIT_SSH_COMMAND") ?? sshCommand;
    // Ssh asks at the terminal even with no input. Forcing it to ask a program that always fails stops that too.
    const env: Record<string, string> = { GIT_ASKPASS: "", SSH_ASKPASS: "false", SSH_ASKPASS_REQUIRE: "force" };
    if (own !== undefined || !Deno.env.has("GIT_SSH")) {
      const withKey = sshKey ? ` -o IdentitiesOnly=yes -i ${shellQuote(sshKey)}` : "";
      env.GIT_SSH_COMMAND = (own ?? "ssh -o BatchMode=yes") + withKey;
    }
    if (gitDir) env.GIT_DIR = gitDir;
    return tryGit(cwd, args, { env: { ...env, ...asVariables(config) }, timeoutMs: waitMs });
  }
}

/** Settings as git takes them from its environment. Arguments would show a token in the list of processes. */
function asVariables(config: Record<string, string[]>): Record<string, string> {
  const variables: Record<string, string> = {};
  let count = Number(Deno.env.get("GIT_CONFIG_COUNT")) || 0;
  for (const [key, values] of Object.entries(config)) {
    for (const value of values) {
      Object.assign(variables, { [`GIT_CONFIG_KEY_${count}`]: key, [`GIT_CONFIG_VALUE_${count}`]: value });
      variables.GIT_CONFIG_COUNT = String(++count);
    }
  }
  return variables;
}
