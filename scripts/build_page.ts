import { join } from "pathe";
import { BUILD_FOLDER, namesIn, PROJECT_ROOT, runTool } from "./compile/steps.ts";

/** Writes build/web/app.js and app.css, which the HTTP front end imports as text. */
export async function buildPage(): Promise<void> {
  const page = join(BUILD_FOLDER, "web");
  await Deno.mkdir(page, { recursive: true });
  const script = join(page, "app.js");
  await runTool(Deno.execPath(), ["bundle", "--platform", "browser", "--minify", "web/main.ts", "-o", script]);
  const styles = join(PROJECT_ROOT, "web/styles");
  const sheets = namesIn(styles).filter((name) => name.endsWith(".css"));
  const css = sheets.map((name) => Deno.readTextFileSync(join(styles, name))).join("\n");
  await Deno.writeTextFile(join(page, "app.css"), css);
}

if (import.meta.main) await buildPage();
