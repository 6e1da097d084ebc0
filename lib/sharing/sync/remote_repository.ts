// A remote that files are synced with: how it is reached, who commits to it, and what is said when it fails.

import { asCockpitError, CockpitError } from "../../base/errors.ts";
import { clip } from "../../base/text.ts";
import { loginName } from "../../core/actor.ts";
import { configValues } from "../../git/config.ts";
import { BareClone, type Failure, type NewCommit } from "../../git/remote.ts";
import { confined } from "../../store/files.ts";
import { withoutSecrets } from "./target.ts";

export interface RemoteOptions {
  /** A URL, or the name of one of the code's remotes. */
  remote: string;
  store: string;
  sshKey?: string;
  author?: Partial<NewCommit["author"]>;
  waitMs?: number;
}

const SETTINGS = "^(user\\.(name|email)|core\\.sshcommand|remote\\..*\\.url)$";
/** What a CI job or a sandbox sets in the code's clone so that it can reach its host. */
const ACCESS_SETTINGS = "^(url|http|credential)\\.";

export class RemoteRepository {
  private constructor(
    readonly clone: BareClone,
    private readonly store: string,
    private readonly url: string,
    private readonly author: NewCommit["author"],
  ) {}

  /** `root` is the workspace, where a relative path in the URL starts. */
  static async open(root: string, { remote, store, sshKey, author, waitMs }: RemoteOptions): Promise<RemoteRepository> {
    const settings = await configValues(root, "all", SETTINGS);
    const setting = (key: string): string | undefined => settings[key]?.at(-1);
    const codeUrl = settings[`remote.${remote}.url`]?.[0];
    const url = codeUrl ?? remote;
    // They may hold a token, which is meant for the code's own remotes alone.
    const config = codeUrl ? await configValues(root, "local", ACCESS_SETTINGS) : {};
    const access = { cwd: root, url, sshCommand: setting("core.sshcommand"), sshKey, config, waitMs };
    return new RemoteRepository(new BareClone(`${store}/.git`, access), store, url, {
      name: author?.name ?? setting("user.name") ?? loginName(),
      email: author?.email ?? setting("user.email") ?? `${loginName()}@localhost`,
    });
  }

  /** The commit of each branch, as of the last fetch or push. */
  get heads(): Map<string, string> {
    return this.clone.heads;
  }

  /** Fetches every branch, or only the named one. */
  async fetch(branch?: string): Promise<void> {
    const scratch = `${confined(`${this.store}/.local`, "write")}/cloning`;
    const fetching = branch ? this.clone.fetchBranch(scratch, branch) : this.clone.fetch(scratch);
    // Git throws when the remote does not answer in time.
    this.requireAnswer(await fetching.catch((thrown) => asCockpitError(thrown).message));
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

  /** Commits `files` on top of `parent`, in the clone alone. Gives the commit. */
  commit(parent: string | undefined, files: NewCommit["files"], message: string): Promise<string> {
    return this.clone.commit({ parent, files, message, author: this.author });
  }

  /** Gives the reason if the remote did not take it. */
  async push(branch: string, commit: string): Promise<Failure> {
    const failure = await this.clone.push(branch, commit);
    return failure && shown(failure);
  }
}

function shown(failure: string): string {
  return clip(withoutSecrets(failure), 400);
}
