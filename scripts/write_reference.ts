// deno task docs
import { dirname, join } from "pathe";
import { PROJECT_ROOT } from "./compile/steps.ts";
import { cliReference } from "./reference/cli.ts";
import { httpReference } from "./reference/http.ts";
import { limitsReference } from "./reference/limits.ts";
import { mcpReference } from "./reference/mcp.ts";

/** Each generated page, by its path in the project. */
export const GENERATED_PAGES: Record<string, () => string> = {
  "docs/reference/cli.md": cliReference,
  "docs/reference/mcp.md": mcpReference,
  "docs/reference/http.md": httpReference,
  "docs/reference/limits.md": limitsReference,
};

if (import.meta.main) {
  for (const [path, generate] of Object.entries(GENERATED_PAGES)) {
    await Deno.mkdir(dirname(join(PROJECT_ROOT, path)), { recursive: true });
    await Deno.writeTextFile(join(PROJECT_ROOT, path), generate());
  }
}
