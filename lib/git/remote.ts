// A remote repository, reached through a bare clone. With no index, work tree or local branch there is nothing that a
// crash or a conflict could leave half done.

import { CockpitError } from "../base/errors.ts";
import { REMOTE_WAIT_MS } from "../base/limits.ts";
import { shellQuote } from "../platform/shell.ts";
import { byteLength, oneLine } from "../base/text.ts";
import { ifPresent, removeIfPresent } from "../store/files.ts";
import { git, tryGit } from "./git.ts";
import { parseTree, readBlobs, type TreeEntry } from "./objects.ts";

export interface RemoteAccess {
  /** Where a relative path in the URL starts. */
  cwd: string;
  url: string;
  /** The user's `core.sshCommand`. */
  sshCommand: string | undefined;
  sshKey: string | undefined;
}

export interface NewCommit {
  parent: string | undefined;
  /** The text of each file that differs from the parent. */
  files: Map<string, string>;
  message: string;
  author: { name: string; email: string };
}

/** What git said when it failed, which may quote the URL; undefined if it succeeded. */
export type Failure = string | undefined;

const OUTGOING = "refs/cockpit/outgoing";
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

  /** Makes a commit and pushes it as the new tip of `branch`. */
  async push(branch: string, { parent, files, message, author }: NewCommit): Promise<Failure> {
    const data = (text: string): string => `data ${byteLength(text)}\n${text}\n`;
    const [name, email] = [author.name, author.email].map((part) => oneLine(part).replace(/[<>]/g, ""));
    const stdin = [
      `reset ${OUTGOING}\ncommit ${OUTGOING}\ncommitter ${name} <${email}> now\n${data(message)}`,
      parent ? `from ${parent}\n` : "",
      ...Array.from(files, ([path, text]) => `M 100644 inline ${JSON.stringify(path)}\n${data(text)}`),
    ].join("");
    await this.local(["fast-import", "--quiet", "--force", "--date-format=now"], stdin);
    const failure = await this.contact(
      ["push", "--", this.access.url, `${OUTGOING}:refs/heads/${branch}`],
      this.gitDir,
    );
    if (failure === undefined) this.heads.set(branch, (await this.local(["rev-parse", OUTGOING])).trim());
    return failure;
  }

  private local(args: string[], stdin?: string): Promise<string> {
    return git(this.access.cwd, args, { stdin, env: { GIT_DIR: this.gitDir } });
  }

  private async contact(args: string[], gitDir?: string): Promise<Failure> {
    const { cwd, sshCommand, sshKey } = this.access;
    const own = Deno.env.get("GIT_SSH_COMMAND") ?? sshCommand;
    // Ssh asks at the terminal even with no input. Forcing it to ask a program that always fails stops that too.
    const env: Record<string, string> = { GIT_ASKPASS: "", SSH_ASKPASS: "false", SSH_ASKPASS_REQUIRE: "force" };
    if (own !== undefined || !Deno.env.has("GIT_SSH")) {
      const withKey = sshKey ? ` -o IdentitiesOnly=yes -i ${shellQuote(sshKey)}` : "";
      env.GIT_SSH_COMMAND = (own ?? "ssh -o BatchMode=yes") + withKey;
    }
    if (gitDir) env.GIT_DIR = gitDir;
    const { code, stderr } = await tryGit(cwd, args, { env, timeoutMs: REMOTE_WAIT_MS });
    return code === 0 ? undefined : oneLine(stderr.split("\n").filter((line) => !ADVICE.test(line)).join("\n"));
  }
}
