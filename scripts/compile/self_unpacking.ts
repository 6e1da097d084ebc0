import { dirname, join } from "pathe";
import { hashBytes, hashText } from "../../lib/base/hash.ts";
import { fillScript, launchOn } from "./launch.ts";
import { namesIn, runTool } from "./steps.ts";
import compileChunks from "./compile_chunks.js" with { type: "text" };
import headerTemplate from "./header.sh" with { type: "text" };

/** The header is padded to a fixed size, because it has to state the offsets of what follows it. */
const HEADER_BYTES = 16_384;
const NAME_HASH_DIGITS = 20;

/**
 * V8 otherwise compiles a function at its first call, which is too late for the code cache. It also compiles a regular
 * expression twice: to bytecode, and at its second use to machine code.
 */
const LAUNCH = launchOn("unix", ["--no-lazy", "--no-regexp-tier-up"]);

/** Writes header.sh, the bundle and the running Deno as one executable file. */
export async function writeSelfUnpacking(bundleFolder: string, output: string): Promise<void> {
  await Deno.writeTextFile(join(bundleFolder, "compile_chunks.js"), compileChunks);
  const names = namesIn(bundleFolder);
  const program = await runTool("tar", ["-cf", "-", "-C", bundleFolder, ...names]);
  const runtime = await Deno.readFile(Deno.execPath());
  // The tar holds times, so the name comes from the contents, and an unchanged program keeps its compiled code.
  // That code suits only the Deno and the flags that made it, so they count too.
  const hashes = await Promise.all(names.map((name) => hashBytes(Deno.readFileSync(join(bundleFolder, name)))));
  const runtimeHash = await hashBytes(runtime);
  const programHash = hashText([...hashes, ...LAUNCH.denoArguments, runtimeHash].join());
  const header = fillHeader({
    RUNTIME_HASH: runtimeHash.slice(0, NAME_HASH_DIGITS),
    PROGRAM_HASH: programHash.slice(0, NAME_HASH_DIGITS),
    PROGRAM_START: HEADER_BYTES + 1,
    RUNTIME_START: HEADER_BYTES + program.length + 1,
    FILE_BYTES: HEADER_BYTES + program.length + runtime.length,
    CHUNKS: names.join(" "),
  });
  // By rename, so that a copy that is running meanwhile never reads half a file.
  const scratch = await Deno.makeTempFile({ dir: dirname(output) });
  await Deno.writeFile(scratch, ReadableStream.from([header, program, runtime]));
  await Deno.chmod(scratch, 0o755);
  await Deno.rename(scratch, output);
}

function fillHeader(values: Record<string, string | number>): Uint8Array {
  const header = fillScript(headerTemplate, LAUNCH, values);
  if (header.length > HEADER_BYTES) throw new Error(`header.sh has outgrown its ${HEADER_BYTES} bytes`);
  return new TextEncoder().encode(header.padEnd(HEADER_BYTES, "\n"));
}
