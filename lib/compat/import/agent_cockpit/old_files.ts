import { createHash } from "node:crypto";
import { hashBytes, hashText } from "../../../base/hash.ts";
import { COPY_BYTES_MAX } from "../../../base/limits.ts";
import type { Workspace } from "../../../core/workspace.ts";
import { keepCopy } from "../../../evidence/inputs/copies.ts";
import type { Present } from "../../../evidence/inputs/present.ts";
import { isObjectId, readCommitted } from "../../../git/objects.ts";
import { confined, statIfPresent } from "../../../store/files.ts";

export type Version = { hash: string; bytes: number };

/** Agent Cockpit keeps this many hex digits of a SHA-1. */
const SHA1_DIGITS = 12;

/** Finds the content that has a short SHA-1 from Agent Cockpit's log, and gives its SHA-256. */
export class OldFiles {
  constructor(private readonly workspace: Workspace, private readonly present: Present) {}

  /** Content that is neither on the disk, nor at `commit` or HEAD, gets a hash that no file will ever have. */
  find(path: string, sha1: string | null, commit?: string | null): Promise<Version> {
    return this.present.once(`version ${sha1} ${path}`, async () => {
      const onDisk = await this.present.once(`sha1 ${path}`, () => this.#sha1OnDisk(path));
      if (onDisk?.sha1 === sha1) return { hash: (await this.present.hash(path))!, bytes: onDisk.bytes };
      for (const revision of isObjectId(commit) ? [commit, "HEAD"] : ["HEAD"]) {
        const bytes = await this.#committed(revision, path);
        if (bytes && createHash("sha1").update(bytes).digest("hex").slice(0, SHA1_DIGITS) === sha1) {
          return this.#keep(bytes);
        }
      }
      return { hash: hashText(`lost content, SHA-1 ${sha1}`), bytes: 0 };
    });
  }

  at(commit: string, path: string): Promise<Version | undefined> {
    return this.present.once(`version at ${commit} ${path}`, async () => {
      const bytes = await this.#committed(commit, path);
      return bytes && this.#keep(bytes);
    });
  }

  async #sha1OnDisk(path: string): Promise<{ sha1: string; bytes: number } | undefined> {
    const info = statIfPresent(`${this.workspace.root}/${path}`);
    if (!info?.isFile) return undefined;
    const hash = createHash("sha1");
    const file = await Deno.open(confined(`${this.workspace.root}/${path}`, "read"));
    for await (const chunk of file.readable) hash.update(chunk);
    return { sha1: hash.digest("hex").slice(0, SHA1_DIGITS), bytes: info.size };
  }

  async #committed(revision: string, path: string): Promise<Uint8Array<ArrayBuffer> | undefined> {
    const { root, git } = this.workspace;
    return git && await readCommitted(root, revision, path);
  }

  /** A copy lets `why` show the difference. */
  async #keep(bytes: Uint8Array<ArrayBuffer>): Promise<Version> {
    const hash = bytes.length <= COPY_BYTES_MAX ? await keepCopy(this.workspace.root, bytes) : await hashBytes(bytes);
    return { hash, bytes: bytes.length };
  }
}
