import assert from "node:assert/strict";
import tutorial from "../../docs/tutorial.md" with { type: "text" };
import { projectWithCockpit } from "../support/installed.ts";
import { testNeeding } from "../support/needs.ts";
import { serve } from "../support/servers.ts";
import { codeBlocks, Terminal, TERMINAL_NEEDS } from "./terminal.ts";

testNeeding(TERMINAL_NEEDS, "each step of the tutorial gives what the page shows", async () => {
  using project = projectWithCockpit();
  const terminal = new Terminal(project);
  const blocks = codeBlocks(tutorial);
  for (const [at, block] of blocks.entries()) {
    if (block.file) terminal.save(block);
    else if (block.text === "cockpit serve\n") {
      await using server = await serve(project);
      assert.equal((await server.call("claims", { status: "valid" })).claims[0].text, "Accuracy is 100%");
    } else if (block.language === "sh") {
      const next = blocks[at + 1];
      await terminal.run(block.text, next?.language === "text" ? next.text : "");
    }
  }
});
