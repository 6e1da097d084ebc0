// Run once after unpacking, with the argument `--version`. Deno compiles each chunk as it loads it, and keeps the
// result in a database in DENO_DIR. It writes that only in an idle moment, which a short command never has.

import { readdirSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";

const cacheFolder = Deno.env.get("DENO_DIR");

// Loading the entry chunk runs the program, which must not end this script.
Deno.exit = () => {};
for (const name of readdirSync(import.meta.dirname)) {
  if (name.endsWith(".js") && name !== "compile_chunks.js") await import(`./${name}`);
}

// Deno keeps its own parts there too, once they are used.
await Promise.all([import("node:crypto"), import("node:process"), Deno.Command, Deno.serve, new Response()]);
await new Promise((resolve) => setTimeout(resolve, 10));

// Each start reads the whole of a database's log, so the logs are emptied into the main files.
for (const name of readdirSync(cacheFolder).filter((name) => name.endsWith("_v2"))) {
  new DatabaseSync(`${cacheFolder}/${name}`, { timeout: 5000 }).exec("PRAGMA wal_checkpoint(TRUNCATE)");
}
