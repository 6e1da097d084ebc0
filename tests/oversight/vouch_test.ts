import assert from "node:assert/strict";
import { hashText } from "../../lib/base/hash.ts";
import { PIPELINE, refusalOf, Study, testStudy, testStudyBothWays } from "../evidence/claims/study.ts";
import { PYTHON } from "../evidence/runs/lab.ts";
import { testOnWorkbench } from "../evidence/runs/workbench.ts";
import { callerIn } from "../support/in_process.ts";
import { COCKPIT } from "../support/project.ts";
import { connectMcp, serve } from "../support/servers.ts";
import { atTerminal } from "../support/terminal.ts";

/** Reads the preview, and vouches for its diff. */
async function vouchThrough(call, input) {
  const { diff } = await call("vouch", { id: input.id, preview: true });
  return await call("vouch", { diff, ...input });
}

function vouch(study: Study, id: string, more = {}) {
  return vouchThrough(callerIn(study.project, "owner", { via: "http" }), { id, reason: "Same sum", ...more });
}

const harmlessEdit = (study: Study) => study.edit("grader.py", "sum(values)", "sum(list(values))");

async function reasonsOf(study: Study, id: string): Promise<string> {
  const { status, reasons } = await study.judged(id);
  return [status, ...reasons.map(({ message }) => message)].join(": ");
}

testStudyBothWays("a vouched claim is valid, says so, and goes stale at the next change", PIPELINE, async (study) => {
  const { claim, score } = await study.pipeline();
  const beside = await study.claim(score, "results.json", "test.n");
  const above = (await study.call("claim", { text: "So it works", rests_on: [claim] })).id;
  assert.match(await refusalOf(vouch(study, claim)), /is valid/);
  harmlessEdit(study);
  study.edit("prepare.py", "line.strip()", "line.strip().strip()");
  assert.match(await refusalOf(vouch(study, above)), new RegExp(`settle that claim first`));

  const { status, diff, diffs } = await vouch(study, claim);
  assert.deepEqual([status, diffs.map(({ path }) => path)], ["valid", ["grader.py", "prepare.py"]]);
  const mark = `vouched for by owner, diff ${diff}`;
  assert.deepEqual((await study.judged(claim)).caveats, [mark]);
  assert.deepEqual([await study.status(above), (await study.judged(above)).caveats], ["valid", [`${claim} ${mark}`]]);
  assert.deepEqual([await study.status(beside), (await study.call("why", { id: score })).status], ["stale", "stale"]);
  assert.match(
    (await study.call("show", { id: claim })).text,
    /owner vouched at .* Same sum.*\+ +return round\(sum\(list/s,
  );

  for (
    const [path, from, to] of [["grader.py", "def mean", "# A comment\ndef mean"], [
      "grader.py",
      "return 1",
      "return 2",
    ]]
  ) {
    const undo = study.edit(path, from, to);
    assert.equal(await study.status(claim), "valid", to);
    undo();
  }
  for (
    const [path, from, to] of [["grader.py", ", 3)", ", 1)"], ["score.py", "else 1", "else 2"], [
      "raw.txt",
      "0.5",
      "0.1",
    ]]
  ) {
    const undo = study.edit(path, from, to);
    assert.deepEqual([await study.status(claim), await study.status(above)], ["stale", "stale"], to);
    assert.equal((await study.judged(claim)).vouched, undefined);
    undo();
    assert.equal(await study.status(claim), "valid");
  }
  assert.deepEqual((await study.call("rerun", { id: claim, yes: true })).renewed, [claim]);
  assert.equal((await study.judged(claim)).caveats, undefined);
});

testStudyBothWays("a vouch ends when something changes that only the edited code reaches", {
  ...PIPELINE,
  ".gitignore": "private/\n",
  "helpers/scale.py": "from helpers.factor import FACTOR\n",
  "helpers/factor.py": "FACTOR = 1\n",
  "private/offset-7731.txt": "0",
  "elsewhere.py": "X = 1\n",
}, async (study) => {
  study.project.commit();
  const { claim } = await study.pipeline();
  study.edit(
    "grader.py",
    "    return round(",
    `    from helpers.scale import FACTOR
    return int(open("private/offset-7731.txt").read()) + unused() * FACTOR * round(`,
  );
  study.edit("helpers/factor.py", "= 1", "= 1.0");
  study.project.write("score.py", `${PIPELINE["score.py"]}# Nothing runs this line.\n`);
  study.edit("elsewhere.py", "1", "3");
  const { diffs } = await vouch(study, claim);
  assert.deepEqual(diffs.map(({ path }) => path), ["grader.py", "score.py", "helpers/factor.py"]);
  study.edit("elsewhere.py", "3", "2");
  assert.equal(await study.status(claim), "valid");
  for (
    const [path, from] of [["grader.py", "return 1"], ["helpers/factor.py", "= 1"], ["private/offset-7731.txt", "0"]]
  ) {
    const undo = study.edit(path, from, `${from}5`);
    assert.match(await reasonsOf(study, claim), /^stale.*is not as it was when owner vouched/, path);
    undo();
  }
});

testStudyBothWays("a vouch covers exactly the diff that was read, however many files it has", {
  ...Object.fromEntries(Array.from({ length: 25 }, (_, at) => [`data/${at}.txt`, "1\n"])),
  "sum.sh": "echo total $(cat data/* | wc -l)\n",
}, async (study) => {
  const { id: run } = await study.run("sh sum.sh");
  const claim = await study.claim(run, undefined, undefined, { match: "total (\\d+)" });
  for (let at = 0; at < 24; at++) study.edit(`data/${at}.txt`, "1", "2");
  const preview = await study.call("vouch", { id: claim, preview: true });
  assert.deepEqual([preview.status, preview.diffs.length], ["stale", 24]);
  const undo = study.edit("data/24.txt", "1", "1\n1");
  assert.match(await refusalOf(vouch(study, claim, { diff: preview.diff })), /no longer those/);
  undo();
  assert.equal((await vouch(study, claim, { diff: preview.diff })).status, "valid");

  using clone = study.clone();
  for (const place of [study, clone]) {
    assert.equal(await place.status(claim), "valid");
    for (const path of ["data/24.txt", "data/3.txt", "data/new.txt"]) {
      const before = place.project.exists(path) ? place.project.read(path) : undefined;
      place.project.write(path, "9\n9\n");
      assert.equal(await place.status(claim), "stale", path);
      if (before) place.project.write(path, before);
      else place.remove(path);
    }
  }
});

testStudyBothWays("a vouch travels with the ledger, and holds only for the same content", PIPELINE, async (study) => {
  const { claim } = await study.pipeline();
  study.project.commit();
  harmlessEdit(study);
  await vouch(study, claim);
  using clone = study.clone();
  using worktree = new Study(study.project.worktree("other"), study.noTrace);
  for (const place of [clone, worktree]) {
    const { status, vouched } = await place.call("why", { id: claim });
    assert.deepEqual([status, vouched.by], ["valid", "owner"]);
    assert.match(vouched.diffs[0].diff, /^\+.*sum\(list\(values\)\)/m);
    place.edit("grader.py", "sum(list(values))", "max(values)");
    assert.equal(await place.status(claim), "stale");
  }
});

testStudyBothWays("a vouched edit can be committed while a later one stays unstaged", PIPELINE, async (study) => {
  const { project } = study;
  const { claim } = await study.pipeline();
  project.commit();
  const stagedAlone = async () => {
    project.git("add", "grader.py");
    const undo = study.edit("grader.py", "round(", "1 + round(");
    const { code } = await project.cli(["check", "--hook", "git"]);
    undo();
    return code;
  };
  harmlessEdit(study);
  assert.equal(await stagedAlone(), 1);
  await vouch(study, claim);
  assert.equal(await stagedAlone(), 0);
  study.edit("grader.py", "sum(list(", "max(list(");
  assert.equal(await stagedAlone(), 1);
});

testStudyBothWays("a change that cannot be shown is not vouched for", PIPELINE, async (study) => {
  const { claim } = await study.pipeline();
  harmlessEdit(study);
  using clone = study.clone();
  assert.match(await refusalOf(vouch(clone, claim)), /grader\.py cannot be .*lacks the old text/);
  study.project.write("raw.txt", "0.6\n".repeat(5000));
  assert.match(await refusalOf(vouch(study, claim)), /raw\.txt cannot be .*too many lines/);
});

testStudyBothWays("a vouch holds through a comment in parsed data, and in a clone that converts line ends", {
  "settings.toml": "workers = 1\nscale = 2\n",
  "notes.txt": "one\n",
  "a.py":
    "import tomllib\nopen('notes.txt').read()\nprint('value', tomllib.load(open('settings.toml', 'rb'))['scale'])\n",
}, async (study) => {
  const claim = await study.claim(await study.python("a.py"), undefined, undefined, { match: "value (.*)" });
  study.edit("settings.toml", "workers = 1", "workers = 8");
  study.edit("notes.txt", "one", "two");
  await vouch(study, claim);
  study.edit("settings.toml", "workers", "# One for each core\nworkers");
  using clone = study.clone();
  clone.project.git("config", "core.autocrlf", "true");
  clone.remove("notes.txt");
  clone.project.git("checkout", "notes.txt");
  assert.equal(clone.project.read("notes.txt"), "two\r\n");
  for (const place of [study, clone]) {
    assert.equal(await place.status(claim), "valid");
    place.edit("settings.toml", "scale = 2", "scale = 3");
    assert.equal(await place.status(claim), "stale");
  }
});

const NOISY = {
  "a.py": `import json, os
def score():
    return float(open('.git/noise').read()) if os.path.exists('.git/noise') else 0.91
json.dump({'acc': score()}, open('r.json', 'w'))
`,
};

async function noisyClaim(study: Study, more = {}): Promise<string> {
  return await study.claim(await study.python("a.py"), "r.json", "acc", { text: "Accuracy is 0.91", ...more });
}

for (const [noise, outcome] of [["0.5", /gave 0\.5/], ["no number", /failed with exit code 1/]] as const) {
  testStudyBothWays(`no vouch outweighs a later run that ${outcome.source}`, NOISY, async (study) => {
    const runWithNoise = async () => {
      study.project.write(".git/noise", noise);
      await study.run([PYTHON, "a.py"], { mayFail: true });
      study.remove(".git/noise");
    };
    const [first, second] = [await noisyClaim(study), await noisyClaim(study)];
    study.edit("a.py", "else 0.91", "else 0.91 + 0");
    await vouch(study, first);
    await runWithNoise();
    using clone = study.clone();
    for (const place of [study, clone]) assert.match(await reasonsOf(place, first), outcome);
    assert.match(await refusalOf(vouch(study, second)), outcome);
    study.project.write("a.py", `${study.project.read("a.py")}print()\n`);
    assert.match(await refusalOf(vouch(study, second)), outcome);

    const contradictedBeforeEdit = await noisyClaim(study);
    await runWithNoise();
    study.edit("a.py", "+ 0", "+ 0.0");
    assert.match(await refusalOf(vouch(study, contradictedBeforeEdit)), outcome);
  });
}

testStudyBothWays("an experiment that was undone does not stand in the way of a vouch", NOISY, async (study) => {
  const claim = await noisyClaim(study);
  const undo = study.edit("a.py", "else 0.91", "else 0.5");
  await study.python("a.py");
  undo();
  study.edit("a.py", "else 0.91", "else 0.91 + 0");
  assert.equal((await vouch(study, claim)).status, "valid");
});

testOnWorkbench(["python3"], "a vouch for one version of a package covers no other", {
  "a.py": "import tool\nprint('value', tool.X)",
}, async (bench) => {
  const install = (version: string) => {
    Deno.removeSync(bench.disk.path("site-packages"), { recursive: true });
    bench.disk.write("site-packages/tool.py", "X = 1");
    bench.disk.write(`site-packages/tool-${version}.dist-info/METADATA`, `Name: tool\nVersion: ${version}\n`);
    bench.disk.write(`site-packages/tool-${version}.dist-info/RECORD`, "tool.py,,\n");
  };
  bench.disk.write("site-packages/.keep", "");
  bench.project.env.PYTHONPATH = bench.disk.path("site-packages");
  install("1.0");
  const id = await bench.claim("python3 a.py");
  install("1.1");
  await using server = await serve(bench.project);
  const { status, packages } = await vouchThrough(server.call, { id, reason: "A patch for Windows" });
  assert.deepEqual([status, packages], ["valid", ["the package tool was 1.0, and is now 1.1"]]);
  install("2.0");
  assert.match(await bench.verdict(id), /^stale/);
});

testStudyBothWays("no vouch covers an edited value, a retraction or a rejected premise", NOISY, async (study) => {
  const base = await noisyClaim(study);
  const premise = (await study.call("premise", { text: "The labels are right" })).id;
  const [leaning, resting] = [
    await noisyClaim(study, { premises: [premise] }),
    await noisyClaim(study, { rests_on: [base] }),
  ];
  study.edit("a.py", "else 0.91", "else 0.91 + 0");
  const undo = study.edit("r.json", "0.91", "0.99");
  assert.match(await refusalOf(vouch(study, base)), /changed outside any run/);
  undo();
  for (const id of [base, leaning, resting]) assert.equal((await vouch(study, id)).status, "valid");
  const undoAgain = study.edit("r.json", "0.91", "0.99");
  assert.match(await reasonsOf(study, base), /^stale.*changed outside any run/);
  undoAgain();

  await study.call("retract", { id: base });
  await study.call("premise", { id: premise, verdict: "rejected" });
  assert.deepEqual([await study.status(base), (await study.judged(base)).caveats], ["retracted", undefined]);
  assert.match(await refusalOf(vouch(study, base)), /is retracted/);
  assert.match(await refusalOf(vouch(study, resting)), /was retracted/);
  assert.match(await refusalOf(vouch(study, leaning)), /was rejected/);
});

testStudyBothWays("replay shows a claim before, under and after its vouch", PIPELINE, async (study) => {
  const { claim } = await study.pipeline();
  await study.call("claim", { text: "So it works", rests_on: [claim] });
  const revert = harmlessEdit(study);
  await vouch(study, claim);
  const undo = study.edit("score.py", "else 1", "else 2");
  await study.call("claims");
  undo();
  await study.call("claims");
  assert.equal((await study.call("vouch", { id: claim, undo: true })).status, "stale");
  await vouch(study, claim);
  revert();
  await study.call("claims");

  const states = [];
  const { events } = await study.call("log", { kind: "claim", limit: 100 });
  for (const { id: at } of events.toSorted((a, b) => a.clock - b.clock).slice(1)) {
    const [own, above] = (await study.call("claims", { at })).claims;
    assert.equal(above.status, own.status);
    states.push(own.vouched ? `${own.status} by vouch` : own.status);
  }
  const [valid, stale, vouched] = ["valid", "stale", "valid by vouch"];
  assert.deepEqual(states.filter((state, at) => state !== states[at - 1]), [
    valid,
    stale,
    vouched,
    stale,
    vouched,
    stale,
    vouched,
    valid,
  ]);
});

testOnWorkbench(
  ["python3"],
  "a person vouches at a terminal or over HTTP, and that settles the question",
  NOISY,
  async (bench) => {
    const { project } = bench;
    const id = await bench.claim("python3 a.py", ["--path", "r.json", "--key", "acc"]);
    project.commit();
    bench.edit("a.py", "else 0.91", "else 0.91 + 0");
    await project.cli(["status"]);
    const [question] = (await project.json(["decisions"])).decisions;

    const words = ["vouch", id, "--reason", "It adds nothing"];
    assert.match((await project.cli(words)).stderr, /Only a person.*cockpit decide/s);
    assert.match((await atTerminal(project, ["env", "CLAUDECODE=1", COCKPIT, ...words])).screen, /Only a person/);
    await using mcp = await connectMcp(project, { args: ["--tools", "all"] });
    assert.match(
      JSON.stringify(await mcp.call("cockpit_vouch", { id, reason: "Trust me" })),
      /Only a person.*cockpit_decide/,
    );
    assert.match(await mcp.text("cockpit_vouch", { id, preview: true }), /0\.91 \+ 0/);
    assert.match(await bench.verdict(id), /^stale/);

    const { screen } = await atTerminal(project, [COCKPIT, ...words, "--as", "owner"]);
    assert.match(screen, new RegExp(`0\\.91 \\+ 0.*It is valid.*That settles ${question.id}`, "s"));
    for (const command of ["claims", "status"]) {
      assert.match(
        (await project.cli([command])).stdout,
        /vouched for.* by owner/,
      );
    }
    assert.equal((await project.cli(["check"])).code, 0);

    bench.edit("a.py", "+ 0", "+ 0.0");
    await using server = await serve(project);
    assert.equal((await vouchThrough(server.call, { id, reason: "Nor does this" })).status, "valid");
  },
);

testOnWorkbench(["python3"], "a vouch publishes no text, and neither name nor plain hash of an ignored file", {
  ".gitignore": "private/\n",
  "private/settings.txt": "pin=1111\n",
  "a.py":
    "import glob\nKEY = 'old-secret'\nprint('value', len([open(path).read() for path in glob.glob('private/*')]) > 0)\n",
}, async (bench) => {
  const { project } = bench;
  const id = await bench.claim("python3 a.py");
  bench.edit("private/settings.txt", "1111", "2222");
  bench.edit("a.py", "'old-secret'", "open('private/new-name.txt').read()");
  project.write("private/new-name.txt", "pin=3333\n");
  const { diffs, status } = await vouch(bench, id, { reason: "Only keys" });
  assert.deepEqual([status, JSON.stringify(diffs).includes("pin=2222")], ["valid", true]);
  const vouched = bench.published().split("\n").find((line) => line.includes('"claim.vouched"'))!;
  for (const secret of ["old-secret", "new-name", "pin=", hashText("pin=2222\n"), hashText("pin=3333\n")]) {
    assert(!vouched.includes(secret), secret);
  }
  assert.doesNotMatch(await bench.verdict(id, bench.clone()), /^valid/);
  bench.edit("private/new-name.txt", "3333", "4444");
  assert.match(await bench.verdict(id), /^stale/);
});

testStudy("a vouch ends when a file changes that the edit reaches by a computed path", {
  "a.py": "import os\nTABLES = 'tables'\nK = 1\nopen(f'parts/p{K}.txt').read()\nprint('value 1')\n",
  ...Object.fromEntries(
    ["d/k1.txt", "d/other.txt", "tables/a.csv", "parts/p1.txt", "parts/p2.txt", "notes/n.txt"].map((it) => [it, "1"]),
  ),
}, async (study) => {
  const { id } = await study.call("claim", { text: "It holds", run: await study.python("a.py"), match: "value (.*)" });
  study.edit("a.py", "K = 1", 'K = 2\nopen("d/k%d.txt" % 1).read()\nprint("%d items" % len(os.listdir(TABLES)))');
  await vouch(study, id);
  const statusAfterWriting = async (path) => {
    const existed = study.project.exists(path);
    study.project.write(path, "2");
    const status = await study.status(id);
    if (existed) study.project.write(path, "1");
    else study.remove(path);
    return status;
  };
  for (const path of ["d/k1.txt", "tables/a.csv", "tables/new.csv", "parts/p2.txt"]) {
    assert.equal(await statusAfterWriting(path), "stale", path);
  }
  for (const path of ["d/other.txt", "notes/n.txt", "new.txt"]) {
    assert.equal(await statusAfterWriting(path), "valid", path);
  }
});
