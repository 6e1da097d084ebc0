import { grantsInForce } from "../../core/sandbox.ts";

const granted = (descriptor: Deno.PermissionDescriptor) => Deno.permissions.querySync(descriptor).state === "granted";

/** What this process may do, as the runtime itself answers. */
export function permissionsInForce(): Record<"read" | "write" | "network" | "programs", string[]> {
  const paths = (name: "read" | "write") =>
    granted({ name, path: "/" })
      ? ["everything"]
      : grantsInForce()?.[name].filter((path) => granted({ name, path })) ?? [];
  return {
    read: paths("read"),
    write: paths("write"),
    network: granted({ name: "net" })
      ? ["any host"]
      : ["127.0.0.1", "localhost", "[::1]"].filter((host) => granted({ name: "net", host })),
    programs: granted({ name: "run" }) ? ["any"] : ["git"].filter((command) => granted({ name: "run", command })),
  };
}
