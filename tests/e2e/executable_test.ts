import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { DatabaseSync } from "node:sqlite";
import { basename, dirname } from "pathe";
import { bundle } from "../../scripts/compile/bundle.ts";
import { writeSelfUnpacking } from "../../scripts/compile/self_unpacking.ts";
import { BUILD_FOLDER, PROJECT_ROOT } from "../../scripts/compile/steps.ts";
import { namespaces, offline } from "../support/isolation.ts";
import { testNeeding, which } from "../support/needs.ts";
import { COCKPIT, Project } from "../support/project.ts";

function startsWithShebang(path: string): boolean {
  using file = Deno.openSync(path);
  const start = new Uint8Array(2);
  file.readSync(start);
  return new TextDecoder().decode(start) === "#!";
}

/** The tests of the shell header need a self-unpacking file, so one is built where `COCKPIT` is a native binary. */
async function selfUnpacking(): Promise<string> {
  if (startsWithShebang(COCKPIT)) return COCKPIT;
  const folder = `${BUILD_FOLDER}/self-unpacking`;
  await bundle("main.ts", `${folder}/bundle`);
  await writeSelfUnpacking(`${folder}/bundle`, `${folder}/cockpit`);
  return `${folder}/cockpit`;
}

const SELF_UNPACKING = await selfUnpacking();

const COPY = `我的 工具/${basename(COCKPIT)}`;

/** A folder with nothing but a copy of the executable, and empty folders for the project, home and temporary files. */
function bareMachine(executable = COCKPIT): Project {
  const machine = Project.create({}, { git: false });
  for (const folder of ["我的 工具", "项目 一", "家 home", "tmp"]) Deno.mkdirSync(machine.path(folder));
  Deno.copyFileSync(executable, machine.path(COPY));
  return machine;
}

/** Runs with an empty PATH and only the variables given: no git, Node or Deno is to be found. */
async function runBare(machine: Project, [program, args]: [string, string[]], env = {}) {
  const { code, stdout, stderr } = await new Deno.Command(program, {
    args,
    cwd: machine.path("项目 一"),
    clearEnv: true,
    env: { PATH: machine.path("none"), HOME: machine.path("家 home"), TMPDIR: machine.path("tmp"), USER: "u", ...env },
  }).output();
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}

async function assertWorks(run: (...args: string[]) => ReturnType<typeof runBare>) {
  for (const args of [["init"], ["task", "add", "写文档"], ["say", "plan", "--title", "T", "--body", "B"]]) {
    const { code, stderr } = await run(...args);
    assert.deepEqual({ code, stderr }, { code: 0, stderr: "" }, args[0]);
  }
  assert.match((await run("search", "文档")).stdout, /写文档/);
}

Deno.test("the file works alone, with an empty home and PATH, in paths with spaces and Chinese", async () => {
  using machine = bareMachine();
  await assertWorks((...args) => runBare(machine, [machine.path(COPY), args]));
});

testNeeding([namespaces], "it works and serves with no network, no checkout and a read-only home", async () => {
  using machine = bareMachine();
  const mount = which("mount");
  const setUp = `${mount} -t tmpfs -o ro none "$HOME"; ${mount} -t tmpfs none '${PROJECT_ROOT}'`;
  await assertWorks((...args) => runBare(machine, offline([machine.path(COPY), ...args], setUp)));
  machine.write(
    "fetch_page.js",
    `const server = new Deno.Command(Deno.args[0], { args: ["serve", "--json"], stdout: "piped" }).spawn();
    const { url } = JSON.parse(new TextDecoder().decode((await server.stdout.getReader().read()).value));
    console.log(await (await fetch(url)).text());
    server.kill();`,
  );
  const visit = [Deno.execPath(), "run", "-A", machine.path("fetch_page.js"), machine.path(COPY)];
  assert.match((await runBare(machine, offline(visit, setUp))).stdout, /<!doctype html>/i);
});

testNeeding(["node"], "a recorded command sees the user's environment and nothing of the executable's", async () => {
  using project = Project.create({
    "dump.js": 'require("fs").writeFileSync(process.argv[2], JSON.stringify(process.env))',
  });
  const env = { DENO_DIR: project.path(`it's "$mine"`), DENO_NO_UPDATE_CHECK: "", PWD: project.root };
  await project.exec("node", ["dump.js", "direct.json"], { env });
  await project.json(["run", "--", "node", "dump.js", "recorded.json"], { env });
  const [direct, recorded] = ["direct.json", "recorded.json"].map((path) => JSON.parse(project.read(path)));
  const owned = (variables) =>
    Object.entries(variables).filter(([name]) => /^(PATH$|DENO_(?!COVERAGE)|COCKPIT_(HID|EXE))/i.test(name)).sort();
  assert.deepEqual(owned(recorded), owned(direct));
});

Deno.test("first starts that race all succeed, and leave no scraps", async () => {
  using machine = bareMachine(SELF_UNPACKING);
  const starts = await Promise.all([1, 2, 3, 4].map(() => runBare(machine, [machine.path(COPY), ["--version"]])));
  for (const { stdout } of starts) assert.match(stdout, /^cockpit \d/);
  const cache = machine.path("家 home/.cache/cockpit");
  assert.equal([...Deno.readDirSync(cache)].length, 3);
  assert.match((await machine.exec("find", [cache, "-name", "compiled.*"])).stdout, /^.+\n$/);
  assert.equal(Deno.statSync(cache).mode! & 0o777, 0o700);
});

const DAMAGE = {
  emptied: (path) => Deno.truncateSync(path),
  "cut short": (path) => Deno.truncateSync(path, Deno.statSync(path).size >> 1),
  removed: (path) => Deno.removeSync(path),
  "overwritten in places": (path) => {
    const bytes = Deno.readFileSync(path);
    for (let at = 2000; at < bytes.length; at += 4096) bytes.fill(0x20, at, at + 100);
    Deno.writeFileSync(path, bytes);
  },
  "replaced by an older file": (path) => {
    Deno.writeTextFileSync(path, "\n");
    Deno.utimeSync(path, 1, 1);
  },
};

/** As `find` names them. */
const CACHED_FILES = { runtime: "deno-*", entry: "main.js", chunks: "chunk-*", "code cache": "v8_code_cache_*" };

for (const [part, pattern] of Object.entries(CACHED_FILES)) {
  Deno.test(`damage to the unpacked ${part} changes no answer`, async () => {
    using machine = bareMachine(SELF_UNPACKING);
    const run = (...args) => runBare(machine, [machine.path(COPY), args]);
    const find = async (name) => (await machine.exec("find", [machine.root, "-name", name])).stdout.trim().split("\n");
    await run("task", "add", "Still here");
    for (const [harm, damage] of Object.entries(DAMAGE)) {
      await run("task", "add", harm);
      for (const path of await find(pattern)) damage(path);
      const { code, stdout, stderr } = await run("task", "list");
      assert.deepEqual([code, stdout.includes("Still here"), stderr], [0, true, ""], harm);
    }
  });
}

Deno.test("the first start compiles every chunk, and later ones leave that database alone", async () => {
  using machine = bareMachine(SELF_UNPACKING);
  const run = (...args) => runBare(machine, [machine.path(COPY), args]);
  const find = async (name) => (await machine.exec("find", [machine.root, "-name", name])).stdout.trim().split("\n");
  await run("--version");
  const [path] = await find("v8_code_cache_v?");
  await assertWorks(run);
  assert.deepEqual(await find("v8_code_cache_v?"), [path]);
  // Without its log.
  Deno.copyFileSync(path, machine.path("copy.db"));
  using database = new DatabaseSync(machine.path("copy.db"));
  const compiled = database.prepare("SELECT specifier FROM codecache").all().map((row) => basename(row.specifier));
  assert.deepEqual((await find("*.js")).map((chunk) => basename(chunk)).filter((name) => !compiled.includes(name)), []);
});

Deno.test("compiled code that is damaged within a sound database is not run", async () => {
  using machine = bareMachine(SELF_UNPACKING);
  const run = (...args) => runBare(machine, [machine.path(COPY), args]);
  await run("task", "add", "Still here");
  await run("run", "--", "/bin/sh", "-c", ":");
  const path = (await machine.exec("find", [machine.root, "-name", "v8_code_cache_v?"])).stdout.trim();
  const database = new DatabaseSync(path);
  const entries = database.prepare("SELECT specifier, data FROM codecache").all();
  assert(entries.some(({ specifier }) => specifier.includes("chunk-")));
  for (const { specifier, data } of entries) {
    const damaged = data.fill(0, data.length >> 1);
    database.prepare("UPDATE codecache SET data = ? WHERE specifier = ?").run(damaged, specifier);
  }
  database.close();
  assert.match((await run("task", "list")).stdout, /Still here/);
});

Deno.test("a temporary cache folder that is a link is not trusted", async () => {
  using machine = bareMachine(SELF_UNPACKING);
  Deno.symlinkSync(machine.path("家 home"), machine.path("tmp/cockpit-cache-u"));
  const { code, stderr } = await runBare(machine, [machine.path(COPY), ["--version"]], { HOME: "" });
  assert.equal(code, 1);
  assert.match(stderr, /cannot unpack.*\nSet XDG_CACHE_HOME/);
  assert.deepEqual([...Deno.readDirSync(machine.path("家 home"))], []);
});

testNeeding(["sh", "find"], "a new version removes the unpacked ones that nothing uses", async () => {
  using home = Project.create({}, { git: false });
  const longAgo = new Date(Date.now() - 15 * 86_400_000);
  const inCache = (path: string): string => home.path(`cockpit/${path}`);
  const chunkOf = (version: string): string => `${version}/node_modules/cockpit/main.js`;
  for (const version of ["v-unused", "v-running", "v-read", "v-fresh"]) {
    for (const path of [chunkOf(version), `${version}/deno-for-${version.slice(2)}`, `deno-for-${version.slice(2)}`]) {
      home.write(`cockpit/${path}`, "x");
    }
  }
  for (const path of ["unpack.killed/part", "npm/compiled", "deno-for-nothing"]) home.write(`cockpit/${path}`, "x");
  for (const path of (await home.exec("find", [inCache("")])).stdout.trim().split("\n")) {
    Deno.utimeSync(path, longAgo, longAgo);
  }
  Deno.utimeSync(inCache(chunkOf("v-read")), new Date(), longAgo);
  Deno.utimeSync(inCache("v-fresh"), new Date(), new Date());
  const before = Array.from(Deno.readDirSync(inCache("")), ({ name }) => name);

  const server = home.spawn("sh", ["-c", "read line; :", inCache(chunkOf("v-running"))]);
  const { code, stderr } = await home.exec(SELF_UNPACKING, ["--version"], { env: { XDG_CACHE_HOME: home.root } });
  await server.stdin.close();
  await server.output();

  assert.deepEqual([code, stderr], [0, ""]);
  assert.deepEqual(
    before.filter((name) => !home.exists(`cockpit/${name}`)).sort(),
    ["deno-for-nothing", "deno-for-unused", "unpack.killed", "v-unused"],
  );
});

Deno.test("a download that was cut short says so", async () => {
  using machine = bareMachine(SELF_UNPACKING);
  Deno.truncateSync(machine.path(COPY), 20_000_000);
  const { code, stderr } = await runBare(machine, [machine.path(COPY), ["--version"]]);
  assert.equal(code, 1);
  assert.match(stderr, /is incomplete/);
});

Deno.test("the installer copies the executable into a folder of the user's that is on PATH", async () => {
  using home = Project.create({}, { git: false });
  const install = ["run", "-A", `${PROJECT_ROOT}/scripts/install.ts`];
  const { denoDir } = JSON.parse((await home.exec(Deno.execPath(), ["info", "--json"])).stdout);
  const env = { HOME: home.root, USERPROFILE: home.root, PATH: home.path("bin"), DENO_DIR: denoDir };
  for (const _ of ["first", "over the first"]) {
    assert.equal((await home.exec(Deno.execPath(), install, { env })).code, 0);
  }
  assert.match((await home.exec(home.path(`bin/${basename(COCKPIT)}`), ["--version"])).stdout, /^cockpit \d/);
});

Deno.test("a native build keeps no code cache, which would lie in the shared temporary folder", async () => {
  using project = Project.create({ "bundle/main.js": "console.log(1);" }, { git: false });
  const output = `${BUILD_FOLDER}/native-probe/probe${Deno.build.os === "windows" ? ".exe" : ""}`;
  Deno.mkdirSync(dirname(output), { recursive: true });
  const script = `import { compileNative } from "./scripts/compile/native.ts"; await compileNative(...Deno.args);`;
  // Linked with the full Deno, which needs no download. The result does not run, but holds the runtime's settings.
  const { code, stderr } = await new Project(PROJECT_ROOT, { DENORT_BIN: Deno.execPath() })
    .exec(Deno.execPath(), ["eval", script, project.path("bundle"), output]);
  assert.equal(code, 0, stderr);
  const binary = await readFile(output);
  Deno.removeSync(dirname(output), { recursive: true });
  assert(binary.includes('"code_cache_key":null'));
});

testNeeding(["actionlint"], "the GitHub workflow passes actionlint", async () => {
  const { code, stdout } = await new Project(PROJECT_ROOT).exec("actionlint", [".github/workflows/ci.yml"]);
  assert.deepEqual({ code, stdout }, { code: 0, stdout: "" });
});
