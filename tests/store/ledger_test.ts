import assert from "node:assert/strict";
import { hashText } from "../../lib/base/hash.ts";
import { stageLedger } from "../../lib/sharing/stage_ledger.ts";
import { allFiles } from "../../lib/store/ledger/listing.ts";
import { callerIn } from "../support/in_process.ts";
import { Project } from "../support/project.ts";

let applied = 0;
const NOTES = {
  name: "notes",
  version: 1,
  types: ["note."],
  initial: () => [],
  apply: (notes, { data }) => void (applied++, notes.push(data.text)),
};

const note = (project: Project, ...texts: string[]) =>
  callerIn(project).session().write((transaction) =>
    texts.forEach((text) => transaction.record("note.added", { text }))
  );
/** As a new process sees them. */
const notesIn = (project: Project) => callerIn(project).session().fold(NOTES);
const filesIn = (project: Project) =>
  allFiles(callerIn(project).workspace.ledger.listing).map((file) => `.context/ledger/${file}`).sort();
const damageIn = (project: Project) => callerIn(project).workspace.ledger.damage();

Deno.test("each write is a new file, and each event names the hash of the one before", async () => {
  using project = Project.create();
  await note(project, "a");
  await note(project, "b", "c");
  assert.equal(filesIn(project).length, 2);
  const events = filesIn(project).flatMap((file) => project.read(file).trim().split("\n")).map((line) =>
    JSON.parse(line)
  );
  assert.deepEqual(events.map(({ v, clock, prev }) => [v, clock, prev]), [[1, 1, null], [1, 2, events[0].hash], [
    1,
    3,
    events[1].hash,
  ]]);
  const { hash, ...unsealed } = events[2];
  assert.equal(hash, hashText(JSON.stringify(unsealed)));
});

Deno.test("a fold applies only new events, also in a new process and after packing", async () => {
  using project = Project.create();
  for (let count = 0; count < 30; count++) await note(project, `${count}`);
  notesIn(project);
  await note(project, "new");
  await stageLedger(callerIn(project).session());
  applied = 0;
  assert.equal(notesIn(project).length, 31);
  assert.equal(applied, 1);
  assert.equal(filesIn(project).length, 1);
  assert.deepEqual(project.git("diff", "--cached", "--name-only").split("\n"), filesIn(project));
});

Deno.test("a read misses no event when the files that it has listed are packed", async () => {
  using project = Project.create();
  for (const text of ["a", "b", "c"]) await note(project, text);
  const [folding, ranging] = [callerIn(project), callerIn(project)].map(({ workspace }) => workspace.ledger);
  for (const ledger of [folding, ranging]) assert.equal(allFiles(ledger.listing).length, 3);
  await stageLedger(callerIn(project).session());
  assert.deepEqual(folding.fold(NOTES), ["a", "b", "c"]);
  assert.deepEqual(ranging.from(0).map(({ data }) => data.text), ["a", "b", "c"]);
});

Deno.test("a read from the newest back misses no event when files are packed on its way", async () => {
  using project = Project.create();
  for (const text of ["a", "b", "c", "d"]) await note(project, text);
  const events = callerIn(project).workspace.ledger.newestFirst();
  assert.equal(events.next().value.data.text, "d");
  await stageLedger(callerIn(project).session());
  assert.deepEqual([...events].map(({ data }) => data.text), ["c", "b", "a"]);
});

for (const Collection of [Map, Set]) {
  Deno.test(`a state that is a ${Collection.name} comes back from its snapshot as one`, async () => {
    using project = Project.create();
    const byText = {
      ...NOTES,
      initial: () => new Collection(),
      apply(notes, { data }) {
        applied++;
        if (notes instanceof Map) notes.set(data.text, 1);
        else notes.add(data.text);
      },
    };
    await note(project, ...Array.from({ length: 30 }, (_, count) => `${count}`));
    const first = callerIn(project).session().fold(byText);
    applied = 0;
    assert.deepEqual([callerIn(project).session().fold(byText), first.size, applied], [first, 30, 0]);
  });
}

Deno.test("a running process follows checkouts and merges, and every clone folds the same order", async () => {
  using project = Project.create();
  const running = callerIn(project);
  const seen = () => running.session().fold(NOTES).join("");
  await note(project, "a");
  project.commit();
  project.git("checkout", "-qb", "side");
  await note(project, "s");
  project.commit();
  assert.equal(seen(), "as");
  project.git("checkout", "-q", "main");
  assert.equal(seen(), "a");
  await note(project, "m", "n");
  project.commit();
  assert.equal(seen(), "amn");
  project.git("merge", "-q", "--no-edit", "side");
  assert.match(seen(), /^a(sm|ms)n$/);
  assert.equal(seen(), notesIn(project).join(""));
  assert.deepEqual([...running.workspace.ledger.newestFirst()].reverse(), running.workspace.ledger.events(["*"]));
});

Deno.test("an event that stands in two files counts once", async () => {
  using project = Project.create();
  await note(project, "a");
  await note(project, "b");
  const [first] = filesIn(project);
  const copy = project.read(first);
  await stageLedger(callerIn(project).session());
  project.write(first, copy);
  assert.deepEqual(notesIn(project), ["a", "b"]);
  assert.equal((await callerIn(project)("log")).events.length, 2);
});

Deno.test("a line-end conversion alters nothing", async () => {
  using project = Project.create();
  await note(project, "a", "b");
  const [file] = filesIn(project);
  project.write(file, `\ufeff${project.read(file).replaceAll("\n", "\r\n")}`);
  assert.deepEqual([notesIn(project), damageIn(project)], [["a", "b"], []]);
});

Deno.test("a cut or a change at any byte is reported by file and line, and all other records load", async () => {
  using project = Project.create({}, { git: false });
  await note(project, "a", "中", "c");
  await note(project, "other");
  const [file] = filesIn(project);
  const whole = Deno.readFileSync(project.path(file));
  const lineAt = (at: number) => whole.subarray(0, at).filter((byte) => byte === 10).length;
  const texts = ["a", "中", "c"];
  for (let at = 0; at < whole.length - 1; at++) {
    project.write(file, whole.subarray(0, at));
    const kept = lineAt(at) + (whole[at] === 10 ? 1 : 0);
    assert.deepEqual(notesIn(project), [...texts.slice(0, kept), "other"], `cut at ${at}`);
    assert.deepEqual(
      damageIn(project).map(({ file, line }) => [`.context/ledger/${file}`, line]),
      [[file, kept + 1]],
      `cut at ${at}`,
    );

    project.write(file, whole.with(at, whole[at] ^ 2));
    // A changed line break joins two lines.
    assert.deepEqual(
      notesIn(project),
      [...texts.toSpliced(lineAt(at), whole[at] === 10 ? 2 : 1), "other"],
      `change at ${at}`,
    );
    assert.equal(damageIn(project)[0].line, lineAt(at) + 1, `change at ${at}`);
  }
});

Deno.test("recover repairs a damaged file from the journal, and a running process sees the repair", async () => {
  using project = Project.create();
  await note(project, "a", "b");
  const [file] = filesIn(project);
  const whole = project.read(file);
  project.write(file, whole.replace('"text":"b"', '"text":"x"'));
  const running = callerIn(project);
  assert.deepEqual(running.session().fold(NOTES), ["a"]);
  assert.match((await running("status")).brief, /^The ledger is damaged:\n.*jsonl:2: /);
  await callerIn(project)("recover");
  assert.equal(project.read(file), whole);
  assert.deepEqual(running.session().fold(NOTES), ["a", "b"]);
});

Deno.test("a ledger from a newer version is refused by name", async () => {
  using project = Project.create({
    ".context/ledger/0000/0000001-0000000000000000.jsonl": '{"v":2,"id":"ev-1","shape":"unknown"}\n',
  });
  for (
    const call of [callerIn(project)("status"), callerIn(project)("task add", { text: "a" })].map((call) =>
      call.catch((error) => error)
    )
  ) {
    assert.match((await call).message, /0000001-0+\.jsonl is in ledger format version 2/);
  }
});

Deno.test("broken caches are rebuilt silently", async () => {
  using project = Project.create();
  await note(project, ...Array.from({ length: 40 }, String));
  const before = notesIn(project);
  const caches = [...Deno.readDirSync(project.path(".context/.local/cache"))];
  assert(caches.length > 0);
  for (const junk of ["", '{"version":1,"val', "\0\0\0", "null", "[]"]) {
    for (const { name } of caches) project.write(`.context/.local/cache/${name}`, junk);
    assert.deepEqual(notesIn(project), before);
  }
});
