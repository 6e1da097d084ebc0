// Each parser of ours, with a sample that it reads. `read` may refuse a text, and asserts what must hold for any other.

import assert from "node:assert/strict";
import { join } from "pathe";
import { readBlockers } from "../../lib/board/format/blockers.ts";
import { parseChecks } from "../../lib/board/format/checks_section.ts";
import { parseDecisions } from "../../lib/board/format/decisions_file.ts";
import { readHandover } from "../../lib/board/format/handover.ts";
import { readMilestone } from "../../lib/board/format/milestone.ts";
import { parseOutline } from "../../lib/board/format/outline.ts";
import { parseState } from "../../lib/board/format/state_file.ts";
import { parseSystem } from "../../lib/board/format/system_file.ts";
import { bodyOf } from "../../lib/board/format/task_list.ts";
import { readBacklog } from "../../lib/compat/import/trackers/backlog.ts";
import { readBeads } from "../../lib/compat/import/trackers/beads.ts";
import { readGitHub } from "../../lib/compat/import/trackers/github.ts";
import { parseJson } from "../../lib/compat/import/trackers/source.ts";
import { readSpecKit } from "../../lib/compat/import/trackers/spec_kit.ts";
import { readTaskMaster } from "../../lib/compat/import/trackers/task_master.ts";
import { maskText } from "../../lib/evidence/execute/secrets/text.ts";
import { maskWords } from "../../lib/evidence/execute/secrets/words.ts";
import { HookLog } from "../../lib/evidence/observe/hook_log.ts";
import { Observation } from "../../lib/evidence/observe/observation.ts";
import { Places } from "../../lib/evidence/observe/places.ts";
import { parsePlainScript } from "../../lib/evidence/observe/plain_script.ts";
import { StraceLog } from "../../lib/evidence/observe/strace_log.ts";
import { shellPaths } from "../../lib/evidence/record/shell_paths.ts";
import { numbersOfLine } from "../../lib/evidence/quotes/line_numbers.ts";
import { readLines } from "../../lib/evidence/quotes/markers.ts";
import { openDocument, readValue } from "../../lib/evidence/values/read_value.ts";
import { asSeen, Screen } from "../../lib/evidence/values/screen.ts";
import { settingsIn } from "../../lib/evidence/values/settings.ts";
import { numbersIn, statementsIn } from "../../lib/evidence/values/stated_numbers.ts";
import { escapeInline, quote, unescapeInline, unquote } from "../../lib/markdown/escape.ts";
import { scan } from "../../lib/markdown/scan.ts";
import { mergeFile } from "../../lib/merge/merge_file.ts";
import { openEvent, sealEvent } from "../../lib/store/ledger/event.ts";
import { parseThread } from "../../lib/threads/format/parse.ts";
import * as samples from "./samples.ts";

export interface Reader {
  sample: string;
  read(text: string): unknown;
}

const tracker = (path: string) => Deno.readTextFileSync(join(import.meta.dirname!, "../fixtures/trackers", path));

function readBoard(text: string) {
  const file = parseState(text, "state.md");
  assert.equal(new Set(file.tasks.map(({ id }) => id)).size, file.tasks.length, "two tasks have one id");
  return [file.tasks.map((task) => bodyOf(file, task)), readBlockers(file), readHandover(file), readMilestone(file)];
}

/** The other side has added a record, and ours a line. Both must be in the result, even if it has conflicts. */
function merging(path: string, base: string, addition: string): Reader {
  const theirs = base.replace(/^(?=- \[ \] Ship|### \[ADR-002|---\nEntry: codex)/m, addition);
  assert.notEqual(theirs, base);
  function read(text: string) {
    const at = text.indexOf("\n", text.length / 2) + 1;
    const ours = `${text.slice(0, at)}Added by us\n${text.slice(at)}`;
    const merged = mergeFile(path, [base, ours, theirs]).text;
    assert.match(merged, /Added by us/);
    assert.match(merged, /Added by them/);
  }
  return { sample: base, read };
}

function quoting(syntax: "markdown" | "latex", sample: string): Reader {
  function read(text: string) {
    for (const line of readLines(text, syntax).filter(({ markers }) => markers.length > 0)) {
      // `quotes --update` writes at these places.
      for (const { start, end } of numbersOfLine(line.text, syntax).flatMap(({ digits }) => digits ?? [])) {
        assert.equal(text.slice(line.start + start, line.start + end), line.text.slice(start, end));
        assert.match(line.text.slice(start, end), /^[\d.,{}\\ ]+$/);
      }
    }
  }
  return { sample, read };
}

async function cite(text: string, name: string, key: string) {
  const document = await openDocument(new TextEncoder().encode(text), name, { key });
  assert.notEqual(readValue(document, name, { key }).value, undefined);
}

/** A terminal's output arrives in pieces that may end anywhere. */
function readScreen(text: string) {
  let seen = "";
  const screen = new Screen((kept) => seen += kept);
  for (let at = 0; at < text.length; at += 7) screen.write(text.slice(at, at + 7));
  screen.flush();
  assert.equal(seen, asSeen(text));
}

async function readLog(name: string, text: string, read: (observation: Observation, folder: string) => Promise<void>) {
  const root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "cockpit-test-" }));
  try {
    Deno.writeTextFileSync(`${root}/${name}`, text.replaceAll("/project", root));
    await read(new Observation(new Places({ root, top: ".", env: {} }, { packages: [], stats: new Map() })), root);
  } finally {
    Deno.removeSync(root, { recursive: true });
  }
}

const SEALED = sealEvent({ ...samples.EVENT, via: "cli" });

export const READERS: Record<string, Reader> = {
  "Markdown's lines": {
    sample: samples.STATE,
    read(text) {
      const found = scan(text, "any.md").lines.map(({ start, end }) => text.slice(start, end)).join("");
      assert.equal(found.replace(/\s/g, ""), text.replace(/\s/g, ""));
    },
  },
  "escaped text": {
    sample: "Keep <!-- this --> and <\\!-- that --\\> &#13; &amp;#13;\r\n> as text",
    read(text) {
      assert.equal(unescapeInline(escapeInline(text)), text);
      assert.equal(unquote(quote(text)), text);
    },
  },
  "state.md": { sample: samples.STATE, read: readBoard },
  "decisions.md": { sample: samples.DECISIONS, read: (text) => parseDecisions(text, "decisions.md") },
  "system.md": { sample: samples.SYSTEM, read: (text) => [parseSystem(text, "s.md"), parseChecks(text, "s.md")] },
  "an outline": { sample: samples.OUTLINE, read: (text) => parseOutline(text, "plan.md") },
  "a thread": { sample: samples.THREAD, read: (text) => parseThread(text, "release.md") },
  "a merge of state.md": merging(
    ".context/state.md",
    samples.STATE,
    "- [ ] Added by them <!-- id:task-77777777 -->\n\n",
  ),
  "a merge of decisions.md": merging(".context/decisions.md", samples.DECISIONS, "### [ADR-003] Added by them\n\n"),
  "a merge of a thread": merging(".context/threads/release.md", samples.THREAD, samples.THEIR_ENTRY),
  "a key": { sample: "[model=a.b,seed=1].scores[-1]['top.1']", read: (key) => cite(samples.ROWS, "r.jsonl", key) },
  "JSON Lines": { sample: samples.ROWS, read: (text) => cite(text, "r.jsonl", "[model=a.b].seed") },
  "a table": { sample: samples.TABLE, read: (text) => cite(text, "r.csv", "[model=b].accuracy") },
  "a notebook": { sample: samples.NOTEBOOK, read: (text) => cite(text, "r.ipynb", "Out[1]") },
  "numbers in text": {
    sample: samples.CLAIM,
    read(text) {
      assert.ok(numbersIn(text).every(({ value }) => !Number.isNaN(value)));
      return [statementsIn(text), settingsIn(text)];
    },
  },
  "quotes in Markdown": quoting("markdown", samples.MARKDOWN_PAPER),
  "quotes in LaTeX": quoting("latex", samples.LATEX_PAPER),
  "a shell script": {
    sample: samples.SCRIPT,
    read: (text) => [parsePlainScript(text), shellPaths(text, { top: "/p", folder: "/p", variables: {} })],
  },
  "secrets": {
    sample: samples.COMMAND_WITH_SECRETS,
    read: (text) => [maskText(text), maskWords(["sh", "-c", text]), maskWords(text.split(" "))],
  },
  "a terminal's output": { sample: samples.TERMINAL, read: readScreen },
  "strace's log": {
    sample: samples.STRACE_LOG,
    read: (text) =>
      readLog("strace.log", text, async (observation, folder) => {
        const log = new StraceLog(observation, folder);
        await log.read(`${folder}/strace.log`);
        log.settle();
      }),
  },
  "the hooks' log": {
    sample: samples.HOOK_LOG,
    read: (text) =>
      readLog("hooks.log", text, async (observation, folder) => {
        const log = new HookLog(observation);
        await log.read(folder);
        log.finish();
      }),
  },
  "Beads": { sample: tracker(".beads/issues.jsonl"), read: (text) => readBeads(text, "issues.jsonl") },
  "GitHub's issues": {
    sample: tracker("issues.json"),
    read: (text) => readGitHub([parseJson(text, "issues.json")].flat(), "issues.json"),
  },
  "Task Master": {
    sample: tracker(".taskmaster/tasks/tasks.json"),
    read: (text) => readTaskMaster(parseJson(text, "tasks.json"), "tasks.json"),
  },
  "Backlog.md": {
    sample: tracker("backlog/tasks/task-1 - Accounts.md"),
    read: (text) => readBacklog([["task-1 - Accounts.md", text]]),
  },
  "Spec Kit": {
    sample: tracker("specs/001-login/tasks.md"),
    read: (text) => readSpecKit(text, "specs/001-login/tasks.md", "001-login"),
  },
  "a ledger line": {
    sample: SEALED.line,
    read: (line) => assert.deepEqual(openEvent(line, "any.jsonl"), line === SEALED.line ? SEALED.event : undefined),
  },
};
