// The threads' remote: how it is reached, who commits to it, and what is said when it fails.

import { CockpitError } from "../../base/errors.ts";
import { clip } from "../../base/text.ts";
import { loginName } from "../../core/actor.ts";
import { variable } from "../../core/variables.ts";
import { configValues } from "../../git/config.ts";
import { BareClone, type Failure, type NewCommit } from "../../git/remote.ts";
import { confined } from "../../store/files.ts";
import type { Remote } from "../storage/home.ts";
import { withoutSecrets } from "./sync_status.ts";

export class RemoteRepository {
  private constructor(
    readonly clone: BareClone,
    private readonly store: string,
    private readonly url: string,
    private readonly author: NewCommit["author"],
  ) {}

  /** `root` is the workspace, where a relative path in the URL starts. */
  static async open(root: string, { url, store }: Remote): Promise<RemoteRepository> {
    if (url === undefined) {
      const hint = "Add a remote named origin, or set COCKPIT_THREADS_REMOTE to the full URL";
      throw new CockpitError("refused", "The threads pattern needs the code's origin, and there is none", hint);
    }
    const settings = await configValues(root, "all", "^(user\\.(name|email)|core\\.sshcommand)$");
    const setting = (key: string): string | undefined => settings[key]?.at(-1);
    const access = {
      cwd: root,
      url,
      sshCommand: setting("core.sshcommand"),
      sshKey: variable("COCKPIT_THREADS_SSH_KEY"),
    };
    return new RemoteRepository(new BareClone(`${store}/.git`, access), store, url, {
      name: variable("COCKPIT_THREADS_GIT_AUTHOR") ?? setting("user.name") ?? loginName(),
      email: variable("COCKPIT_THREADS_GIT_EMAIL") ?? setting("user.email") ?? `${loginName()}@localhost`,
    });
  }

  /** The commit of each branch, as of the last fetch or push. */
  get heads(): Map<string, string> {
    return this.clone.heads;
  }

  async fetch(): Promise<void> {
    this.requireAnswer(await this.clone.fetch(`${confined(`${this.store}/.local`, "write")}/cloning`));
  }

  /** Asks the remote for its branches, changing nothing. Gives its URL as it may be shown. */
  async probe(): Promise<string> {
    this.requireAnswer(await this.clone.probe());
    return withoutSecrets(this.url);
  }

  private requireAnswer(failure: Failure): void {
    if (failure === undefined) return;
    const hint = "Check the network, the URL and your git credentials. The repository must exist: cockpit creates none";
    throw new CockpitError("unavailable", `Cannot reach ${withoutSecrets(this.url)}: ${shown(failure)}`, hint);
  }

  /** The branch for threads that belong to no paired branch. `preferred` names it in an empty repository. */
  async trunk(preferred: string | undefined): Promise<string> {
    const usual = await this.clone.defaultBranch();
    return [usual, "main", "master"].find((branch) => this.heads.has(branch)) ?? preferred ?? usual;
  }

  /** The commit of the code that a paired branch's own commits last named. */
  async codeCommit(branch: string): Promise<string | undefined> {
    const named = await this.clone.trailers(branch, ["Code-Branch", "Code-Commit"], 50);
    return named.find(([codeBranch, commit]) => codeBranch === branch && commit)?.[1];
  }

  /** Commits `files` on top of `parent` and pushes that. Gives the reason if the remote did not take it. */
  async push(
    branch: string,
    parent: string | undefined,
    files: Map<string, string>,
    message: string,
  ): Promise<Failure> {
    const failure = await this.clone.push(branch, { parent, files, message, author: this.author });
    return failure && shown(failure);
  }
}

function shown(failure: string): string {
  return clip(withoutSecrets(failure), 400);
}
