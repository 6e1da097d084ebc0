// How a launcher starts the bundle under a full Deno. The self-unpacking file and the npm package both do it this way.

import { shellWord } from "../../lib/platform/shell.ts";
import { permissionFlags } from "../permissions.ts";
import { ENTRY_CHUNK, V8_FLAG } from "./bundle.ts";
import startFunctions from "./start.sh" with { type: "text" };

export interface Launch {
  /** All that comes before the entry chunk's path. */
  denoArguments: string[];
  entryChunk: string;
  /** Variables to set, besides DENO_DIR. */
  settings: Record<string, string>;
  /** Variables to keep from Deno. lib/platform/self.ts puts them back. */
  hidden: string[];
}

/** Page faults are a large part of a start. With these, glibc takes memory in huge pages, which spares a quarter of them. */
const ALLOCATOR_SETTINGS = ["hugetlb=1", "top_pad=4194304", "mmap_threshold=4194304", "arena_max=1"];

const DENO_SETTINGS = {
  DENO_NO_UPDATE_CHECK: "1",
  DENO_NO_PACKAGE_JSON: "1",
  DENO_DISABLE_NODE_SHIM: "1",
  GLIBC_TUNABLES: ALLOCATOR_SETTINGS.map((setting) => `glibc.malloc.${setting}`).join(":"),
};

/** Variables that change how Deno starts: those that a launcher sets, and those that would load code or write files. */
const HIDDEN_VARIABLES = [
  "DENO_DIR",
  ...Object.keys(DENO_SETTINGS),
  "DENO_AUDIT_PERMISSIONS",
  "DENO_COMPAT",
  "DENO_COVERAGE_DIR",
  "DENO_PERMISSION_BROKER_PATH",
  "DENO_V8_FLAGS",
  "NODE_OPTIONS",
  "NODE_V8_COVERAGE",
  "OTEL_DENO",
];

export function launchOn(os: "windows" | "unix", moreV8Flags: string[] = []): Launch {
  const v8Flags = [V8_FLAG, ...moreV8Flags].join();
  const ignoreProject = ["--no-config", "--no-lock", "--node-modules-dir=manual"];
  return {
    denoArguments: ["run", "--quiet", ...ignoreProject, v8Flags, ...permissionFlags(os)],
    entryChunk: ENTRY_CHUNK,
    settings: DENO_SETTINGS,
    hidden: HIDDEN_VARIABLES,
  };
}

/** Fills each @NAME@ of a shell script. @START_FUNCTIONS@ stands for start.sh. */
export function fillScript(template: string, launch: Launch, values: Record<string, string | number> = {}): string {
  const { denoArguments, entryChunk, settings, hidden } = launch;
  const start = fill(startFunctions, {
    DENO_ARGUMENTS: denoArguments.map(shellWord).join(" "),
    DENO_SETTINGS: Object.entries(settings).map(([name, value]) => `${name}=${value}`).join(" "),
    HIDDEN_VARIABLES: hidden.join(" "),
  });
  return fill(template, { ...values, ENTRY_CHUNK: entryChunk, START_FUNCTIONS: start });
}

function fill(template: string, values: Record<string, string | number>): string {
  return template.replace(/@([A-Z_]+)@/g, (_, name) => String(values[name]));
}
