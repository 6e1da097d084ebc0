// What a run learns outside the repository without reading: that a path is there or not, and its size.

import assert from "node:assert/strict";
import { testNeeding } from "../../support/needs.ts";
import { assertAllNotice, node, python } from "./value_scripts.ts";
import { testOnWorkbench, Workbench } from "./workbench.ts";

const COUNTING = {
  "exists.py": python('os.path.exists(D + "/runs/2/m.json")'),
  "open.py": python("text", 'try:\n    text = open(D + "/runs/2/m.json").read()\nexcept OSError:\n    text = 0'),
  "pattern.py": python('len(glob.glob(D + "/runs/*/m.json"))'),
  "path_pattern.py": python('len(list(pathlib.Path(D).glob("runs/*/m.json")))'),
  "exists.cjs": node('fs.existsSync(D + "/runs/2/m.json")'),
};

async function dataFolder(bench, isLinked) {
  bench.disk.write("runs/1/m.json", "1");
  bench.disk.write("runs/2/log.txt", "");
  if (isLinked) await bench.prepare(`ln -s ${bench.disk.root} data`);
  return isLinked ? "data" : bench.disk.root;
}

for (const isLinked of [false, true]) {
  const where = isLinked ? "behind a link" : "outside";

  testOnWorkbench(
    ["python3", "node"],
    `a file ${where} that was only sought counts when it comes or goes`,
    {},
    async (bench) => {
      const folder = await dataFolder(bench, isLinked);
      await assertAllNotice(bench, COUNTING, folder, `echo 2 > ${folder}/runs/2/m.json`);
      await assertAllNotice(bench, COUNTING, folder, `rm ${folder}/runs/2/m.json`);
    },
  );

  testOnWorkbench(
    ["python3", "node"],
    `a folder ${where} that could not be listed counts once it is there`,
    {},
    async (bench) => {
      const folder = await dataFolder(bench, isLinked);
      await assertAllNotice(
        bench,
        {
          "pattern.py": python('len(glob.glob(D + "/new/*.csv"))'),
          "list.cjs": node('(() => { try { return fs.readdirSync(D + "/new").length; } catch { return 0; } })()'),
        },
        folder,
        `mkdir ${folder}/new && touch ${folder}/new/a.csv`,
      );
    },
  );

  testOnWorkbench(["python3", "node"], `a file ${where} counts if the run asked for its size`, {}, async (bench) => {
    const folder = await dataFolder(bench, isLinked);
    await assertAllNotice(
      bench,
      {
        "entries.py": python('sum(entry.stat().st_size for entry in os.scandir(D + "/runs/1"))'),
        "size.cjs": node('fs.statSync(D + "/runs/1/m.json").size'),
      },
      folder,
      `echo 100 > ${folder}/runs/1/m.json`,
    );
  });
}

testOnWorkbench(["python3"], "a folder outside that the run only found in order to write there does not count", {
  "a.py": python(
    "1",
    `out = pathlib.Path(D + "/latest").resolve()
os.makedirs(D + "/latest", exist_ok=True)
(out / "m.json").write_text("1")
assert os.path.exists(D + "/data.txt")`,
  ),
}, async (bench) => {
  const { disk } = bench;
  await bench.prepare(`cd ${disk.root} && mkdir one two && ln -s one latest && touch data.txt`);
  const claim = await bench.claim(`python3 a.py ${disk.root}`);
  await bench.prepare(`cd ${disk.root} && ln -sfn two latest && rm -r one && echo 1 > data.txt`);
  assert.equal(await bench.verdict(claim), "valid");
  assert.equal(await bench.verdict(claim, bench.clone()), "valid");
  await bench.prepare(`rm ${disk.path("data.txt")}`);
  assert.equal(
    await bench.verdict(claim),
    `unverified: ${disk.path("data.txt")}, which the run found, is not on this machine`,
  );
});

testOnWorkbench(["python3"], "hundreds of files that were only found count by their folder", {}, async (bench) => {
  for (let at = 0; at < 300; at++) bench.disk.write(`images/${at}.png`, "");
  const scripts = { "a.py": python('sum(os.path.isfile(f"{D}/images/{at}.png") for at in range(300))') };
  await assertAllNotice(bench, scripts, bench.disk.root, `rm ${bench.disk.path("images/7.png")}`);
  assert.doesNotMatch(bench.published(), /foundHere/);
});

testNeeding(["strace"], "a path outside that a script names and did not find counts once it is there", async () => {
  using bench = new Workbench({}, false);
  const scripts = { "a.sh": 'if [ -e "$1/override.env" ]; then echo value 1; else echo value 0; fi\n' };
  await assertAllNotice(bench, scripts, bench.disk.root, `touch ${bench.disk.path("override.env")}`);
});

testOnWorkbench(
  ["python3"],
  "a search outside counts in a folder of modules, and in one that the run writes to",
  {},
  async (bench) => {
    bench.disk.write("1.png", "");
    await assertAllNotice(
      bench,
      {
        "optional.py": python(
          "found",
          "sys.path.append(D)\ntry:\n    import extra as found\nexcept ImportError:\n    found = 0",
        ),
        "count.py": python(
          "count",
          'count = len(glob.glob(D + "/*.png"))\nopen(D + "/count.txt", "w").write(str(count))',
        ),
      },
      bench.disk.root,
      `cd ${bench.disk.root} && touch 2.png extra.py`,
    );
  },
);

testOnWorkbench(["python3"], "what a run misses in a temporary folder of its own is not watched", {
  "a.py": python(
    "1",
    `import tempfile
with tempfile.TemporaryDirectory() as folder:
    open(folder + "/made.txt", "w").close()
    assert not os.path.exists(folder + "/never.txt")
assert not os.path.exists(D + "/later.txt")`,
  ),
}, async (bench) => {
  await bench.run(`python3 a.py ${bench.disk.root}`);
  const { absent } = JSON.parse(bench.project.read(".git/cockpit/watched.json"));
  assert.deepEqual(Object.values(absent), [bench.disk.path("later.txt")]);
});
