import assert from "node:assert/strict";
import { openLab } from "../oversight/lab.ts";
import { testNeeding } from "../support/needs.ts";

const WRITER = String.raw`import { writeFileSync as write } from "node:fs";
write("notes.txt", "loss: 0.25\napi_key: hunter2hunter2\n{\"token\": \"swordfish\"}\nhttps://me:opensesame@db.invalid/\n");
write("table.csv", "\ufeffmodel;1;password\r\n\"a;b\";0,10;letmein\r\n");
write("credentials.json", "{\"user\": \"hunter2\"}");
write("figure.png", Buffer.from([137, 80, 0, 1]));
write("weights.bin", Buffer.from([0, 1]));
write("long.log", "step\n".repeat(100000));
write("huge.txt", "x".repeat(5 << 20));
`;

testNeeding(["node"], "an output is shown as the run wrote it, without secrets, and nothing else is", async () => {
  using lab = await openLab({ "writer.mjs": WRITER });
  const { person, project } = lab;
  const { id } = await lab.agent("run", { command: ["node", "writer.mjs"] });
  const output = (path) => person("output", { id, path });
  const content = async (path) => (await output(path)).content;

  const text = 'loss: 0.25\napi_key: ***\n{"token": ***}\nhttps://***@db.invalid/\n';
  assert.deepEqual(await content("notes.txt"), { kind: "text", text, cut: false });
  assert.deepEqual((await content("table.csv")).rows, [["model", "1", "password"], ["a;b", "0,10", "***"]]);
  assert.deepEqual(await content("credentials.json"), { kind: "secret" });
  assert.deepEqual(await content("figure.png"), { kind: "image", type: "image/png", base64: "iVAAAQ==" });
  assert.deepEqual(await content("weights.bin"), { kind: "binary" });
  const long = await content("long.log");
  assert(long.cut && long.text.length < 200_000 && long.text.endsWith("step\n"));
  for (const path of ["judge.mjs", "writer.mjs", "../notes.txt", "constructor"]) {
    await assert.rejects(output(path), /recorded no output/);
  }

  assert.equal((await output("notes.txt")).since, "unchanged");
  project.write("notes.txt", "private words\n");
  project.write("huge.txt", "private words\n");
  Deno.removeSync(project.path("table.csv"));
  const [edited, uncopied, removed] = [await output("notes.txt"), await output("huge.txt"), await output("table.csv")];
  assert.deepEqual([edited.since, edited.content.text], ["changed", text]);
  assert.deepEqual([uncopied.since, uncopied.content], ["changed", { kind: "lost" }]);
  assert.deepEqual([removed.since, removed.content.kind], ["gone", "table"]);
});

const READER = "console.log(Number(process.env.GAIN) + Number(process.env.BIAS ?? 0), process.cwd());\n";

testNeeding(["node", "sh"], "a run's line repeats it in any shell, and there is none with a secret in it", async () => {
  using lab = await openLab({ "my lab/gain.mjs": READER });
  const { project, person } = lab;
  async function lineOf(...settings) {
    const words = ["run", ...settings.flatMap((setting) => ["--env", setting]), "--", "node", "gain.mjs"];
    await project.cli(words, { cwd: "my lab" });
    return (await person("show", { id: (await person("runs")).runs[0].id })).record.repeat;
  }
  const line = await lineOf("GAIN=2", "NOTE=it's $HOME");
  const { stdout } = await project.exec("sh", ["-c", line], { env: { BIAS: "100", GAIN: "7" } });
  assert.equal(stdout, `2 ${project.path("my lab")}\n`);
  assert.equal(await lineOf("GAIN=2", "API_TOKEN=hunter2hunter2"), null);
});
