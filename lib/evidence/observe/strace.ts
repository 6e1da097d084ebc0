import { HAS_STRACE } from "../../platform/processes.ts";
import type { Observer } from "./observer.ts";
import { StraceLog } from "./strace_log.ts";

/** Sees every file that any process opens, lists, looks for or writes. */
export const strace: Observer = {
  prepare: ({ words, env }, { folder }) => ({ words: [...straceWords(`${folder}/strace.log`), ...words], env }),

  async read(observation, { folder, cwd }) {
    const trace = new StraceLog(observation, cwd);
    await trace.read(`${folder}/strace.log`);
    observation.started = trace.started;
    observation.observers.add("strace");
    return () => trace.settle();
  },
};

/** The words that put a command under strace. */
export function straceWords(log: string): string[] {
  return [
    "strace",
    // The tracer steps aside into its own session, so the command is our direct child: its terminal, signals and exit
    // are its own, and nobody waits for what it leaves running in the background.
    "-DDD",
    ...["-f", "--seccomp-bpf", "-qq", "-y", "-s", "256", "-o", log],
    ...["-e", "signal=none", "-e", "verbose=clone3,openat2,execve"],
    ...["-e", "trace=%file,?getdents,getdents64,fchdir,clone,?clone3,?fork,?vfork,ptrace"],
    "--",
  ];
}

/** Whether strace is installed, recent enough and permitted to trace here. */
export async function canTrace(scratchLog: string): Promise<boolean> {
  if (!HAS_STRACE) return false;
  const [program, ...args] = [...straceWords(scratchLog), "true"];
  try {
    const { success, stderr } = await new Deno.Command(program!, { args, stdin: "null" }).output();
    return success && stderr.length === 0 && Deno.readTextFileSync(scratchLog).includes("execve(");
  } catch {
    return false;
  }
}
