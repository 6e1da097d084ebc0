// The threads' remote, reached through a bare clone. With no index, work tree or local branch there is nothing that a
// crash or a conflict could leave half done.

import { CockpitError } from "../../base/errors.ts";
import { REMOTE_WAIT_MS } from "../../base/limits.ts";
import { shellQuote } from "../../base/shell.ts";
import { byteLength, clip, oneLine } from "../../base/text.ts";
import { loginName } from "../../core/actor.ts";
import { git, type GitResult, tryGit } from "../../git/git.ts";
import { confined, ifPresent } from "../../store/files.ts";
import { type Remote, variable } from "../storage/home.ts";
import { withoutSecrets } from "./sync_status.ts";

const OUTGOING = "refs/cockpit/outgoing";

export class RemoteRepository {
  /** The commit of each branch, as of the last fetch or push. */
  readonly heads = new Map<string, string>();

  private constructor(
    private readonly root: string,
    private readonly store: string,
    private readonly url: string,
    /** The user's git settings that apply here too. */
    private readonly settings: Map<string, string>,
  ) {}

  /** `root` is the workspace, where a relative path in the URL starts. */
  static async open(root: string, { url, store }: Remote): Promise<RemoteRepository> {
    if (url === undefined) {
      const hint = "Add a remote named origin, or set WATERCOOLER_GIT_REPO to the full URL";
      throw new CockpitError("refused", "The threads pattern needs the code's origin, and there is none", hint);
    }
    const { text } = await tryGit(root, ["config", "-z", "--get-regexp", "^(user\\.(name|email)|core\\.sshcommand)$"]);
    const settings = text.split("\0").map((setting) => setting.split("\n", 2) as [string, string]);
    return new RemoteRepository(root, store, url, new Map(settings));
  }

  async fetch(): Promise<void> {
    const fetch = ["fetch", "-q", "--prune", "--no-tags", "--", this.url, "+refs/heads/*:refs/heads/*"];
    const cloned = ifPresent(() => Deno.statSync(this.gitDir));
    this.requireAnswer(cloned ? await this.contact(fetch, this.gitDir) : await this.clone());
    const heads = await this.local(["for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads"]);
    this.heads.clear();
    for (const line of heads.split("\n").filter(Boolean)) this.heads.set(...line.split(" ") as [string, string]);
  }

  /** Asks the remote for its branches, changing nothing. Gives its URL as it may be shown. */
  async probe(): Promise<string> {
    this.requireAnswer(await this.contact(["ls-remote", "--heads", "--", this.url]));
    return withoutSecrets(this.url);
  }

  private requireAnswer(result: GitResult): void {
    if (result.code === 0) return;
    const hint = "Check the network, the URL and your git credentials. The repository must exist: cockpit creates none";
    throw new CockpitError("unavailable", `Cannot reach ${withoutSecrets(this.url)}: ${reasonOf(result)}`, hint);
  }

  /** A clone, unlike a fetch, learns the default branch of an empty repository. */
  private async clone(): Promise<GitResult> {
    const scratch = `${confined(`${this.store}/.local`, "write")}/cloning`;
    ifPresent(() => Deno.removeSync(scratch, { recursive: true }));
    const result = await this.contact(["clone", "-q", "--bare", "--no-local", "--", this.url, scratch]);
    if (result.code === 0) Deno.renameSync(scratch, this.gitDir);
    return result;
  }

  /** The branch for threads that belong to no paired branch. `preferred` names it in an empty repository. */
  async trunk(preferred: string | undefined): Promise<string> {
    const usual = (await this.local(["symbolic-ref", "HEAD"])).trim().slice("refs/heads/".length);
    return [usual, "main", "master"].find((branch) => this.heads.has(branch)) ?? preferred ?? usual;
  }

  /** The files at the root of a commit. Links and folders are never followed. */
  async list(commit: string): Promise<{ id: string; name: string }[]> {
    return (await this.local(["ls-tree", "-z", commit])).split("\0").flatMap((line) => {
      const [, id, name] = /^100\d+ blob (\w+)\t(.*)$/s.exec(line) ?? [];
      return id && name ? [{ id, name }] : [];
    });
  }

  async read(ids: string[]): Promise<Map<string, Uint8Array>> {
    if (ids.length === 0) return new Map();
    const options = { stdin: `${ids.join("\n")}\n`, env: { GIT_DIR: this.gitDir } };
    const { code, stdout, stderr } = await tryGit(this.root, ["cat-file", "--batch=%(objectsize)"], options);
    let end = -1;
    return new Map(ids.map((id) => {
      const start = stdout.indexOf(10, end + 1) + 1;
      end = start + Number(new TextDecoder().decode(stdout.subarray(end + 1, start)));
      if (code === 0 && end >= start) return [id, stdout.subarray(start, end)];
      const hint = `Move ${this.gitDir} away; the next sync fetches it again`;
      throw new CockpitError("damaged", `Cannot read ${id} from the clone of the threads' remote. ${stderr}`, hint);
    }));
  }

  /** The commit of the code that a paired branch's own commits last named. */
  async codeCommit(branch: string): Promise<string | undefined> {
    const format = "--format=%(trailers:key=Code-Branch,key=Code-Commit,valueonly,separator=%x20)";
    const lines = await this.local(["log", "-50", format, this.heads.get(branch)!]);
    return lines.split("\n").map((line) => line.split(" ")).find(([name, value]) => name === branch && value)?.[1];
  }

  /** Commits `files` on top of `parent` and pushes that. Gives the reason if the remote did not take it. */
  async push(branch: string, parent: string | undefined, files: Map<string, string>, message: string) {
    const data = (text: string) => `data ${byteLength(text)}\n${text}\n`;
    const stdin = [
      `reset ${OUTGOING}\ncommit ${OUTGOING}\ncommitter ${this.author()} now\n${data(message)}`,
      parent ? `from ${parent}\n` : "",
      ...Array.from(files, ([name, text]) => `M 100644 inline ${JSON.stringify(name)}\n${data(text)}`),
    ].join("");
    await this.local(["fast-import", "--quiet", "--force", "--date-format=now"], stdin);
    const result = await this.contact(["push", "--", this.url, `${OUTGOING}:refs/heads/${branch}`], this.gitDir);
    if (result.code !== 0) return reasonOf(result);
    this.heads.set(branch, (await this.local(["rev-parse", OUTGOING])).trim());
    return undefined;
  }

  private author(): string {
    const name = variable("GIT_AUTHOR") ?? this.settings.get("user.name") ?? loginName();
    const email = variable("GIT_EMAIL") ?? this.settings.get("user.email") ?? `${loginName()}@localhost`;
    const [cleanName, cleanEmail] = [name, email].map((part) => oneLine(part).replace(/[<>]/g, ""));
    return `${cleanName} <${cleanEmail}>`;
  }

  private get gitDir(): string {
    return `${this.store}/.git`;
  }

  private local(args: string[], stdin?: string): Promise<string> {
    return git(this.root, args, { stdin, env: { GIT_DIR: this.gitDir } });
  }

  private contact(args: string[], gitDir?: string): Promise<GitResult> {
    const key = variable("GIT_SSH_KEY");
    const own = Deno.env.get("GIT_SSH_COMMAND") ?? this.settings.get("core.sshcommand");
    // Ssh asks at the terminal even with no input. Forcing it to ask a program that always fails stops that too.
    const env: Record<string, string> = { GIT_ASKPASS: "", SSH_ASKPASS: "false", SSH_ASKPASS_REQUIRE: "force" };
    if (own !== undefined || !Deno.env.has("GIT_SSH")) {
      const withKey = key ? ` -o IdentitiesOnly=yes -i ${shellQuote(key)}` : "";
      env.GIT_SSH_COMMAND = (own ?? "ssh -o BatchMode=yes") + withKey;
    }
    if (gitDir) env.GIT_DIR = gitDir;
    return tryGit(this.root, args, { env, timeoutMs: REMOTE_WAIT_MS });
  }
}

function reasonOf({ stderr }: GitResult): string {
  const lines = stderr.split("\n").filter((line) =>
    !/^(hint:|To |Please make sure|and the repository exists)/.test(line)
  );
  return clip(withoutSecrets(oneLine(lines.join("\n"))), 400);
}
