import assert from "node:assert/strict";
import { hashText } from "../../../lib/base/hash.ts";
import { testOnWorkbench, Workbench } from "./workbench.ts";

const PRIVATE = {
  ".env": "DB_PASSWORD=summer2024\n",
  "db.json": '{"password": "hunter2"}\n',
  "keys.py": "def dsn_of_prod(): pass\n",
};

testOnWorkbench(["python3"], "the plain hash of a private file is never published, and its changes still count", {
  ...PRIVATE,
  ".gitignore": "db.json\nkeys.py\n",
  "a.py": "import keys, sys\nkeys.dsn_of_prod()\nfor path in sys.argv[1:]: open(path).read()\nprint('value 1')\n",
}, async (bench) => {
  const { project, disk } = bench;
  disk.write("outside.ini", "pin = 1234\n");
  const claim = await bench.claim(`python3 a.py .env db.json ${disk.path("outside.ini")}`);
  for (const line of ["cat .env", "grep -c . db.json", "sed -i s/summer/summer/ .env"]) await bench.run(line);

  // Someone forgot to ignore this one, but keeps it out of commits.
  Deno.removeSync(project.path(".env"));
  const [published, clone] = [bench.published(), bench.clone()];
  project.write(".env", PRIVATE[".env"]);
  const guesses = [...Object.entries(PRIVATE), ["outside.ini", "pin = 1234\n"]].flatMap(([path, text]) => {
    return [hashText(text), hashText(`${path}\0${hashText(text)}\0`)];
  });
  const ignoredTogether = ["db.json", "keys.py"].map((path) => `${path}\0${hashText(PRIVATE[path])}\0`).join("");
  const found = [...guesses, hashText(ignoredTogether), "dsn_of_prod"].filter((guess) => published.includes(guess));
  assert.deepEqual(found, []);

  for (const [path, text] of Object.entries(PRIVATE)) clone.write(path, text);
  assert.match(await bench.verdict(claim, clone), /^unverified: .env is private/);
  for (const [path, text] of Object.entries(PRIVATE)) {
    project.write(path, `${text}\n`);
    assert.match(await bench.verdict(claim), new RegExp(`^stale: ${path} changed`));
    project.write(path, text);
  }
  assert.equal(await bench.verdict(claim), "valid");
  bench.edit("db.json", "hunter2", "hunter3");
  assert.match((await project.json(["why", claim])).diffs[0].diff, /\+.*hunter3/);
});

Deno.test("a premise does not publish the plain hash of a private ground, and still sees it change", async () => {
  using bench = new Workbench({ ...PRIVATE, ".gitignore": "db.json\n" }, true);
  await bench.project.json(["premise", "The database is the test one", "--ground", "db.json", "--risk", "low"]);
  assert(!bench.published().includes(hashText(PRIVATE["db.json"])));
  const changed = async () => (await bench.project.json(["premise", "list"])).premises[0].changed_grounds;
  assert.deepEqual(await changed(), []);
  bench.edit("db.json", "hunter2", "hunter3");
  assert.deepEqual(await changed(), ["db.json"]);
});

testOnWorkbench(["python3"], "a small ignored file that a run wrote can be verified in another clone", {
  ".gitignore": "made.txt\n",
  "make.py": "open('made.txt', 'w').write('1')\n",
  "use.py": "print('value', open('made.txt').read())\n",
}, async (bench) => {
  await bench.run("python3 make.py");
  const claim = await bench.claim("python3 use.py");
  const clone = bench.clone();
  clone.write("made.txt", "1");
  assert.equal(await bench.verdict(claim, clone), "valid");
});

testOnWorkbench(["python3"], "a secret that a run tries as a path is not published", {
  ".gitignore": ".env\n",
  ".env": "fromTheFile",
  "argument.py": "import os, sys\nprint('value', os.path.exists(sys.argv[2] + '.py'), os.path.exists('extra.cfg'))\n",
  "file.py": "import os\nprint('value', os.path.exists(open('.env').read()))\n",
}, async (bench) => {
  const byArgument = await bench.claim("python3 argument.py --db-password hunter2");
  const byFile = await bench.claim("python3 file.py");
  assert.doesNotMatch(bench.published(), /hunter2|fromTheFile/);
  assert.match(bench.published(), /extra\.cfg/);
  for (const [claim, path] of [[byArgument, "hunter2.py"], [byFile, "fromTheFile"]]) {
    bench.project.write(path, "");
    assert.match(await bench.verdict(claim), new RegExp(`^stale: ${path} now exists`));
  }
});

testOnWorkbench(["python3"], "an ignored file that a run made from a secret cannot be guessed, and can be cited", {
  ".gitignore": ".env\nout.json\n",
  ".env": "hunter2",
  "a.py": `import json\njson.dump({'password': open('.env').read(), 'score': 1 + 1}, open('out.json', 'w'))\n`,
}, async (bench) => {
  const claims = [
    await bench.claim("python3 a.py", ["--path", "out.json", "--key", "score"]),
    await bench.claim("python3 a.py", ["--path", "out.json"]),
  ];
  const verdicts = () => Promise.all(claims.map((claim) => bench.verdict(claim)));
  bench.edit("a.py", "1 + 1", "2");
  await bench.project.cli(["rerun", "--yes"]);
  assert.deepEqual(await verdicts(), ["valid", "valid"]);
  assert(!bench.published().includes(hashText(bench.project.read("out.json"))));
  bench.edit("out.json", "2}", "3}");
  for (const verdict of await verdicts()) assert.match(verdict, /^stale: .*changed outside any run/);
});
