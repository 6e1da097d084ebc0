import * as fc from "fast-check";
import { CockpitError } from "../../lib/base/errors.ts";
import { FUZZ } from "../board/arbitraries.ts";
import { damaged } from "./damage.ts";
import { READERS } from "./readers.ts";

for (const [name, { sample, read }] of Object.entries(READERS)) {
  Deno.test(`${name}: a damaged text is read or refused, and never crashes the parser`, async () => {
    await read(sample);
    async function readOrRefuse(text) {
      try {
        await read(text);
      } catch (error) {
        if (!(error instanceof CockpitError)) throw error;
      }
    }
    await fc.assert(fc.asyncProperty(damaged(sample), readOrRefuse), FUZZ);
  });
}
