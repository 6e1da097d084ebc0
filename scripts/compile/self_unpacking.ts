import { dirname, join } from "pathe";
import { hashBytes, hashText } from "../../lib/base/hash.ts";
import { PERMISSION_FLAGS } from "../permissions.ts";
import { ENTRY_CHUNK, V8_FLAG } from "./bundle.ts";
import { namesIn, runTool } from "./steps.ts";
import headerTemplate from "./header.sh" with { type: "text" };

/** The header is padded to a fixed size, because it has to state the offsets of what follows it. */
const HEADER_BYTES = 16_384;
const NAME_HASH_DIGITS = 20;

/** Deno keeps compiled code in the cache folder. Without checksums, one damaged byte there can crash every start. */
const VERIFY_CODE_CACHE = "--verify-snapshot-checksum";

/** Variables that change how Deno starts: those that the header sets, and those that would load code or write files. */
const HIDDEN_VARIABLES = [
  "DENO_DIR",
  "DENO_NO_UPDATE_CHECK",
  "DENO_DISABLE_NODE_SHIM",
  "DENO_NO_PACKAGE_JSON",
  "DENO_AUDIT_PERMISSIONS",
  "DENO_COMPAT",
  "DENO_COVERAGE_DIR",
  "DENO_PERMISSION_BROKER_PATH",
  "DENO_V8_FLAGS",
  "NODE_OPTIONS",
  "NODE_V8_COVERAGE",
  "OTEL_DENO",
];

/** Runs first in the program. Workers run it too, and find nothing left to do. */
const RESTORE_VARIABLES = `
for (const name of Deno.env.get("COCKPIT_HIDDEN")?.split(" ") ?? []) {
  const value = Deno.env.get("COCKPIT_HIDDEN_" + name);
  value === undefined ? Deno.env.delete(name) : Deno.env.set(name, value);
  Deno.env.delete("COCKPIT_HIDDEN_" + name);
  Deno.env.delete("COCKPIT_HIDDEN");
}
`;

/** Writes header.sh, the bundle and the running Deno as one executable file. Changes the bundle's entry chunk. */
export async function writeSelfUnpacking(bundleFolder: string, output: string): Promise<void> {
  const entry = join(bundleFolder, ENTRY_CHUNK);
  await Deno.writeTextFile(entry, RESTORE_VARIABLES + await Deno.readTextFile(entry));
  const names = namesIn(bundleFolder);
  const program = await runTool("tar", ["-cf", "-", "-C", bundleFolder, ...names]);
  const runtime = await Deno.readFile(Deno.execPath());
  // The tar holds times, so the name comes from the contents, and an unchanged program keeps its warm cache.
  const hashes = await Promise.all(names.map((name) => hashBytes(Deno.readFileSync(join(bundleFolder, name)))));
  const header = fillHeader({
    RUNTIME_HASH: (await hashBytes(runtime)).slice(0, NAME_HASH_DIGITS),
    PROGRAM_HASH: hashText(hashes.join()).slice(0, NAME_HASH_DIGITS),
    PROGRAM_START: HEADER_BYTES + 1,
    RUNTIME_START: HEADER_BYTES + program.length + 1,
    FILE_BYTES: HEADER_BYTES + program.length + runtime.length,
    ENTRY_CHUNK,
    CHUNKS: names.join(" "),
    HIDDEN_VARIABLES: HIDDEN_VARIABLES.join(" "),
    FLAGS: [`${V8_FLAG},${VERIFY_CODE_CACHE}`, ...PERMISSION_FLAGS].map((flag) => `'${flag}'`).join(" "),
  });
  // By rename, so that a copy that is running meanwhile never reads half a file.
  const scratch = await Deno.makeTempFile({ dir: dirname(output) });
  await Deno.writeFile(scratch, ReadableStream.from([header, program, runtime]));
  await Deno.chmod(scratch, 0o755);
  await Deno.rename(scratch, output);
}

function fillHeader(values: Record<string, string | number>): Uint8Array {
  const header = headerTemplate.replace(/@([A-Z_]+)@/g, (_, name) => String(values[name]));
  if (header.length > HEADER_BYTES) throw new Error(`header.sh has outgrown its ${HEADER_BYTES} bytes`);
  return new TextEncoder().encode(header.padEnd(HEADER_BYTES, "\n"));
}
