import assert from "node:assert/strict";
import { hashText } from "../../lib/base/hash.ts";
import { eventsOnTips } from "../../lib/sharing/committed_events.ts";
import { sealEvent } from "../../lib/store/ledger/event.ts";
import { fileHolding } from "../../lib/store/ledger/file_name.ts";
import { allFiles } from "../../lib/store/ledger/listing.ts";
import { callerIn } from "../support/in_process.ts";
import { Project } from "../support/project.ts";

const NOTES = {
  name: "notes",
  version: 1,
  types: ["note."],
  transient: true,
  initial: () => [],
  apply: (notes, { data }) => void notes.push(data.text),
};
const COPY = ".git/cockpit/cache/ledger/0000-1.txt";

const numbered = (prefix: string, count: number) => Array.from({ length: count }, (_, at) => `${prefix}${at}`);
const note = (project: Project, texts: string[]) =>
  callerIn(project).session().write((transaction) =>
    texts.forEach((text) => transaction.record("note.added", { text }))
  );
const notesIn = (project: Project) => callerIn(project).session().fold(NOTES);
const ledgerOf = (project: Project) => callerIn(project).workspace.ledger;
const firstFile = (project: Project) => allFiles(ledgerOf(project).listing).sort()[0];

/** Two files in the first folder, and one in the second. */
async function withOldFolder() {
  const project = Project.create();
  const texts = [numbered("a", 100), numbered("中", 100), numbered("c", 100)];
  for (const some of texts) await note(project, some);
  project.commit();
  assert.deepEqual(notesIn(project), texts.flat());
  return { project, texts: texts.flat() };
}

Deno.test("a new worktree opens no file of an old folder, whatever its line ends", async () => {
  const { project, texts } = await withOldFolder();
  using _ = project;
  project.git("config", "core.autocrlf", "true");
  using worktree = project.worktree("side");
  assert.match(worktree.read(`.context/ledger/${firstFile(worktree)}`), /\r\n/);
  const ledger = ledgerOf(worktree);
  const [opened, pathOf] = [new Set(), ledger.pathOf.bind(ledger)];
  ledger.pathOf = (file) => (opened.add(file.split("/")[0]), pathOf(file));
  assert.deepEqual(ledger.fold(NOTES), texts);
  assert.deepEqual([...opened], ["0001"]);
  assert.deepEqual([project.git("status", "--porcelain"), worktree.git("status", "--porcelain")], ["", ""]);
});

Deno.test("branches that differ in an old folder each see only their own events", async () => {
  using project = Project.create();
  await note(project, ["base"]);
  project.commit();
  using worktree = project.worktree("side");
  for (const [place, prefix] of [[project, "m"], [worktree, "s"]] as const) {
    await note(place, [prefix]);
    await note(place, numbered(prefix, 300));
  }
  for (let round = 0; round < 2; round++) {
    assert.deepEqual(notesIn(project), ["base", "m", ...numbered("m", 300)]);
    assert.deepEqual(notesIn(worktree), ["base", "s", ...numbered("s", 300)]);
  }
  Deno.removeSync(project.path(`.context/ledger/${firstFile(project)}`));
  assert.equal(notesIn(project)[0], "m");
});

Deno.test("a damaged copy is made again", async () => {
  const { project, texts } = await withOldFolder();
  using _ = project;
  const sound = project.read(COPY);
  for (const damaged of ["", "\0".repeat(500), sound.slice(0, 4000), sound.replace('"a7"', '"z7"'), sound.slice(65)]) {
    project.write(COPY, damaged);
    assert.deepEqual(notesIn(project), texts);
    assert.equal(project.read(COPY), sound);
  }
});

Deno.test("a copy hides no damage to the file itself, and recover still repairs it", async () => {
  const { project, texts } = await withOldFolder();
  using _ = project;
  const path = `.context/ledger/${firstFile(project)}`;
  const sound = project.read(path);
  project.write(path, sound.replace('"a7"', '"z7"'));
  assert.deepEqual(notesIn(project), texts);
  assert.deepEqual(ledgerOf(project).damage().map(({ line }) => line), [8]);
  assert.equal((await project.cli(["check"])).code, 1);
  await callerIn(project)("recover");
  assert.equal(project.read(path), sound);
});

Deno.test("a damaged file is not copied, so its repair shows", async () => {
  const { project, texts } = await withOldFolder();
  using _ = project;
  Deno.removeSync(project.path(COPY));
  const path = `.context/ledger/${firstFile(project)}`;
  project.write(path, project.read(path).replace('"a7"', '"z7"'));
  assert.deepEqual(notesIn(project), texts.toSpliced(7, 1));
  project.git("checkout", path);
  assert.deepEqual(notesIn(project), texts);
});

Deno.test("where the git directory cannot be written, the worktree keeps the copy", async () => {
  const { project, texts } = await withOldFolder();
  using _ = project;
  Deno.removeSync(project.path(".git/cockpit/cache"), { recursive: true });
  project.write(".git/cockpit/cache", "a file in the folder's place");
  assert.deepEqual(notesIn(project), texts);
  assert(project.exists(".context/.local/cache/ledger/0000-1.txt"));
});

Deno.test("a text has the same hash however much was hashed before it", async () => {
  const text = "é中😀\ud800\0";
  const expected = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text))).toHex();
  hashText("x".repeat(1 << 20));
  assert.equal(hashText(text), expected);
});

Deno.test("events come newest first through old folders, also from packs that reach back", async () => {
  using project = Project.create();
  for (let file = 0; file < 12; file++) await note(project, numbered(`f${file}-`, 140));
  const ledger = ledgerOf(project);
  const all = ledger.events(["*"]).reverse();
  assert.deepEqual([...ledgerOf(project).newestFirst()], all);
  assert.deepEqual([...ledgerOf(project).newestFirst(260)], all.slice(-260));
  assert.deepEqual([...ledgerOf(project).newestFirst(Infinity, '"F1-9"')].map(({ data }) => data.text), ["f1-9"]);
});

Deno.test("an old branch learns the same from the copies as from git", async () => {
  using project = Project.create();
  await note(project, ["base"]);
  project.commit();
  project.git("branch", "old");
  const events = Array.from(
    { length: 600 },
    (_, at) =>
      sealEvent({
        id: `ev-${at}`,
        clock: at + 2,
        time: "",
        actor: "a",
        via: "cli",
        type: "note.added",
        prev: null,
        data: {},
      }),
  );
  for (const { name, text } of events.map((one) => fileHolding([one]))) project.write(`.context/ledger/${name}`, text);
  project.commit();
  notesIn(project);
  project.git("checkout", "-q", "old");
  const onMain = async () => (await eventsOnTips(callerIn(project).workspace, ["main"])).map(({ line }) => line);
  assert(project.exists(COPY));
  assert.deepEqual(await onMain(), events.map(({ line }) => line));
  Deno.removeSync(project.path(".git/cockpit/cache"), { recursive: true });
  assert.deepEqual(await onMain(), events.map(({ line }) => line));
});

Deno.test("a snapshot names no old file, and still sees one come or go", () => {
  using project = Project.create();
  function add(clock: number) {
    const envelope = { id: `ev-${clock}`, clock, time: "", actor: "a", via: "cli", prev: null };
    const { name, text } = fileHolding([sealEvent({ ...envelope, type: "note.added", data: { text: clock } })]);
    project.write(`.context/ledger/${name}`, text);
    return `.context/ledger/${name}`;
  }
  const clocks = Array.from({ length: 600 }, (_, at) => 5 * at);
  const [first] = clocks.map(add);
  let applied = 0;
  const kept = { ...NOTES, transient: false, apply: (notes, event) => (applied++, NOTES.apply(notes, event)) };
  const fold = () => callerIn(project).session().fold(kept);
  fold();
  assert(!project.read(".context/.local/cache/fold-notes.json").includes(first.split("/").at(-1)));
  add(3000);
  assert.deepEqual([fold(), applied], [[...clocks, 3000], 601]);
  add(1);
  assert.deepEqual(fold().slice(0, 3), [0, 1, 5]);
  Deno.removeSync(project.path(first));
  assert.deepEqual(fold().slice(0, 2), [1, 5]);
});

Deno.test("a new worktree goes on from another's snapshot, unless it lacks one of those events", async () => {
  using project = Project.create();
  const [early, late] = [numbered("a", 1000), numbered("b", 10)];
  await note(project, early);
  project.commit();
  using behind = project.worktree("behind");
  await note(project, late);
  project.commit();
  let applied = 0;
  const kept = { ...NOTES, transient: false, apply: (notes, event) => (applied++, NOTES.apply(notes, event)) };
  const foldIn = (place) => (applied = 0, [callerIn(place).session().fold(kept), applied]);
  assert.deepEqual(foldIn(project), [[...early, ...late], 1010]);

  using ahead = project.worktree("ahead");
  await note(ahead, ["own"]);
  assert.deepEqual(foldIn(ahead), [[...early, ...late, "own"], 1]);
  assert.deepEqual(foldIn(behind), [early, 1000]);
  assert.deepEqual(foldIn(ahead), [[...early, ...late, "own"], 0]);
  assert.deepEqual(foldIn(project), [[...early, ...late], 0]);
});
