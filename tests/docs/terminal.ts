import assert from "node:assert/strict";
import type { Project } from "../support/project.ts";

const ID = /\b(?:task|run|claim|decision|report|stage|premise)-[0-9a-z]{8}\b/g;
/** How the output of a command that exits with 1 starts one of its lines. */
const FAILURE = /^(Failed:|Still stale:|Not passing:|error:|cockpit: this commit breaks)/m;

export const TERMINAL_NEEDS = ["python3", "script", { name: "util-linux", present: Deno.build.os === "linux" }];

export interface Block {
  language: string;
  /** The name after the language, where the block creates or edits a file. */
  file: string;
  text: string;
}

export function codeBlocks(page: string): Block[] {
  const blocks = page.matchAll(/^```(\w+) ?(.*)\n([^]*?)^```/gm);
  return Array.from(blocks, ([, language, file, text]) => ({ language, file, text }));
}

/** Does what a page tells its reader to do, and compares what happens with what the page shows. */
export class Terminal {
  /** The page's ids stand for those that this run makes. Each is learnt where the page first shows it. */
  private readonly realIds = new Map<string, string>();
  /** Relative to the project. */
  folder = ".";

  constructor(private readonly project: Project) {}

  /** Saves the block as its file, or replaces one line of the file if the block is a diff. */
  save({ language, file, text }: Block): void {
    if (language !== "diff") return this.project.write(file, text);
    const [before, after] = text.split("\n").map((line) => line.slice(1));
    const old = this.project.read(file);
    assert.ok(old.includes(before), `${file} has no line "${before}"`);
    this.project.write(file, old.replace(before, after));
  }

  /** Each line of `expected` must be a line of the output, in that order. "…" is any text. */
  async run(commands: string, expected: string): Promise<void> {
    const script = `set -e\n${this.withRealIds(commands)}`;
    const options = { env: { NO_COLOR: "1", SHELL: "/bin/sh" }, cwd: this.folder };
    const { code, stdout } = await this.project.exec("script", ["-qec", script, "/dev/null"], options);
    assert.equal(code, FAILURE.test(expected) ? 1 : 0, `${commands}\n${stdout}`);
    // A line of progress is drawn over by what follows it.
    this.match(expected, stdout.replaceAll("\r\n", "\n").replace(/^[^\n]*\r\p{Cc}\[K/gmu, ""));
  }

  private withRealIds(text: string): string {
    return text.replace(ID, (shown) => this.realIds.get(shown) ?? shown);
  }

  private match(expected: string, output: string): void {
    const lines = output.split("\n").map(withSingleSpaces).values();
    for (const line of expected.split("\n").filter((line) => line !== "…" && line !== "")) {
      const unknown = (line.match(ID) ?? []).filter((shown) => !this.realIds.has(shown));
      const pieces = withSingleSpaces(this.withRealIds(line)).split(new RegExp(`(${["…", ...unknown].join("|")})`));
      const pattern = pieces.map((piece, at) => at % 2 === 0 ? RegExp.escape(piece) : piece === "…" ? ".*" : "(\\S+)");
      const found = lines.map((actual) => actual.match(`^${pattern.join("")}$`)).find(Boolean);
      assert.ok(found, `Expected "${line}" in:\n${output}`);
      unknown.forEach((shown, at) => this.realIds.set(shown, found[at + 1].match(ID)![0]));
    }
  }
}

/** Column widths depend on the ids and times in them. Indentation is kept. */
function withSingleSpaces(line: string): string {
  return line.replace(/(?<=\S) +/g, " ");
}
