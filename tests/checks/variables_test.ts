// Variables that the project's code does not look up itself: a library, a schema or the interpreter does.

import assert from "node:assert/strict";
import { npmPackages } from "../e2e/real_programs/javascript_runners.ts";
import { installed } from "../evidence/runs/lab.ts";
import { listCheck, testOnWorkbench } from "../evidence/runs/workbench.ts";
import { Project } from "../support/project.ts";

const SETTINGS = installed("settings");
const PACKAGES = npmPackages("test-runners");

/** Each command passes, and fails once its variable is exported as "bad". */
async function assertEachFollows(bench, variableOf: Record<string, string>) {
  const { project } = bench;
  const lines = Object.keys(variableOf).map((command, at) => `- check${at}: \`${command}\``);
  project.write(".context/system.md", `## Checks\n\n${lines.join("\n")}\n`);
  await project.json(["verify", ...bench.noTrace ? ["--no-trace"] : []]);
  const states = async (env) => (await project.json(["status"], { env })).checks.map(({ state }) => state);
  const ofSession = { EDITOR: "vi", CI: "1", TERM_PROGRAM: "vscode", OMP_NUM_THREADS: "1", APPLE: "1" };
  assert.deepEqual(new Set(await states(ofSession)), new Set(["passing"]));
  for (const [at, [command, variable]] of Object.entries(variableOf).entries()) {
    const env = { [variable]: "bad" };
    assert.notEqual((await project.exec("sh", ["-c", command], { env })).code, 0, command);
    assert.notEqual((await states(env))[at], "passing", command);
  }
}

const CLICK = `import click
@click.command(context_settings={"auto_envvar_prefix": "SHOP"})
@click.option("--rate", envvar="RATE", default="1")
@click.option("--mode")
def main(rate, mode):
    assert "bad" not in (rate, mode)
    print("value", rate)
main()
`;

testOnWorkbench([SETTINGS], "a variable that a Python library reads for the project counts", {
  "options.py": CLICK,
  "fields.py": `from pydantic_settings import BaseSettings, SettingsConfigDict
class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="app_")
    batch_size: int = 1
Settings()
`,
  "expand.py": "import os\nassert os.path.expandvars('$STAGE/x') != 'bad/x'\n",
}, async (bench) => {
  await assertEachFollows(bench, {
    [`${SETTINGS.path} options.py`]: "RATE",
    [`${SETTINGS.path} options.py --rate 2`]: "SHOP_MODE",
    [`${SETTINGS.path} fields.py`]: "APP_BATCH_SIZE",
    [`${SETTINGS.path} expand.py`]: "STAGE",
  });
});

testOnWorkbench(
  [SETTINGS],
  "such a variable is a setting, which a rerun sets again",
  { "a.py": CLICK },
  async (bench) => {
    const { project } = bench;
    project.env.RATE = "3";
    const claim = await bench.claim(`${SETTINGS.path} a.py`);
    project.env.RATE = "4";
    await bench.run(`${SETTINGS.path} a.py`);
    assert.equal(await bench.verdict(claim), "valid", "a run with another setting is no repeat");
    delete project.env.RATE;
    bench.edit("a.py", "def main(rate, mode):", "def main(rate, mode):\n    str(rate)");
    await project.json(["rerun", claim, "--yes"]);
    assert.equal(await bench.verdict(claim), "valid");
  },
);

testOnWorkbench(["python3"], "a library that goes through all the names hides no later read", {
  "a.py": "import json, os\njson.dumps(os.environ, default=sorted)\nassert os.getenv('mode') == 'good'\n",
}, async (bench) => {
  bench.project.env.mode = "good";
  await assertEachFollows(bench, { "python3 a.py": "mode" });
});

testOnWorkbench([PACKAGES, "node"], "a variable that JavaScript gives to a schema or names to a library counts", {
  ".gitignore": "node_modules\n",
  "schema.cjs": 'const { z } = require("zod");\nz.object({ LEVEL: z.enum(["low"]).optional() }).parse(process.env);\n',
  "imported.mjs": 'import { env } from "node:process";\nif (env.REGION === "bad") throw 1;\n',
  "named.cjs": 'if (require("config").get("PORT") === "bad") throw 1;\n',
  "mode.cjs": 'if (require("config").get("NODE_" + "ENV") === "bad") throw 1;\n',
  "node_modules/config/package.json": '{ "version": "1.0.0" }',
  "node_modules/config/index.js": "exports.get = (name) => process.env[name];\n",
}, async (bench) => {
  await bench.prepare(`cp -r ${PACKAGES.path}/zod node_modules`);
  await assertEachFollows(bench, {
    "node schema.cjs": "LEVEL",
    "node imported.mjs": "REGION",
    "node named.cjs": "PORT",
    "node mode.cjs": "NODE_ENV",
  });
});

testOnWorkbench(
  ["python3"],
  "a pass that an exported PYTHONPATH or TZ allowed counts only with it, and a claim always",
  {
    ".gitignore": "__pycache__\n",
    "src/shop.py": "import time\nassert time.localtime(0).tm_hour == 9\n",
    "a.py": "import shop\nprint('value 1')\n",
  },
  async (bench) => {
    const { project } = bench;
    const { verify, state } = listCheck(bench, "python3 a.py");
    const plain = project.env;
    const stateWith = (env, where = project) => state(new Project(where.root, { ...plain, ...env }));
    project.env = { ...plain, PYTHONPATH: project.path("src"), TZ: "JST-9" };
    assert.equal(await verify(), 0);
    const claim = await bench.claim("python3 a.py");

    assert.equal(await stateWith({ PYTHONPATH: "src:/opt/debugger", TZ: "JST-9" }), "passing");
    assert.equal(await stateWith({ TZ: "JST-9" }), "outdated: it ran with PYTHONPATH exported");
    assert.equal(await stateWith({ PYTHONPATH: "src", TZ: "UTC0" }), "outdated: it ran with another value of TZ");
    assert.match(await stateWith({}, bench.clone()), /^outdated/);
    project.env = plain;
    assert.equal(await bench.verdict(claim), "valid");
    assert.doesNotMatch(bench.published(), /JST/);
  },
);

testOnWorkbench(["python3", "node", "make", "gcc"], "a variable counts however a script or a program spells its read", {
  ".gitignore": "a.out\n",
  "need.cjs": "module.exports = (name) => process.env[name];\n",
  "helper.cjs": 'if (require("./need.cjs")("BY_HELPER")) throw 1;\n',
  "chained.cjs": "if (process.env?.CHAINED) throw 1;\n",
  "taken.cjs": "const { env } = process;\nif (env.TAKEN) throw 1;\n",
  "isolated.py": "import os\nassert not os.environ.get('ISOLATED')\n",
  "prefix.py": "import os\nassert not [name for name in os.environ if name.startswith('JOB_')]\n",
  "Makefile": "ifdef STRICT\n$(error strict)\nendif\nall:\n\t$(LINK.c) a.c && ./a.out\n",
  "a.c": '#include <stdlib.h>\nconst char *NAME = "INDIRECT";\nint main() { return getenv(NAME) != 0; }\n',
}, async (bench) => {
  await assertEachFollows(bench, {
    "node helper.cjs": "BY_HELPER",
    "node chained.cjs": "CHAINED",
    "node taken.cjs": "TAKEN",
    "python3 -I isolated.py": "ISOLATED",
    "python3 prefix.py": "JOB_SIZE",
  });
  await assertEachFollows(bench, { "make": "STRICT", "make all": "INDIRECT", "make -s": "CC" });
});
