import { basename, join } from "pathe";
import { DYNAMIC_IMPORT, importWholeGroups, removeForwarders } from "./join_chunks.ts";
import { inAscii, withLazyLibraries } from "./quick_start.ts";
import { BUILD_FOLDER, namesIn, runTool } from "./steps.ts";

/** The bundler names the first chunk after the entry file. */
export const ENTRY_CHUNK = "main.js";

const V8_SETTINGS = [
  // With room for all that start-up allocates, a short call ends before the first collection. A server needs no more.
  "--min-semi-space-size=16",
  "--max-semi-space-size=16",
  // Left alone, V8 lets the heap grow to four times what is in use before it collects the old garbage.
  "--heap-growing-percent=50",
  // Waking a thread for the quickest compiler takes longer than its work does.
  "--no-concurrent-sparkplug",
];

export const V8_FLAG = `--v8-flags=${V8_SETTINGS.join()}`;

/** How the chunk of a dynamically imported CommonJS library ends: its `module.exports` is the only export. */
const COMMONJS_CHUNK_END = /export default [\w$]+\(\);\s*$/;

/** Bundles `entry` into `folder`, with one chunk for each dynamic import, so that a call loads only what it uses. */
export async function bundle(entry: string, folder: string): Promise<void> {
  // Its path goes into the chunks' names, so it is the same at each build.
  const draft = join(BUILD_FOLDER, `${basename(folder)}-draft`);
  await split([entry], draft);
  editChunks(draft, withLazyLibraries);
  restoreNamedExports(draft);

  importWholeGroups(draft, ENTRY_CHUNK);
  await split(["--no-config", "--minify", join(draft, ENTRY_CHUNK)], folder);
  removeForwarders(folder);
  editChunks(folder, inAscii);
  await Deno.remove(draft, { recursive: true });
  await Deno.writeTextFile(join(folder, "package.json"), '{ "type": "module" }\n');
}

/** Deno gives a CommonJS library named exports and the bundler does not, so code that works from source would fail. */
function restoreNamedExports(folder: string): void {
  const isCommonJs = (name: string): boolean => COMMONJS_CHUNK_END.test(Deno.readTextFileSync(join(folder, name)));
  const commonJsChunks = new Set(namesIn(folder).filter(isCommonJs));
  const withNames = (call: string, name: string): string =>
    commonJsChunks.has(name) ? `${call}.then((chunk)=>({...chunk.default,default:chunk.default}))` : call;
  editChunks(folder, (code) => code.replace(DYNAMIC_IMPORT, withNames));
}

async function split(input: string[], folder: string): Promise<void> {
  await Deno.mkdir(folder, { recursive: true });
  for (const name of namesIn(folder)) await Deno.remove(join(folder, name));
  await runTool(Deno.execPath(), ["bundle", "--code-splitting", "--outdir", folder, ...input]);
}

function editChunks(folder: string, edit: (code: string, name: string) => string): void {
  for (const name of namesIn(folder)) {
    Deno.writeTextFileSync(join(folder, name), edit(Deno.readTextFileSync(join(folder, name)), name));
  }
}
