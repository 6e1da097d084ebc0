import type { Cache } from "../cache.ts";
import { ifPresent, settledStamp, stampOf } from "../files.ts";
import { compareEvents, type LedgerEvent, openEvent, type SealedEvent, typeOfLine } from "./event.ts";
import { fileNameOf, lastClockOf } from "./file_name.ts";

/** A place in the ledger that is not as it was written. */
export interface Damage {
  /** Relative to the ledger's folder. */
  file: string;
  line: number;
  message: string;
}

export interface Reading {
  /** In ledger order, each once. */
  events: LedgerEvent[];
  damage: Damage[];
  /** What the reading cost: the lines that it went through, wanted or not. */
  lineCount: number;
}

/** With fewer files than this, hashing them again is cheaper than loading the list of verified ones. */
const FEW_FILES = 16;

/** Reads ledger files and checks their hashes, once for each version of a file. */
export class Reader {
  private verified: Record<string, string> | undefined;

  /** Files found sound during this call, which each projection would otherwise hash again. */
  readonly justVerified = new Set<string>();

  constructor(private readonly root: string, private readonly cache: Cache) {}

  /** The events in `files` whose type is wanted. Without `wants`, only the damage is looked for. */
  read(files: readonly string[], wants?: (type: string) => boolean): Reading {
    const many = files.length > FEW_FILES;
    const verified = many ? this.verified ??= this.cache.read("ledger-verified", 1) ?? {} : {};
    const events: LedgerEvent[] = [];
    const damage: Damage[] = [];
    let [learnt, lineCount] = [0, 0];
    for (const file of files) {
      const stat = many ? ifPresent(() => Deno.statSync(`${this.root}/${file}`)) : undefined;
      const stamp = stat && settledStamp(stat);
      if (stamp === undefined ? this.justVerified.has(file) : verified[file] === stamp) {
        for (const line of wants && this.lines(file) || []) {
          if (line !== "" && (lineCount++, wants!(typeOfLine(line)))) events.push(JSON.parse(line));
        }
        continue;
      }
      const opened = this.open(file);
      lineCount += opened.sealed.length;
      if (opened.damage.length === 0) this.justVerified.add(file);
      for (const { event } of opened.sealed) if (wants?.(event.type)) events.push(event);
      for (const place of opened.damage) damage.push(place);
      if (stamp === undefined || opened.damage.length > 0) continue;
      verified[file] = stamp;
      learnt += opened.sealed.length;
    }
    if (learnt > FEW_FILES) this.cache.write("ledger-verified", 1, verified);
    return { events: inLedgerOrder(events), damage, lineCount };
  }

  /** Every sound line of one file, and what is wrong with the rest. */
  open(file: string): { sealed: SealedEvent[]; damage: Damage[] } {
    const sealed: SealedEvent[] = [];
    const damage: Damage[] = [];
    const lines = this.lines(file);
    if (!lines) return { sealed, damage };
    lines.forEach((line, index) => {
      if (line === "") return;
      const event = openEvent(line, `${this.root}/${file}`);
      if (event) sealed.push({ event, line });
      else damage.push({ file, line: index + 1, message: "the line was altered: it does not match its hash" });
    });
    const named = lastClockOf(file) !== Infinity;
    if (
      named && damage.length === 0 && (sealed.length === 0 || fileNameOf(sealed.map(({ event }) => event)) !== file)
    ) {
      damage.push({ file, line: sealed.length + 1, message: "lines were removed, added or reordered" });
    }
    return { sealed, damage };
  }

  /** The sound events on the lines of one file that `mention` matches. Other lines are neither parsed nor hashed. */
  search(file: string, mention?: RegExp): LedgerEvent[] {
    return (this.lines(file) ?? []).flatMap((line) =>
      line && (mention?.test(line) ?? true) ? openEvent(line, `${this.root}/${file}`) ?? [] : []
    );
  }

  /** Changes when any of these files does. */
  stamp(files: readonly string[]): string {
    return files.map((file) => ifPresent(() => stampOf(Deno.statSync(`${this.root}/${file}`)))).join();
  }

  private lines(file: string): string[] | undefined {
    // Trimming drops the carriage returns and BOM that a checkout or an editor may add; they alter nothing.
    return ifPresent(() => Deno.readTextFileSync(`${this.root}/${file}`))?.split("\n").map((line) => line.trim());
  }
}

/** Sorts, and drops the copies that a squash or cherry-pick leaves in a second file. */
export function inLedgerOrder<T extends LedgerEvent>(events: T[]): T[] {
  return events.sort(compareEvents).filter((event, index) => event.id !== events[index - 1]?.id);
}
