import assert from "node:assert/strict";
import tutorial from "../../docs/tutorial.md" with { type: "text" };
import { projectWithCockpit } from "../support/installed.ts";
import { testNeeding } from "../support/needs.ts";
import { serve } from "../support/servers.ts";

const ID = /\b(?:task|run|claim|decision)-[0-9a-z]{8}\b/g;

/** The page's ids stand for those that this run makes; each is learnt where the page first shows it. */
class Ids {
  private readonly real = new Map<string, string>();

  fill(text: string): string {
    return text.replace(ID, (shown) => this.real.get(shown) ?? shown);
  }

  /** Each line of `expected` must be a line of `output`, in that order. "…" is any text. */
  match(expected: string, output: string): void {
    const lines = output.split("\n").map((line) => line.replace(/(?<=\S) +/g, " ")).values();
    for (const line of expected.trimEnd().split("\n").filter((line) => line !== "…")) {
      const unknown = (line.match(ID) ?? []).filter((shown) => !this.real.has(shown));
      const pieces = this.fill(line).replace(/(?<=\S) +/g, " ").split(new RegExp(`(${["…", ...unknown].join("|")})`));
      const pattern = pieces.map((piece, at) => at % 2 === 0 ? RegExp.escape(piece) : piece === "…" ? ".*" : "(\\S+)");
      const found = lines.map((actual) => actual.match(`^${pattern.join("")}$`)).find(Boolean);
      assert.ok(found, `Expected "${line}" in:\n${output}`);
      unknown.forEach((shown, at) => this.real.set(shown, found[at + 1].match(ID)![0]));
    }
  }
}

const linux = { name: "util-linux", present: Deno.build.os === "linux" };

testNeeding(["python3", "script", linux], "each step of the tutorial gives what the page shows", async () => {
  using project = projectWithCockpit();
  const ids = new Ids();
  const blocks = [...tutorial.matchAll(/^```(\w+) ?(.*)\n([^]*?)^```/gm)];
  for (const [at, [, language, file, text]] of blocks.entries()) {
    if (language === "diff") {
      const [before, after] = text.split("\n").map((line) => line.slice(1));
      project.write(file, project.read(file).replace(before, after));
    } else if (file) project.write(file, text);
    else if (text === "cockpit serve\n") {
      await using server = await serve(project);
      assert.equal((await server.call("claims", { status: "valid" })).claims[0].text, "Accuracy is 100%");
    } else if (language === "sh") {
      // On a terminal, as the reader is.
      const options = { env: { NO_COLOR: "1", SHELL: "/bin/sh" } };
      const { code, stdout } = await project.exec(
        "script",
        ["-qec", `set -e\n${ids.fill(text)}`, "/dev/null"],
        options,
      );
      const expected = blocks[at + 1]?.[1] === "text" ? blocks[at + 1][3] : "…";
      assert.equal(code, /^(Failed|Still stale|Not passing|error):/m.test(expected) ? 1 : 0, `${text}\n${stdout}`);
      // A line of progress is drawn over by what follows it.
      ids.match(expected, stdout.replaceAll("\r\n", "\n").replace(/^[^\n]*\r\p{Cc}\[K/gmu, ""));
    }
  }
});
