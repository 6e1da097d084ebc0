// A git host on loopback, over HTTP or SSH, that can be slow, go away, cut connections, or refuse the board's branch.

import { sleep } from "../../lib/base/wait.ts";
import { callerIn } from "../support/in_process.ts";
import { Project } from "../support/project.ts";

const SSHD = "/usr/sbin/sshd";

/** For `testNeeding`. Run by root, sshd also needs the folder that its service would make. */
export const sshServer = {
  name: "sshd",
  present: [SSHD, ...Deno.uid() === 0 ? ["/run/sshd"] : []].every((path) => new Project("/").exists(path)),
};

export type Protocol = "file" | "http" | "ssh";

const REFUSING_HOOK = `#!/bin/sh
while read old new ref; do
  if [ -e ../refusing ] && [ "$ref" = refs/heads/cockpit ]; then echo "only your own branch" >&2; exit 1; fi
done\n`;

export class Host {
  readonly folder = Project.create({}, { git: false });
  /** `deaf` takes a push and then cuts the connection, so the client never hears that it got through. */
  state: "up" | "away" | "deaf" | "password" = "up";
  latencyMs = 0;
  /** The git services that were asked for over HTTP, one for each fetch or push. */
  readonly requests: string[] = [];
  url = this.folder.path("host.git");
  readonly #env: Record<string, string> = {};
  readonly #stack = new AsyncDisposableStack();
  #clones = 0;

  private constructor() {
    this.folder.git("init", "-q", "--bare", "-b", "main", "host.git");
    this.git("config", "http.receivepack", "true");
    this.folder.write("host.git/hooks/pre-receive", REFUSING_HOOK);
    Deno.chmodSync(this.folder.path("host.git/hooks/pre-receive"), 0o755);
  }

  static async start(protocol: Protocol): Promise<Host> {
    const host = new Host();
    if (protocol === "http") host.#serveHttp();
    if (protocol === "ssh") await host.#serveSsh();
    return host;
  }

  git(...args: string[]): string {
    return this.folder.git("--git-dir=host.git", ...args);
  }

  refuseBoard(refusing: boolean): void {
    if (refusing) this.folder.write("refusing", "");
    else Deno.removeSync(this.folder.path("refusing"));
  }

  /** A clone whose origin is this host. It is made from the disk, so that setting up needs no server. */
  clone(): Project {
    const name = `clone-${this.#clones++}`;
    this.folder.git("clone", "-q", "host.git", name);
    const clone = new Project(this.folder.path(name), { ...this.#env });
    clone.git("remote", "set-url", "origin", this.url);
    return clone;
  }

  /** Runs git without blocking this process, which is the server. */
  async gitIn(project: Project, ...args: string[]): Promise<void> {
    const { code, stderr } = await project.exec("git", args);
    if (code !== 0) throw new Error(`git ${args.join(" ")}: ${stderr}`);
  }

  /** Changes a file of the board's branch, as the host's own editor would. */
  edit(path: string, change: (text: string) => string): void {
    const clone = this.clone();
    clone.git("checkout", "-q", "cockpit");
    clone.write(path, change(clone.exists(path) ? clone.read(path) : ""));
    clone.commit("Edit on the host");
    clone.git("push", "-q", this.folder.path("host.git"), "cockpit");
  }

  #serveHttp(): void {
    const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => this.#answer(request));
    this.#stack.defer(() => server.shutdown());
    this.url = `http://127.0.0.1:${server.addr.port}/host.git`;
    Object.assign(this.#env, { no_proxy: "127.0.0.1", NO_PROXY: "127.0.0.1" });
  }

  async #answer(request: Request): Promise<Response> {
    const { pathname, search, searchParams } = new URL(request.url);
    const body = await request.bytes();
    await sleep(this.latencyMs);
    if (searchParams.has("service")) this.requests.push(searchParams.get("service")!);
    if (this.state === "away") return new Response("", { status: 503 });
    if (this.state === "password") return new Response("", { status: 401, headers: { "www-authenticate": "Basic" } });
    const header = (name: string) => request.headers.get(name) ?? "";
    const backend = this.folder.spawn("git", ["http-backend"], {
      env: {
        GIT_PROJECT_ROOT: this.folder.root,
        GIT_HTTP_EXPORT_ALL: "1",
        GIT_PROTOCOL: header("git-protocol"),
        HTTP_CONTENT_ENCODING: header("content-encoding"),
        CONTENT_TYPE: header("content-type"),
        REQUEST_METHOD: request.method,
        PATH_INFO: pathname,
        QUERY_STRING: search.slice(1),
      },
    });
    const fed = new Blob([body]).stream().pipeTo(backend.stdin).catch(() => {});
    const [{ stdout }] = await Promise.all([backend.output(), fed]);
    if (this.state === "deaf" && pathname.endsWith("git-receive-pack")) return new Response("", { status: 502 });
    const head = new TextDecoder("latin1").decode(stdout.subarray(0, 1000)).split("\r\n\r\n")[0];
    const headers = Object.fromEntries(head.split("\r\n").map((line) => line.split(": ")));
    return new Response(stdout.subarray(head.length + 4), { headers });
  }

  async #serveSsh(): Promise<void> {
    const path = (name: string) => this.folder.path(name);
    for (const key of ["host_key", "key"]) {
      await this.folder.exec("ssh-keygen", ["-qt", "ed25519", "-N", "", "-f", key]);
    }
    const settings = [`HostKey ${path("host_key")}`, `AuthorizedKeysFile ${path("key.pub")}`, "StrictModes no"];
    // Each login would otherwise run the user's shell start-up files, which can take seconds or wait on a lock.
    settings.push(`SetEnv HOME=${this.folder.root}`);
    this.folder.write("sshd_config", [...settings, "UsePAM yes", "KexAlgorithms curve25519-sha256", ""].join("\n"));
    const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
    const connections: Promise<unknown>[] = [];
    const accepting = (async () => {
      for await (const connection of listener) connections.push(this.#connect(connection).catch(() => {}));
    })().catch(() => {});
    this.#stack.defer(async () => {
      listener.close();
      await Promise.all([accepting, ...connections]);
    });
    const user = (await this.folder.exec("id", ["-un"])).stdout.trim();
    this.url = `ssh://${user}@127.0.0.1:${listener.addr.port}${path("host.git")}`;
    const options = "-F /dev/null -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o LogLevel=error";
    this.#env.GIT_SSH_COMMAND = `ssh ${options} -o IdentitiesOnly=yes -i ${path("key")}`;
  }

  /** One sshd for each connection. An outage cuts those that are open. */
  async #connect(connection: Deno.Conn): Promise<void> {
    await sleep(this.latencyMs);
    if (this.state === "away") return connection.close();
    // On pipes, sshd calls its peer "UNKNOWN". PAM would look that name up, and wait 5 s for each lost answer.
    const command = ["RES_OPTIONS=attempts:0", SSHD, "-i", "-q", "-f", this.folder.path("sshd_config")];
    const sshd = this.folder.spawn("env", command);
    const wire = new TransformStream({
      transform: (chunk, out) => this.state === "away" ? out.error(new Error("cut")) : out.enqueue(chunk),
    });
    await Promise.allSettled([
      connection.readable.pipeTo(sshd.stdin),
      sshd.stdout.pipeThrough(wire).pipeTo(connection.writable),
      sshd.stderr.cancel(),
      sshd.status,
    ]);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#stack.disposeAsync();
    this.folder[Symbol.dispose]();
  }
}

/** A project whose first clone has shared its board of these tasks, and pushed that to main. */
export async function sharedProject(host: Host, texts: string[] = ["one", "two"]) {
  const first = host.clone();
  await first.json(["init"]);
  const lines = texts.map((text, index) => `- [ ] ${text} <!-- id:task-${String(index).padStart(8, "0")} -->\n\n`);
  first.write(".context/state.md", `# State\n\n## Tasks\n\n${lines.join("")}`);
  await first.json(["share"]);
  await commitAndPush(host, first, "main");
  const tasks: string[] = (await first.json(["task", "list", "--limit", "1000"])).tasks.map(({ id }) => id);
  const join = async () => {
    const clone = host.clone();
    await clone.json(["init"]);
    return clone;
  };
  return { first, tasks, join };
}

export async function commitAndPush(host: Host, project: Project, branch: string): Promise<void> {
  project.git("add", "-A");
  await host.gitIn(project, "commit", "-q", "--allow-empty", "-m", "Work");
  await host.gitIn(project, "push", "-q", "origin", `HEAD:refs/heads/${branch}`);
}

export const HOME = ".git/cockpit/board";

/** Syncs each clone, and then each again, so that all have what any wrote. */
export async function syncAll(...clones: Project[]): Promise<void> {
  for (const clone of [...clones, ...clones]) await clone.json(["sync"]);
}

export async function textsOf(clone: Project): Promise<string[]> {
  const { tasks } = await clone.json(["task", "list", "--limit", "1000"]);
  return tasks.map(({ text, completed }) => `${text}${completed ? " done" : ""}`);
}

/** Writes enough events that the ledger's present folder becomes an old one. */
export async function fillFolders(clone: Project): Promise<void> {
  for (let folder = 0; folder < 2; folder++) {
    await callerIn(clone).session().write((transaction) => {
      for (let at = 0; at < 250; at++) transaction.record("decision.cleared", { id: "decision-none", reason: "Gone" });
    });
  }
}
