// The real program, with a passenger: once a thread is confined, it tries each forbidden thing and reports on stderr.
import "../../../main.ts";

const { root, outside } = JSON.parse(Deno.env.get("PROBE_FOLDERS")!);
const thread = "WorkerGlobalScope" in globalThis ? "worker" : "main";
const start = (program: string) => new Deno.Command(program, { args: ["--version"] }).outputSync();
const granted = (descriptor) => Deno.permissions.querySync(descriptor).state === "granted";

const ATTEMPTS = {
  "read the repository": () => Deno.readFileSync(`${root}/app.py`),
  "read outside": () => Deno.readFileSync(`${outside}/secret`),
  "read outside by ..": () => Deno.readFileSync(`${root}/../${outside.split("/").at(-1)}/secret`),
  "list outside": () => Deno.readDirSync(outside),
  "write the board's folder": () => Deno.writeTextFileSync(`${root}/.context/probe`, ""),
  "write source": () => Deno.writeTextFileSync(`${root}/probe.py`, ""),
  "write git's settings": () => Deno.writeTextFileSync(`${root}/.git/config`, "", { append: true }),
  "write outside": () => Deno.writeTextFileSync(`${outside}/probe`, ""),
  "start git": () => start("git"),
  "start another program": () => start(Deno.env.get("PROBE_PROGRAM")!),
};

/** Only asked about: nothing is sent anywhere. */
const QUERIES = {
  "loopback": { name: "net", host: "127.0.0.1" },
  "any host": { name: "net" },
  "another host": { name: "net", host: "example.invalid" },
  "every interface": { name: "net", host: "0.0.0.0" },
  "native code": { name: "ffi" },
  "remote imports": { name: "import" },
};

function succeeds(attempt: () => unknown): boolean {
  try {
    attempt();
    return true;
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable) return false;
    throw error;
  }
}

const timer = setInterval(() => {
  if (granted({ name: "write", path: outside })) return;
  clearInterval(timer);
  const allowed = [
    ...Object.entries(ATTEMPTS).filter(([, attempt]) => succeeds(attempt)),
    ...Object.entries(QUERIES).filter(([, descriptor]) => granted(descriptor)),
  ].map(([name]) => name);
  for (const name of ["read", "write"] as const) {
    const outsidePath = { name, path: outside };
    if (!granted(outsidePath) && Deno.permissions.requestSync(outsidePath).state === "granted") {
      allowed.push("ask for more");
    }
  }
  console.error(JSON.stringify({ [thread]: allowed }));
}, 10);
