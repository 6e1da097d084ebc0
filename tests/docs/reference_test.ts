import assert from "node:assert/strict";
import { join } from "pathe";
import { PROJECT_ROOT } from "../../scripts/compile/steps.ts";
import { GENERATED_PAGES } from "../../scripts/write_reference.ts";

for (const [path, generate] of Object.entries(GENERATED_PAGES)) {
  Deno.test(`${path} says what the operations say`, () => {
    assert.ok(Deno.readTextFileSync(join(PROJECT_ROOT, path)) === generate(), "It has drifted. Run `deno task docs`");
  });
}
