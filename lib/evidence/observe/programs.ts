// What cockpit knows of programs by their names.

import { basename } from "pathe";
import { isInstalledLocally, isSystemPath } from "../../platform/system_paths.ts";

/** Tools that skip work whose products are up to date. They look at a source file's times, and need not read it. */
const BUILD_TOOLS = new Set([
  ...["make", "gmake", "ninja", "cmake", "meson", "scons", "cargo", "go", "zig", "swift", "xcodebuild", "msbuild"],
  ...["gradle", "gradlew", "mvn", "mvnw", "ant", "sbt", "bazel", "bazelisk", "buck2", "dotnet", "mix", "dune", "cabal"],
  ...["tsc", "tsgo", "vue-tsc", "webpack", "gulp", "turbo", "nx", "wireit", "eslint", "prettier", "stylelint", "rake"],
  ...["snakemake", "nextflow", "doit", "dvc", "setup.py", "mypy", "sphinx-build", "latexmk"],
]);

/** Programs that hand their work to a daemon, a container or another machine, where no observer follows. */
const HAND_WORK_OFF = new Set([
  ...["gradle", "gradlew", "mvnd", "sbt", "bazel", "bazelisk", "buck2", "dotnet", "nx", "dmypy", "sccache"],
  ...["docker", "docker-compose", "podman", "srun", "sbatch", "qsub"],
]);

/** Programs that read none of the project's files. */
const HARMLESS = new Set([
  ...["echo", "printf", "true", "false", ":", "exit", "set", "sleep", "mkdir", "date", "pwd"],
  // What libraries ask about the machine.
  ...["uname", "hostname", "whoami", "nproc", "lscpu", "sysctl", "ldconfig", "getconf", "sw_vers", "lsb_release"],
  ...["nvidia-smi", "rocm-smi", "fc-list", "system_profiler", "pgrep", "ip", "ifconfig", "ipconfig"],
  // The service to which Weights & Biases hands what it logs.
  ...["wandb-core", "gpu_stats"],
]);
/** Programs that report their reads through a hook, and those that only start others or pass on their output. */
const HOOKED_OR_PASSING_ON =
  /^(python|(ba|da|z)?sh|env|time(out)?|nice|nohup|uv|poetry|pdm|make|git|tee|pytest|coverage)$/;

/** Shells, launchers and text tools. They are upgraded with the system, and hardly ever change a result. */
const PLUMBING = new RegExp(`^(${
  [
    "(ba|da|z)?sh|env|git|sed|grep|tr|cat|cut|head|tail|rm|uname|which|dirname|basename|readlink|realpath",
    "npm|npx|pnpm|yarn|uv|poetry|pdm|pip|conda|(micro)?mamba|pyenv.*|asdf|mise|cockpit|deno-\\w+",
  ].join("|")
})$`);
const LANGUAGE = /^(cc|gcc|[cg]\+\+|clang(\+\+)?|gfortran|nvcc|rustc|go|java|R|Rscript|julia|ruby|perl|python|node)$/;

export function programName(path: string): string {
  return basename(path).replace(/(-cli\.js|\.exe|\.cmd)$/i, "").replace(/^(pythonw?[\d.]*t?|py)$/, "python");
}

/** The script of a command such as `sh -c SCRIPT`; undefined for any other command. */
export function shellLineOf([program = "", flag, script = ""]: string[]): string | undefined {
  return /^(ba|da|z)?sh$/.test(programName(program)) && flag === "-c" ? script : undefined;
}

export function isHarmless(program: string): boolean {
  return HARMLESS.has(programName(program));
}

/** Whether a hook would report it if this program read a tracker's store or measured source. */
export function hidesNoReads(program: string): boolean {
  return isHarmless(program) || HOOKED_OR_PASSING_ON.test(programName(program));
}

export function isBuildTool(word: string): boolean {
  return BUILD_TOOLS.has(programName(word).replace(/\.[cm]?js$/, ""));
}

/** The tool may be the program itself, or the script or module that an interpreter is given. */
export function runsBuildTool([program = "", ...args]: string[]): boolean {
  const isInterpreter = /^(python|node|deno|ruby)$/.test(programName(program));
  return isBuildTool(isInterpreter ? args.find((word) => !word.startsWith("-")) ?? "" : program);
}

export function handsWorkOff(program: string): boolean {
  return HAND_WORK_OFF.has(programName(program));
}

/** Programs that gain privileges or trace others, which nothing can do that is itself traced. */
export function needsNoTracer(program: string): boolean {
  return /^(sudo|doas|su|pkexec|gdb|lldb|strace|ltrace|rr)$/.test(programName(program));
}

export function isInstaller(words: string[]): boolean {
  return words.slice(0, 3).some((word) =>
    /^(pip3?|uv|poetry|pdm|pixi|tox|nox|npx|install|ci|sync)$/.test(programName(word))
  );
}

/** Whether an upgrade of this installed program can change a result. Of the system's own, only languages count. */
export function canAffectResult(path: string): boolean {
  const name = programName(path);
  if (PLUMBING.test(name) || /\/(shims|node_modules|go-build[^/]*)\//.test(path)) return false;
  return !isSystemPath(path) || isInstalledLocally(path) || LANGUAGE.test(name);
}

export function checksTypesInDeno([program = "", ...args]: string[]): boolean {
  const checks = /^(test|bench)$/.test(args[0] ?? "") || args.some((word) => /^--check(=|$)/.test(word));
  return programName(program) === "deno" && checks && !args.includes("--no-check");
}
