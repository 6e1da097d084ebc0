import { isAbsolute } from "pathe";

const SEPARATOR = Deno.build.os === "windows" ? ";" : ":";

/** The folders of a PATH that do not depend on the working folder. A relative one would find a clone's own program. */
export function searchPathOf(path: string | undefined): string[] {
  return (path ?? "").split(SEPARATOR).filter(isAbsolute);
}

export function trustedPath(): string {
  return searchPathOf(Deno.env.get("PATH")).join(SEPARATOR);
}
