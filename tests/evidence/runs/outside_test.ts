import assert from "node:assert/strict";
import { dirname, relative } from "pathe";
import { GUESSABLE_BYTES_MAX, OUTSIDE_HASHED_BYTES_MAX } from "../../../lib/base/limits.ts";
import { Places } from "../../../lib/evidence/observe/places.ts";
import { shellPaths } from "../../../lib/evidence/record/shell_paths.ts";
import { connectMcp, eventually, serve } from "../../support/servers.ts";
import { PAUSE } from "./lab.ts";
import { environment, testOnWorkbench } from "./workbench.ts";

const PRINT = { "print.py": "import sys\nprint('value', open(sys.argv[1]).read(3))\n" };
const LARGE = "1".repeat(GUESSABLE_BYTES_MAX + 1);

Deno.test("data is told from the system, from tools' own files and from credentials", () => {
  const env = { XDG_CACHE_HOME: "/scratch/cache", CARGO_HOME: "/scratch/rust" };
  const places = new Places({ root: "/home/u/project", top: ".", env }, { stats: new Map(), packages: [] });
  const matters = (path: string) => places.matters({ path, inside: false });
  const data = [
    ...["/home/u/.cache/huggingface/hub/models--a/blobs/1", "/home/u/.cache/torch/hub/a.pth", "/home/u/.keras/a.npz"],
    ...["/run/media/u/disk/a.csv", "/run/user/1000/gvfs/share/a", "/dev/shm/train.npy", "/scratch/cache/mine/a"],
    ...["/home/u/.config/mine/a.yaml", "/usr/share/dict/words", "/var/lib/sets/a.parquet", "/home/u/.data/a"],
    ...["/Users/u/Library/Caches/pooch/a.nc", "C:/Users/u/AppData/Local/mine/a.csv", "/home/u/.env"],
    ...["/home/u/.cache/wandb/artifacts/obj/1", "/home/u/.cache/dvc/files/md5/1", "/home/u/.julia/datadeps/a/b"],
    ...["/home/u/.local/share/mlflow/model.pkl", "/data/credentials/train.csv", "/data/jest/x.csv"],
  ];
  const others = [
    ...["/usr/local/ssl/openssl.cnf", "/opt/any/ssl/openssl.cnf", "/etc/hosts", "/run/systemd/a", "/dev/shm/sem.a"],
    ...["/home/u/.gitconfig", "/home/u/.cargo/registry/a.rs", "/home/u/.cache/pip/a", "/scratch/cache/go-build/a"],
    ...["/home/u/.ssh/config", "/home/u/.cache/huggingface/token", "/home/u/.aws/credentials", "/scratch/rust/a"],
  ];
  assert.deepEqual([data.filter((path) => !matters(path)), others.filter(matters)], [[], []]);
});

testOnWorkbench(["python3"], "outside data is watched with no grant, in this clone alone", PRINT, async (bench) => {
  const name = ".cache/huggingface/d.txt";
  bench.home.write(name, LARGE);
  const claim = await bench.claim(`python3 print.py ${bench.home.path(name)}`);
  assert.match(
    (await bench.project.cli(["doctor"])).stdout,
    /outside: data that runs read: ~\/\.cache\/huggingface\/d\.txt/,
  );
  const clone = bench.clone();
  assert.match(await bench.verdict(claim, clone), /^unverified: .*cockpit allow ~\/\.cache/);
  await clone.json(["allow", bench.home.path(".cache")]);
  assert.equal(await bench.verdict(claim, clone), "valid");
  bench.home.write(name, `2${LARGE}`);
  for (const project of [bench.project, clone]) {
    assert.equal(await bench.verdict(claim, project), `stale: ~/${name} changed`);
  }
  bench.home.write(name, LARGE);
  assert.equal(await bench.verdict(claim), "valid");
  await bench.project.json(["allow", "--remove", bench.home.root]);
  assert.match(await bench.verdict(claim), /^unverified/);
});

testOnWorkbench(["python3"], "a link outside that is pointed elsewhere is a change", PRINT, async (bench) => {
  bench.disk.write("v1/d.txt", "1");
  bench.disk.write("v2/d.txt", "2");
  Deno.symlinkSync("v1", bench.disk.path("current"));
  Deno.symlinkSync(bench.disk.path("current"), bench.project.path("data"));
  const claims = [
    await bench.claim(`python3 print.py ${bench.disk.path("current/d.txt")}`),
    await bench.claim("python3 print.py data/d.txt"),
  ];
  Deno.removeSync(bench.disk.path("current"));
  Deno.symlinkSync("v2", bench.disk.path("current"));
  for (const claim of claims) assert.match(await bench.verdict(claim), /^stale: .*current\/d.txt changed/);
});

testOnWorkbench(["python3"], "a folder outside that the run searched counts by its names", {
  "count.py": "import os, sys\nprint('value', len(os.listdir(sys.argv[1])))\n",
}, async (bench) => {
  bench.disk.write("a.csv", "1");
  const claim = await bench.claim(`python3 count.py ${bench.disk.root}`);
  bench.disk.write("a.csv", "unread");
  assert.equal(await bench.verdict(claim), "valid");
  bench.disk.write("b.csv", "");
  assert.match(await bench.verdict(claim), /^stale: the names in/);
});

testOnWorkbench(["python3"], "large data is followed by its stat, and never read", PRINT, async (bench) => {
  const path = bench.disk.path("large.bin");
  bench.disk.write("large.bin", "111");
  // Hashing this much would outlast the test.
  Deno.truncateSync(path, OUTSIDE_HASHED_BYTES_MAX * 4000);
  const claim = await bench.claim(`python3 print.py ${path}`);
  using file = Deno.openSync(path, { write: true });
  file.writeSync(new TextEncoder().encode("222"));
  assert.match(await bench.verdict(claim), /^stale: .*large.bin changed/);
});

testOnWorkbench(["python3"], "a credential is neither named nor watched, also in an allowed folder", {
  "login.py":
    "import os, sqlite3\nopen(os.path.expanduser('~/.netrc')).read()\nsqlite3.connect('')\nprint('value 1')\n",
}, async (bench) => {
  bench.home.write(".netrc", "password one");
  await bench.project.json(["allow", bench.home.root]);
  const claims = [await bench.claim("python3 login.py"), await bench.claim("ls; python3 login.py")];
  bench.home.write(".netrc", "password two");
  for (const claim of claims) assert.equal(await bench.verdict(claim), "valid");
  assert.doesNotMatch(bench.published(), /netrc/);
});

testOnWorkbench(
  ["python3"],
  "a file that is named like a key is watched by its size and times",
  PRINT,
  async (bench) => {
    bench.disk.write("answers.key", "111");
    const claim = await bench.claim(`python3 print.py ${bench.disk.path("answers.key")}`);
    assert.match(bench.published(), /answers\.key":"stat-/);
    bench.disk.write("other.key", "222");
    assert.equal(await bench.verdict(claim), "valid");
    bench.disk.write("answers.key", "222");
    assert.match(await bench.verdict(claim), /^stale: .*answers.key changed/);
  },
);

testOnWorkbench([], "what a program without a hook reads outside is not missed", {
  "run.sh": 'echo value "$(cat "$(cat where.txt)/in.txt")"\n',
}, async (bench) => {
  for (const name of ["linked", "named", "spelt", "hidden"]) bench.disk.write(`${name}/in.txt`, "1");
  Deno.symlinkSync(bench.disk.path("linked"), bench.project.path("data"));
  bench.project.write("spelt.sh", `sed 's/^/value /' "${bench.disk.path("spelt")}/$1"\n`);
  bench.project.write("where.txt", bench.disk.path("hidden"));
  await bench.project.json(["allow", bench.disk.path("hidden")]);
  const lines = {
    linked: "sed 's/^/value /' data/in.txt",
    named: `sed 's/^/value /' ${bench.disk.path("named/in.txt")}`,
    spelt: "sh spelt.sh in.txt",
    hidden: "sh run.sh where.txt",
  };
  for (const [name, line] of Object.entries(lines)) {
    const claim = await bench.claim(name === "named" ? `${line}; cat where.txt` : line);
    bench.disk.write(`${name}/in.txt`, "2");
    assert.match(await bench.verdict(claim), new RegExp(`^stale: .*/${name}`));
  }
});

testOnWorkbench(["python3"], "a run rests on the one that wrote its outside input, but not on one that downloaded it", {
  ...PRINT,
  "write.py": "import os, sys\nos.makedirs(os.path.dirname(sys.argv[1]))\nopen(sys.argv[1], 'w').write('0.9')\n",
}, async (bench) => {
  const claims = [];
  for (const name of [".cache/mine/features", ".cache/torch/hub/weights"]) {
    await bench.run(`python3 write.py ${bench.home.path(name)}`);
    claims.push(await bench.claim(`python3 print.py ${bench.home.path(name)}`));
  }
  bench.edit("write.py", "0.9", "0.5");
  assert.match(await bench.verdict(claims[0]), /^stale: .*write.py changed/);
  assert.equal(await bench.verdict(claims[1]), "valid");
});

testOnWorkbench(["python3"], "a library that keeps a cache by a file's time makes that file count", {
  "a.py": "import cache\nprint('value', cache.key('in.csv'))\n",
  "in.csv": "1",
}, async (bench) => {
  bench.disk.write("cache.py", "import os\ndef key(path): return os.stat(path).st_mtime > 0\n");
  const claim = await bench.claim(`PYTHONPATH=${bench.disk.root} python3 a.py`);
  bench.edit("in.csv", "1", "2");
  assert.equal(await bench.verdict(claim), "stale: in.csv changed");
});

testOnWorkbench(["python3"], "outside data that someone edits during the run makes it stale", {
  "slow.py": `import sys\nprint(open(sys.argv[1]).read())\n${PAUSE.python}`,
}, async (bench) => {
  bench.disk.write("d.txt", "1");
  const running = bench.run(`python3 slow.py ${bench.disk.path("d.txt")}`);
  await eventually(() => bench.project.exists(".git/ready"));
  bench.disk.write("d.txt", "2");
  bench.project.write(".git/go", "");
  assert.match((await running).warnings.join(), /Stale already: .*d.txt changed during the run/);
});

testOnWorkbench(["python3"], "servers that started earlier judge new outside data too", PRINT, async (bench) => {
  await using server = await serve(bench.project);
  await using mcp = await connectMcp(bench.project);
  bench.disk.write("d.txt", "1");
  const id = await bench.claim(`python3 print.py ${bench.disk.path("d.txt")}`);
  for (const status of ["valid", "stale"]) {
    assert.equal((await server.call("why", { id })).status, status);
    assert.match(await mcp.text("cockpit_show", { id }), new RegExp(`^${id} \\(${status}\\)`));
    bench.disk.write("d.txt", "2");
  }
});

testOnWorkbench(["python3", "node"], "a file outside that the project did without counts once it is there", {
  "a.py": "import os\nprint('value', os.path.exists(os.path.join(os.path.expanduser('~'), 'one')))\n",
  "b.py": "import os\ntry: open(os.path.join(os.path.expanduser('~'), 'two'))\nexcept OSError: print('value none')\n",
  "c.js": "console.log('value', require('fs').existsSync(require('path').join(process.env.HOME, 'three')))\n",
}, async (bench) => {
  for (const [line, name] of [["python3 a.py", "one"], ["python3 b.py", "two"], ["node c.js", "three"]]) {
    const claim = await bench.claim(line);
    assert.equal(await bench.verdict(claim, bench.clone()), "valid");
    bench.home.write(name, "");
    assert.match(await bench.verdict(claim), new RegExp(`^stale: ~/${name} now exists`));
  }
});

for (const place of ["pathlib.Path.home() / 'a.db'", "'a.db'"]) {
  const connect = `import pathlib, sqlite3\ndb = sqlite3.connect(${place}, isolation_level=None)\n`;
  testOnWorkbench(["python3"], `another script's write to the database at ${place} is a change`, {
    ".gitignore": "a.db\n",
    "create.py": `${connect}db.executescript('create table t(x); create table log(x); insert into t values (1)')\n`,
    "sum.py": `${connect}print('value', *db.execute('select sum(x) from t').fetchone())
db.execute('insert into log values (1)')\n`,
    "more.py": `${connect}db.execute('insert into t values (10)')\n`,
  }, async (bench) => {
    await bench.run("python3 create.py");
    const claim = await bench.claim("python3 sum.py");
    await bench.run("python3 sum.py");
    assert.equal(await bench.verdict(claim), "valid");
    await bench.run("python3 more.py");
    assert.match(await bench.verdict(claim), /^stale: .*a.db changed/);
  });
}

testOnWorkbench(["python3"], "a program in ~/.local/bin hides no data in ~/.local/share", PRINT, async (bench) => {
  bench.home.write(".local/bin/launch", '#!/bin/sh\nexec "$@"\n');
  Deno.chmodSync(bench.home.path(".local/bin/launch"), 0o755);
  bench.home.write(".local/share/app/x.txt", "1");
  const [launch, data] = [".local/bin/launch", ".local/share/app/x.txt"].map((path) => bench.home.path(path));
  const claim = await bench.claim(`${launch} python3 print.py ${data}`);
  bench.home.write(".local/share/app/x.txt", "2");
  assert.match(await bench.verdict(claim), /^stale: .*x.txt changed/);
});

testOnWorkbench([], "a path counts that only a script's own script spells out", {
  "a.sh": '. ./settings/paths.sh\necho value $(cat "$data")\n',
}, async (bench) => {
  bench.project.write("settings/paths.sh", `data=${bench.disk.path("d.txt")}\n`);
  bench.disk.write("d.txt", "1");
  const claim = await bench.claim("sh a.sh");
  bench.disk.write("d.txt", "2");
  assert.match(await bench.verdict(claim), /^stale: .*d.txt changed/);
});

testOnWorkbench(["python3"], "a script may name paths at which cockpit cannot look", {
  "a.sh": `# "/dev" "/proc/self" "/dev/stdin" "/etc/hosts/x" "/${"x".repeat(300)}"\npython3 a.py 2>/dev/null\n`,
  "a.py": "import os\nprint('value', [os.path.exists(it) for it in ('/dev/none', '/proc/none', '/' + 'x' * 300)])\n",
}, async (bench) => {
  assert.equal(await bench.verdict(await bench.claim("sh a.sh")), "valid");
});

testOnWorkbench(["python3"], "a variable counts that is read from a copy of the environment", {
  "a.py": `import os
settings = os.environ.copy()
print(settings['LR'], [value for name, value in settings.items() if name.startswith('APP_')])\n`,
}, async (bench) => {
  const { id } = await bench.run("python3 a.py", { env: { LR: "3", APP_N: "8", OTHER: "1" } });
  assert.deepEqual((await bench.project.json(["show", id])).record.settings, ["APP_N=8", "LR=3"]);
});

testOnWorkbench([], "an outside path that a shell script computes is followed", {
  "scripts/score": `#!/bin/sh
here=$(cd "$(dirname "$0")" && pwd)
top=\${here%/*}
disk="$(dirname "$top")/\${DISK:-$1}"
echo value $(cat "$disk/my data/d.txt")
`,
}, async (bench) => {
  bench.disk.write("my data/d.txt", "1");
  await bench.prepare("chmod +x scripts/score");
  const claim = await bench.claim(`scripts/score ${relative(dirname(bench.project.root), bench.disk.root)}`);
  bench.disk.write("my data/d.txt", "2");
  assert.match(await bench.verdict(claim), /^stale: .*disk.* changed/);
});

Deno.test("a shell script's paths are worked out, or else known to be unknown", () => {
  const start = { top: "/w/p", folder: "/w/p", variables: { "0": "/w/p/bin/t.sh", BASH_SOURCE: "bin/t.sh" } };
  const named = {
    'cat "$(dirname "$PWD")/o/d.txt"': "/w/o/d.txt",
    "cat `dirname $0`/../../o": "/w/o",
    "cd ..\ncd o && wc -l d.txt": "/w/o/d.txt",
    "(cd sub; true); cat ${UNSET:-${PWD}/..}/o/part-$n.csv": "/w/o/part-*.csv",
    'export D="$(git rev-parse --show-toplevel)/../o" # it\'s beside us': "/w/o",
    'd=$(realpath "${BASH_SOURCE[0]}"); sort < "${d%/*}/../../o"': "/w/o",
  };
  for (const [script, path] of Object.entries(named)) {
    const { paths, hasUnknown } = shellPaths(script, start);
    assert(paths.includes(path) && !hasUnknown, `${script}: ${paths}`);
  }
  const unknown = ['cat "$(cat where.txt)"', "d=$(python3 where.py)\nwc $d/a.csv", "cd $(jq -r .dir c.json)"];
  const harmless = [
    'out=$(./prog); test "$out" = 1; echo "$out/10"',
    'd=$(mktemp -d); cp a "$d/a"; cat $(git ls-files) "logs/$(hostname)/a"',
    ". $(conda info --base)/etc/profile.d/conda.sh",
    "echo $((1 + 2))/3 '$(cat a)/b'",
  ];
  assert.deepEqual([...unknown, ...harmless].filter((script) => shellPaths(script, start).hasUnknown), unknown);
});

testOnWorkbench(["python3"], "an outside output that another worktree's run also wrote cannot be cited", {
  "write.py": `import os, sys, time
disk, value, awaited = sys.argv[1:]
open(disk + "/m.json", "w").write('{"acc": %s}' % value)
os.mkdir(disk + "/wrote" + value)
while not os.path.isdir(disk + "/" + awaited): time.sleep(0.01)
`,
}, async (bench) => {
  const { project, disk } = bench;
  await project.json(["allow", disk.root]);
  project.commit();
  using other = project.worktree("other");
  const write = (where, value, awaited) =>
    where.json(["run", bench.noTrace ? "--no-trace" : "--trace", `python3 write.py ${disk.root} ${value} ${awaited}`]);
  const cite = ({ id }) =>
    project.cli(["claim", "It holds", "--run", id, "--path", disk.path("m.json"), "--key", "acc"]);
  // The other run is still going when the first ends, and has ended before the second does.
  for (const [ours, theirs, awaited] of [[1, 2, "wrote2"], [3, 4, "ended4"]]) {
    const running = write(project, ours, awaited);
    await eventually(() => disk.exists(`wrote${ours}`));
    const overwriting = write(other, theirs, "cited").then(() => disk.write(`ended${theirs}/.keep`, ""));
    const { code, stdout } = await cite(await running);
    disk.write("cited/.keep", "");
    await overwriting;
    assert.notEqual(code, 0, stdout);
  }
  assert.equal((await cite(await write(project, 5, "cited"))).code, 0);
});

const CHUNK_STORE = `import os
def total(folder, chunks):
    os.path.exists(os.path.join(os.path.dirname(folder), "settings.ini"))
    size = int(open(folder + "/size").read())
    paths = [f"{folder}/chunks/{at}" for at in range(chunks)]
    return size + sum(int(open(path).read()) for path in paths if os.path.exists(path))
`;

testOnWorkbench(["python3"], "a file that a library missed counts if it lies among the data that the run read", {
  "a.py": "import store, sys\nprint('value', store.total(sys.argv[1], int(sys.argv[2])))\n",
  "b.py": "import configparser, sys\nprint('value', len(configparser.ConfigParser().read(sys.argv[1])))\n",
}, async (bench) => {
  const { site, install, python } = await environment(bench, "env");
  install("store", "1.0");
  site.write("store.py", CHUNK_STORE);
  bench.disk.write("data/array/size", "1");
  const few = await bench.claim(`${python} a.py ${bench.disk.path("data/array")} 3`);
  const many = await bench.claim(`${python} a.py ${bench.disk.path("data/array")} 300`);
  const configured = await bench.claim(`${python} b.py ${bench.disk.path("data/settings.ini")}`);

  bench.disk.write("data/settings.ini", "");
  assert.deepEqual([await bench.verdict(few), await bench.verdict(many)], ["valid", "valid"]);
  assert.match(await bench.verdict(configured), /^stale: .*settings.ini now exists/);
  bench.disk.write("data/array/chunks/299", "5");
  assert.equal(await bench.verdict(few), "valid");
  assert.match(await bench.verdict(many), /^stale: .*data\/array/);
  bench.disk.write("data/array/chunks/2", "5");
  assert.match(await bench.verdict(few), /^stale: .*chunks\/2 now exists/);
});
