import { join } from "pathe";
import { namesIn, runTool } from "./steps.ts";

/** The bundler names the first chunk after the entry file. */
export const ENTRY_CHUNK = "main.js";

/** With room for all that start-up allocates, a short call ends before the first garbage collection. */
export const V8_FLAG = "--v8-flags=--min-semi-space-size=8";

/**
 * For CommonJS libraries the bundler puts this import in the chunk that every call loads, where starting Node's module
 * system would double the start-up time. All that is left to `require` after bundling is built-in modules.
 */
const EAGER_REQUIRE = /import\s*\{createRequire as (\w+)\}\s*from\s*"node:module";/g;
const LAZY_REQUIRE = "var $1=()=>(name)=>globalThis.process.getBuiltinModule(name);";

/** Bundles `entry` into `folder`, with one chunk for each dynamic import, so that a call loads only what it uses. */
export async function bundle(entry: string, folder: string): Promise<void> {
  await Deno.mkdir(folder, { recursive: true });
  for (const name of namesIn(folder)) await Deno.remove(join(folder, name));
  await runTool(Deno.execPath(), ["bundle", "--code-splitting", "--minify", "--outdir", folder, entry]);
  for (const name of namesIn(folder)) {
    const code = await Deno.readTextFile(join(folder, name));
    const lazy = code.replace(EAGER_REQUIRE, LAZY_REQUIRE);
    if (lazy !== code) await Deno.writeTextFile(join(folder, name), lazy);
  }
  await Deno.writeTextFile(join(folder, "package.json"), '{ "type": "module" }\n');
}
