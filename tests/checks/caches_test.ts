// Checks that read what earlier runs wrote: caches that cockpit does not know by name, snapshots and data.

import assert from "node:assert/strict";
import { testNeeding } from "../support/needs.ts";
import { Project } from "../support/project.ts";
import { checkOf, edit, shop, verify } from "./shop.ts";

/** Reads a file only if its time is not in the cache. */
const LINTER = `import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
const path = process.argv[2];
const cache = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
for (const name of ["a.txt", "b.txt", "c.md"]) {
  const time = String(Reflect.get(statSync(name), "ctimeMs"));
  if (cache[name] !== time && readFileSync(name, "utf8").includes("bad")) process.exit(1);
  cache[name] = time;
}
writeFileSync(path, JSON.stringify(cache));
console.log("value", 3);
`;
const FILES = { "lint.js": LINTER, "a.txt": "", "b.txt": "", "c.md": "", ".gitignore": "*.store\n" };

for (const mode of [[], ["--no-trace"]]) {
  for (const place of ["inside", "outside", "inside, behind a shell script"]) {
    testNeeding(["node"], `a check with a cache ${place} passes again after each edit ${mode}`, async () => {
      using disk = Project.create({}, { git: false });
      const lint = `node lint.js ${place === "outside" ? disk.path("lint.store") : "lint.store"}`;
      const command = place.includes("shell") ? "sh lint.sh" : lint;
      using project = shop(`- lint: \`${command}\``, { ...FILES, "lint.sh": `${lint}\n` });
      for (const text of ["one", "two", "three"]) {
        project.write("a.txt", text);
        const { code, checks } = await verify(project, ...mode);
        assert.equal(code, 0, checks[0].reason);
      }

      // The last run never opened these.
      for (const path of ["b.txt", "c.md"]) {
        project.write(path, "bad");
        assert.equal((await checkOf(project)).state, "outdated", path);
        project.write(path, "");
      }
      const { state, run } = await checkOf(project);
      assert.equal(state, "passing");
      const { code, stderr } = await project.cli(["claim", "It holds", "--run", run, "--match", "value (.*)"]);
      assert.deepEqual([code, /reused .*lint\.store/.test(stderr)], [1, true], stderr);
    });
  }

  testNeeding(["node"], `a check takes a snapshot as given, whichever run wrote it ${mode}`, async () => {
    using project = shop("- test: `node snap.js`", {
      "snap.js": `import fs from "node:fs";
        import { add } from "./lib.js";
        if (process.argv[2]) fs.writeFileSync("snapshot.txt", String(add(1, 2)));
        else if (fs.readFileSync("snapshot.txt", "utf8") !== String(add(1, 2))) process.exit(1);
        console.log("value", 3);`,
    });
    await project.json(["run", ...mode, "--", "node", "snap.js", "update"]);
    edit(project, "lib.js", "a + b", "b + a");
    const { code, checks: [{ run }] } = await verify(project, ...mode);
    assert.equal(code, 0);
    const { stderr } = await project.cli(["claim", "It holds", "--run", run, "--match", "value (.*)"]);
    assert.match(stderr, /reused snapshot\.txt/);
    project.write("snapshot.txt", "4");
    assert.equal((await checkOf(project)).state, "outdated");
  });

  testNeeding(["node"], `a check still rests on the step that made its data ${mode}`, async () => {
    using project = shop("- test: `node use.js`", {
      ".gitignore": "*.store\n",
      "make.js": 'import fs from "node:fs";\nfs.writeFileSync("data.store", "1");\n',
      "use.js": 'import fs from "node:fs";\nfs.readFileSync("data.store");\n',
    });
    await project.json(["run", ...mode, "--", "node", "make.js"]);
    assert.equal((await verify(project, ...mode)).code, 0);
    project.write("make.js", project.read("make.js").replace('"1"', '"2"'));
    assert.match((await verify(project, ...mode)).checks[0].reason, /make\.js changed/);
  });
}
