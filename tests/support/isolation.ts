import { which } from "./needs.ts";

/** For `testNeeding`: private network and mount namespaces, which need no privileges where the kernel allows them. */
export const namespaces = {
  name: "unshare, ip and user namespaces",
  present: Boolean(which("unshare") && which("ip")) &&
    new Deno.Command("unshare", { args: ["-rnm", "true"] }).outputSync().success,
};

/** The program and arguments that run `command` with no network but its own loopback, after the shell lines `setUp`. */
export function offline(command: string[], setUp = ":"): [string, string[]] {
  const script = `set -e; ${which("ip")} link set lo up; ${setUp}; exec "$@"`;
  return [which("unshare")!, ["-rnm", "/bin/sh", "-c", script, "sh", ...command]];
}
