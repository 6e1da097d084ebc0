import { join } from "pathe";
import launcherTemplate from "../npm/launcher.sh" with { type: "text" };
import { fillScript, launchOn } from "./launch.ts";
import { namesIn, PROJECT_ROOT, runTool } from "./steps.ts";

/** Deno keeps compiled code in the cache folder. Without checksums, one damaged byte there can crash every start. */
const VERIFY_CODE_CACHE = ["--verify-snapshot-checksum"];

/** Writes what scripts/npm/cockpit.cjs expects in the package's dist/npm: the bundle, and how each system starts it. */
export async function writeBuiltFiles(bundleFolder: string, folder: string): Promise<void> {
  await copyFiles(bundleFolder, join(folder, "bundle"), namesIn(bundleFolder));
  await Deno.writeTextFile(
    join(folder, "launcher.sh"),
    fillScript(launcherTemplate, launchOn("unix", VERIFY_CODE_CACHE)),
  );
  await Deno.writeTextFile(join(folder, "windows.json"), JSON.stringify(launchOn("windows", VERIFY_CODE_CACHE)));
}

/** Packs a bundle with its launchers, and none of the source, into a tarball in `folder`. Gives the tarball's path. */
export async function writeTarball(bundleFolder: string, folder: string): Promise<string> {
  const manifest = await builtManifest();
  const tarball = join(folder, `${manifest.name}-${manifest.version}.tgz`);
  const scratch = await Deno.makeTempDir({ prefix: "cockpit-package-" });
  try {
    const contents = join(scratch, "package");
    await writeBuiltFiles(bundleFolder, join(contents, "dist/npm"));
    await copyFiles(PROJECT_ROOT, contents, ["LICENSE", "README.md"]);
    const launchers = ["cockpit.cjs", "shell_launcher.cjs"];
    await copyFiles(join(PROJECT_ROOT, "scripts/npm"), join(contents, "scripts/npm"), launchers);
    await Deno.writeTextFile(join(contents, "package.json"), JSON.stringify(manifest, null, 2));
    const notices = await runTool(Deno.execPath(), ["run", "-A", "scripts/print_notices.ts"]);
    await Deno.writeFile(join(contents, "THIRD_PARTY_NOTICES.txt"), notices);
    await Deno.mkdir(folder, { recursive: true });
    await Deno.writeFile(tarball, await runTool("tar", ["-czf", "-", "-C", scratch, "package"]));
  } finally {
    await Deno.remove(scratch, { recursive: true });
  }
  return tarball;
}

/**
 * The checkout's package.json calls Deno optional only so that `deno task` overlooks it. Otherwise that would download
 * Deno again, and take `deno` in each task to mean the copy, which cannot start there.
 */
async function builtManifest(): Promise<{ name: string; version: string }> {
  const text = await Deno.readTextFile(join(PROJECT_ROOT, "package.json"));
  const { files: _source, optionalDependencies, ...rest } = JSON.parse(text);
  return { ...rest, dependencies: optionalDependencies };
}

async function copyFiles(from: string, to: string, names: string[]): Promise<void> {
  await Deno.mkdir(to, { recursive: true });
  for (const name of names) await Deno.copyFile(join(from, name), join(to, name));
}
