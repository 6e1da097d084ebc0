import { relative } from "pathe";
import { gitList, tryGit } from "../git/git.ts";
import { ifPresent } from "../store/files.ts";
import { compareEvents } from "../store/ledger/event.ts";
import { fileNameOf } from "../store/ledger/file_name.ts";
import { allFiles } from "../store/ledger/listing.ts";
import { writeAtomic } from "../store/write_atomic.ts";
import type { Session } from "./session.ts";

/**
 * For the pre-commit hook: joins the ledger files that no commit holds into one, and stages it, so that a commit
 * carries about one ledger file. Gives the number of files that it joined.
 */
export async function packLedger(session: Session): Promise<number> {
  const { root, local, ledger, git } = session.workspace;
  if (!git || allFiles(ledger.listing).length === 0) return 0;
  const folder = relative(root, ledger.root);
  const inLedger = (paths: string[]) => paths.map((path) => path.slice(folder.length + 1));
  // `git commit FILE` builds a throwaway index; what a hook stages there would show as deleted afterwards.
  if (/next-index-[^/]*$/.test(Deno.env.get("GIT_INDEX_FILE") ?? "")) return 0;
  const committed = new Set<string>();
  // A file that a merge or cherry-pick brings is committed already, elsewhere.
  for (const commit of ["HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD"]) {
    const { text } = await tryGit(root, ["ls-tree", "-r", "-z", "--name-only", commit, "--", folder]);
    for (const file of inLedger(text.split("\0"))) committed.add(file);
  }
  const options = { hookIndex: true };
  const ignored = new Set(
    inLedger(await gitList(root, ["ls-files", "-z", "-o", "-i", "--exclude-standard", "--", folder], options)),
  );
  return session.write(async () => {
    const fresh = allFiles(ledger.listing).filter((file) => !committed.has(file) && !ignored.has(file))
      .map((file) => ({ file, ...ledger.reader.open(file) }))
      // Damage stays where it can be seen.
      .filter(({ damage }) => damage.length === 0);
    if (fresh.length === 0) return 0;
    const unique = new Map(fresh.flatMap(({ sealed }) => sealed).map((sealed) => [sealed.event.id, sealed]));
    const sealed = [...unique.values()].sort((a, b) => compareEvents(a.event, b.event));
    const pack = fileNameOf(sealed.map(({ event }) => event));
    // The pack is durable before any file goes, so a crash leaves at worst copies, which readers drop.
    writeAtomic(`${ledger.root}/${pack}`, sealed.map(({ line }) => `${line}\n`).join(""), { scratch: local });
    const files = new Set([pack, ...fresh.map(({ file }) => file)]);
    for (const file of files) if (file !== pack) ifPresent(() => Deno.removeSync(`${ledger.root}/${file}`));
    const stdin = [...files].map((file) => `${folder}/${file}\0`).join("");
    await gitList(root, ["update-index", "--add", "--remove", "-z", "--stdin"], { ...options, stdin });
    return fresh.length;
  }, { admit: false });
}
