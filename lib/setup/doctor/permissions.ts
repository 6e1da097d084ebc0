import { grantsInForce } from "../../core/sandbox.ts";

function granted(descriptor: Deno.PermissionDescriptor): boolean {
  return Deno.permissions.querySync(descriptor).state === "granted";
}

function grantedPaths(name: "read" | "write"): string[] {
  if (granted({ name, path: "/" })) return ["everything"];
  return grantsInForce()?.[name].filter((path) => granted({ name, path })) ?? [];
}

/** What this process may do, as the runtime itself answers. */
export function permissionsInForce(): Record<"read" | "write" | "network" | "programs", string[]> {
  return {
    read: grantedPaths("read"),
    write: grantedPaths("write"),
    network: granted({ name: "net" })
      ? ["any host"]
      : ["127.0.0.1", "localhost", "[::1]"].filter((host) => granted({ name: "net", host })),
    programs: granted({ name: "run" }) ? ["any"] : ["git"].filter((command) => granted({ name: "run", command })),
  };
}
