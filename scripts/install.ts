// deno task install [FOLDER]
// Copies dist/cockpit into FOLDER, or else into a folder for the user's programs, preferring one that is on PATH.
import { basename, join, resolve } from "pathe";
import { executablePath } from "./compile/steps.ts";

const windows = Deno.build.os === "windows";
const home = Deno.env.get(windows ? "USERPROFILE" : "HOME");
const searched = (Deno.env.get("PATH") ?? "").split(windows ? ";" : ":").filter(Boolean).map((path) => resolve(path));

function chooseFolder(): string {
  // A task runs in the project's root; INIT_CWD is where the user typed it.
  if (Deno.args[0]) return resolve(Deno.env.get("INIT_CWD") ?? ".", Deno.args[0]);
  const own = home ? [".local/bin", "bin", ".deno/bin"].map((folder) => resolve(home, folder)) : [];
  const shared = Deno.uid() === 0 ? ["/usr/local/bin"] : [];
  const folder = [...own, ...shared].find((candidate) => searched.includes(candidate)) ?? own[0];
  if (folder) return folder;
  console.error("There is no home folder to install into. Name a folder: deno task install FOLDER");
  Deno.exit(2);
}

const folder = chooseFolder();
const installed = join(folder, basename(executablePath()));
await Deno.mkdir(folder, { recursive: true });
// A running program cannot be written over, but it can be renamed: aside on Windows, and over elsewhere.
await Deno.copyFile(executablePath(), `${installed}.new`);
if (windows) await Deno.rename(installed, `${installed}.old`).catch(() => {});
await Deno.rename(`${installed}.new`, installed);
console.log(`Installed ${installed}`);
if (!searched.includes(folder)) {
  const advice = windows
    ? "Add it in the system's settings"
    : `Add to your shell's profile: export PATH="${folder}:$PATH"`;
  console.log(`That folder is not on PATH. ${advice}`);
}
