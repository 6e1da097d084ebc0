import { isAbsolute } from "pathe";

/** The folders of PATH that do not depend on the working folder. A relative one would find a clone's own program. */
export function trustedPath(): string {
  const separator = Deno.build.os === "windows" ? ";" : ":";
  return (Deno.env.get("PATH") ?? "").split(separator).filter(isAbsolute).join(separator);
}
