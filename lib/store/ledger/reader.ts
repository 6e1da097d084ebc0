import type { Cache } from "../cache.ts";
import { ifPresent } from "../files.ts";
import { settledStamp, stampAt, StatCache } from "../stat_cache.ts";
import { isSound, type SealedEvent, sealOfLine } from "./event.ts";
import { fileNameOf, isNamedByHash, withoutHomeMark } from "./file_name.ts";
import { readFolderCopy, writeFolderCopy } from "./folder_copies.ts";
import {
  type CheckedFile,
  type Damage,
  joinLines,
  type Lines,
  linesOfFiles,
  parseLines,
  type Reading,
} from "./lines.ts";
import { allFiles, type Listing, newestFolder } from "./listing.ts";

/** A read of up to this many files is a snapshot catching up. It uses `verifiedNewest`, which is quick to load. */
const FEW_FILES = 64;

/** Texts remembered as sound: a folder's worth. Fresh files cannot be known by their stat, and every projection reads them. */
const TEXTS_REMEMBERED = 256;

/** A call that starts without snapshots goes through every folder for each projection. A server then frees the memory. */
const FOLDERS_HELD_MS = 10_000;

/** Sound lines. `isPartial` if a file had gone since it was listed. */
export type Found = { lines: string[]; isPartial: boolean };

/** Reads ledger files and checks their hashes, once for each version of a file. */
export class Reader {
  /** Has an entry for each file that was found sound. */
  private readonly verified: StatCache;
  /** The same for the newest files alone. */
  private readonly verifiedNewest: StatCache;
  /** The few files that were read since the last `refresh`. Every projection asks for the same ones. */
  private readonly justRead = new Map<string, CheckedFile | undefined>();
  private readonly soundTexts = new Map<string, string>();
  /** The folders that were read whole and found sound, each with the names of its files then. */
  private readonly heldFolders = new Map<string, { names: string; lines: Lines }>();

  constructor(private readonly pathOf: (file: string) => string, cache: Cache, private readonly sharedCache: Cache) {
    this.verified = cache.openStatCache("ledger-verified", 1);
    this.verifiedNewest = cache.openStatCache("ledger-verified-newest", 1);
  }

  /** Makes the next read look at the disk again. */
  refresh(): void {
    this.justRead.clear();
  }

  /** The events in `files` whose type is wanted. */
  read(files: readonly string[], wants: (type: string) => boolean): Reading {
    const lines = this.readFiles(files);
    this.saveVerified();
    return parseLines(lines, wants);
  }

  /** The lines of the files in `part`, which is a part of the present `listing`. */
  lines(part: Listing, listing: Listing): Lines {
    const newest = newestFolder(Object.keys(listing));
    const wholeFolders: Lines[] = [];
    const rest: Record<string, string> = {};
    for (const [folder, names] of Object.entries(part)) {
      const isOld = /^\d+$/.test(folder) && folder !== newest;
      if (isOld && names === listing[folder]) wholeFolders.push(this.readOldFolder(folder, names));
      else rest[folder] = names;
    }
    const lines = joinLines([...wholeFolders, this.readFiles(allFiles(rest))]);
    // Saving writes the whole list, which is too slow for a caller that goes through the old folders one by one.
    const isOneOldFolder = wholeFolders.length === 1 && Object.keys(rest).length === 0;
    if (!isOneOldFolder) this.saveVerified();
    return lines;
  }

  /** What is wrong with the ledger's files on the disk, whatever a copy says. An unchanged file costs one stat. */
  damageInAll(files: readonly string[]): Damage[] {
    return this.damageIn(files, this.verified);
  }

  /** As `damageInAll`, without loading what is known of older files. */
  damageInNewest(files: readonly string[]): Damage[] {
    return this.damageIn(files, this.verifiedNewest);
  }

  /** Every sound line of one file, and what is wrong with the rest. */
  open(file: string): { sealed: SealedEvent[]; damage: Damage[] } {
    // A caller may open every file, and the list of the newest must stay short.
    const { lines = [], damage = [] } = this.checkFile(file, this.verifiedNewest, { keeps: false }) ?? {};
    return { sealed: lines.map((line) => ({ event: JSON.parse(line), line })), damage };
  }

  /** The sound lines of one file that `mention` matches. Other lines are not hashed. */
  search(file: string, mention?: RegExp): Found {
    const mentioned = (pattern: RegExp): string[] | undefined => {
      const text = this.text(file);
      if (text === undefined) return undefined;
      return linesOf(text).filter((line) => pattern.test(line) && isSound(line, this.pathOf(file)));
    };
    const lines = mention ? mentioned(mention) : this.checkFile(file, this.verifiedNewest, { keeps: false })?.lines;
    return { lines: lines ?? [], isPartial: !lines };
  }

  /** Changes when any of these files does. */
  stamp(files: readonly string[]): string {
    return stampAt(...files.map(this.pathOf));
  }

  private damageIn(files: readonly string[], verified: StatCache): Damage[] {
    const damage = files.flatMap((file) => this.checkFile(file, verified, { needsLines: false })?.damage ?? []);
    verified.forgetAllBut(new Set(files));
    this.saveVerified();
    return damage;
  }

  private readFiles(files: readonly string[]): Lines {
    if (files.length > FEW_FILES) return linesOfFiles(files.map((file) => this.checkFile(file, this.verified)));
    const check = (file: string): CheckedFile | undefined => this.checkFile(file, this.verifiedNewest);
    return linesOfFiles(files.map((file) => this.justRead.getOrInsertComputed(file, check)));
  }

  /** As `readFiles`, from memory or from the folder's copy as far as those go. */
  private readOldFolder(folder: string, names: string): Lines {
    const held = this.heldFolders.get(folder);
    if (held?.names === names) return held.lines;
    const copy = readFolderCopy(this.sharedCache, folder);
    const listed = names.split("/").filter(Boolean);
    const copied: CheckedFile = { lines: listed.flatMap((name) => copy.get(name) ?? []), damage: [] };
    const uncopied = listed.filter((name) => !copy.has(name));
    const checked = uncopied.map((name) => this.checkFile(`${folder}/${name}`, this.verified));
    let added = 0;
    for (const [index, name] of uncopied.entries()) {
      const file = checked[index];
      // Any other file can change and keep its name, so a copy of it could be wrong.
      if (file?.damage.length !== 0 || !isNamedByHash(`${folder}/${name}`)) continue;
      copy.set(name, file.lines);
      added++;
    }
    if (added > 0) writeFolderCopy(this.sharedCache, folder, copy, listed);
    const lines = linesOfFiles([copied, ...checked]);
    if (added === uncopied.length) {
      if (this.heldFolders.size === 0) AbortSignal.timeout(FOLDERS_HELD_MS).onabort = () => this.heldFolders.clear();
      this.heldFolders.set(folder, { names, lines });
    }
    return lines;
  }

  /**
   * Undefined if the file has gone. Without `needsLines`, one that is known to be sound is not opened. With `keeps`, one
   * that is found sound is added to `verified`.
   */
  private checkFile(
    file: string,
    verified: StatCache,
    { needsLines = true, keeps = true } = {},
  ): CheckedFile | undefined {
    const stat = ifPresent(() => Deno.statSync(this.pathOf(file)));
    const stamp = stat && settledStamp(stat);
    const isVerified = verified.get(file, stamp) !== undefined;
    const text = isVerified && !needsLines ? "" : this.text(file);
    if (text === undefined) return undefined;
    if (isVerified) return { lines: linesOf(text).filter(Boolean), damage: [] };
    const checked = this.check(file, text);
    if (keeps && checked.damage.length === 0) verified.keep(file, stamp, "");
    return checked;
  }

  private saveVerified(): void {
    this.verified.save();
    this.verifiedNewest.save();
  }

  private text(file: string): string | undefined {
    return ifPresent(() => Deno.readTextFileSync(this.pathOf(file)));
  }

  private check(file: string, text: string): CheckedFile {
    const damage: Damage[] = [];
    if (this.soundTexts.get(file) === text) return { lines: linesOf(text).filter(Boolean), damage };
    const lines: string[] = [];
    for (const [index, line] of linesOf(text).entries()) {
      if (line === "") continue;
      if (isSound(line, this.pathOf(file))) lines.push(line);
      else damage.push({ file, line: index + 1, message: "the line was altered: it does not match its hash" });
    }
    if (damage.length === 0 && isNamedByHash(file) && !matchesName(lines, file)) {
      damage.push({ file, line: lines.length + 1, message: "lines were removed, added or reordered" });
    }
    if (damage.length === 0) this.soundTexts.set(file, text);
    if (this.soundTexts.size > TEXTS_REMEMBERED) this.soundTexts.delete(this.soundTexts.keys().next().value!);
    return { lines, damage };
  }
}

function matchesName(lines: readonly string[], file: string): boolean {
  return lines.length > 0 && fileNameOf(lines.map(sealOfLine)) === withoutHomeMark(file);
}

/** Trimming drops the carriage returns and BOM that a checkout or an editor may add; they alter nothing. */
function linesOf(text: string): string[] {
  return text.split("\n").map((line) => line.trim());
}
