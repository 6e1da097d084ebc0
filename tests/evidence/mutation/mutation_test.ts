// Edits one thing at a time, asks cockpit which claims still hold, and then runs everything afresh, without cockpit, to
// learn which values really changed. COCKPIT_TEST_MUTANTS=all tries every mutant in place of a sample.

import assert from "node:assert/strict";
import { openDocument, readValue } from "../../../lib/evidence/values/read_value.ts";
import { testNeeding } from "../../support/needs.ts";
import { Project } from "../../support/project.ts";
import { Study } from "../claims/study.ts";
import { cosmeticEditsOf, type Mutant, mutantsOf, sampleOf } from "./mutants.ts";
import { type Subject, SUBJECTS } from "./subjects.ts";

const FAILED = "the command failed";

function apply(project: Project, { path, text }: Pick<Mutant, "path" | "text">): void {
  if (text === null) Deno.removeSync(project.path(path));
  else project.write(path, text);
}

async function valueAt(project: Project, stdout: string, { path, ...selector }): Promise<unknown> {
  if (!path && !selector.match) return "the command succeeded";
  try {
    const bytes = new TextEncoder().encode(path ? project.read(path) : stdout);
    return readValue(await openDocument(bytes, path ?? "stdout", selector), "", selector).value;
  } catch {
    return "the value is gone";
  }
}

/** What each claim's evidence comes to in a clean checkout. */
async function trueValues({ files, steps }: Subject, mutant?: Mutant): Promise<unknown[]> {
  using project = Project.create(files, { git: false });
  if (mutant) apply(project, mutant);
  const values = [];
  for (const { command: [program, ...words], cites = [] } of steps) {
    const child = project.spawn(program, words);
    // A mutant can loop for ever.
    const deadline = setTimeout(() => child.kill("SIGKILL"), 30_000);
    const [{ code, stdout }] = await Promise.all([child.output(), child.stdin.close()]);
    clearTimeout(deadline);
    for (const cite of cites) {
      values.push(code === 0 ? await valueAt(project, new TextDecoder().decode(stdout), cite) : FAILED);
    }
  }
  return values;
}

async function recorded({ files, steps }: Subject, noTrace: boolean): Promise<Study> {
  const study = new Study(files, noTrace);
  for (const { command, cites = [] } of steps) {
    const { id } = await study.run(command);
    for (const cite of cites) await study.claim(id, cite.path, cite.key, { match: cite.match });
  }
  return study;
}

async function verdictsUnder(study: Study, { files }: Subject, mutant: Mutant) {
  apply(study.project, mutant);
  const { claims } = await study.call("claims");
  apply(study.project, { path: mutant.path, text: files[mutant.path] ?? null });
  return claims;
}

const alarms = (claims) => claims.flatMap(({ reasons }) => reasons.map(({ message }) => message));

for (const subject of SUBJECTS) {
  testNeeding(
    [...subject.needs, "strace"],
    `no claim stays valid when its value changes: ${subject.name}`,
    async () => {
      const { files, idle, additions, sample } = subject;
      using traced = await recorded(subject, false);
      using untraced = await recorded(subject, true);
      const studies = Object.entries({ "with strace": traced, "without strace": untraced });
      const original = await trueValues(subject);
      assert(!original.includes(FAILED) && !original.includes("the value is gone"), String(original));

      const idleEdits = idle.map(([path, from, to]) => ({
        name: `${path} idle`,
        path,
        text: files[path].replace(from, to),
      }));
      for (const edit of [...cosmeticEditsOf(files), ...idleEdits].filter(({ path, text }) => text !== files[path])) {
        for (const [mode, study] of studies) {
          assert.deepEqual(alarms(await verdictsUnder(study, subject, edit)), [], `${edit.name}, ${mode}`);
        }
      }
      assert(idleEdits.every(({ path, text }) => text !== files[path]));

      const all = mutantsOf(files);
      const mutants = [...Deno.env.get("COCKPIT_TEST_MUTANTS") === "all" ? all : sampleOf(all, sample), ...additions];
      const missed = [];
      let changes = 0;
      for (const mutant of mutants) {
        const changed = (await trueValues(subject, mutant)).map((value, at) => value !== original[at]);
        changes += changed.filter(Boolean).length;
        for (const [mode, study] of studies) {
          const claims = await verdictsUnder(study, subject, mutant);
          missed.push(...claims.flatMap(({ status }, at) => {
            return status === "valid" && changed[at] ? `${mutant.name}, ${mode}: claim ${at}` : [];
          }));
        }
      }
      console.log(`${subject.name}: ${mutants.length} mutants changed ${changes} values; ${missed.length} missed`);
      assert.deepEqual(missed, []);
      assert(changes >= mutants.length / 2, "too few mutants changed a value for the test to mean anything");
      for (const [mode, study] of studies) assert.deepEqual(alarms((await study.call("claims")).claims), [], mode);
    },
  );
}
