import { dirname, join } from "pathe";
import { ifPresent, readable } from "./files.ts";
import { writeAtomic } from "./write_atomic.ts";

/** Makes `.context/.local/`, which git must ignore before anything is put in it. */
export function makeLocalFolder(local: string): void {
  const ignore = join(local, ".gitignore");
  if (!ifPresent(() => Deno.statSync(ignore))?.size) writeAtomic(ignore, "*\n");
}

/** Disposable JSON under `.context/.local/cache/`. A missing, broken or outdated entry is a miss, never an error. */
export class Cache {
  constructor(private readonly local: string) {}

  /** Raise `version` whenever the shape of the value changes. */
  read<T>(name: string, version: number): T | undefined {
    try {
      const stored = JSON.parse(Deno.readTextFileSync(readable(this.path(name))));
      return stored.version === version ? stored.value : undefined;
    } catch {
      return undefined;
    }
  }

  write(name: string, version: number, value: unknown): void {
    try {
      // Reading a folder that has no board must leave nothing behind.
      Deno.statSync(dirname(this.local));
      makeLocalFolder(this.local);
      writeAtomic(this.path(name), JSON.stringify({ version, value }), { durable: false });
    } catch {
      // A read-only or full disk costs only speed.
    }
  }

  private path(name: string): string {
    return `${this.local}/cache/${name}.json`;
  }
}
