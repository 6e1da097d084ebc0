import { CockpitError } from "../../base/errors.ts";
import { hashText } from "../../base/hash.ts";

const FORMAT_VERSION = 1;

/** The front end that a call came through. */
export type Via = "cli" | "mcp" | "http";

/**
 * The data of each type of event. Every record kind adds its own types with `declare module`, so that events are typed
 * wherever they are written or read, and nothing below the features has to name one.
 */
// deno-lint-ignore no-empty-interface
export interface EventData {}

export type EventType = keyof EventData;

/** Picks events: one type, a family such as "task.", or "*" for all. */
export type EventSelector = EventType | `${string}.` | "*";

type Selected<Selector> = Selector extends "*" ? string
  : Selector extends `${string}.` ? `${Selector}${string}`
  : Selector;

type AnyEvent = { [Type in EventType]: Envelope & { type: Type; data: EventData[Type] } }[EventType];

/** One line of the ledger. Testing its `type` tells the compiler what its `data` is. */
export type LedgerEvent<Selector extends EventSelector = "*"> = Extract<AnyEvent, { type: Selected<Selector> }>;

/** An event that has yet to be recorded. */
export type NewEvent = { [Type in EventType]: [type: Type, data: EventData[Type]] }[EventType];

interface Envelope {
  v: number;
  id: string;
  /** One more than the highest clock its writer had seen. Events are ordered by this, then by id; never by time. */
  clock: number;
  time: string;
  actor: string;
  via: Via;
  /** The hash of the event before it, where it was written. */
  prev: string | null;
  /** SHA-256 of this line without its `hash` member. */
  hash: string;
  /** Set on an event that another worktree has and this one lacks: the branch that holds it. It is never stored. */
  branch?: string;
}

export type EventPosition = Pick<Envelope, "clock" | "id">;

export function selects(selectors: readonly EventSelector[], type: string): boolean {
  return selectors.some((selector) =>
    selector === "*" || (selector.endsWith(".") ? type.startsWith(selector) : type === selector)
  );
}

/** The events that any of the selectors picks. */
export function eventsOfType<Selector extends EventSelector>(
  events: readonly LedgerEvent[],
  selectors: readonly Selector[],
): LedgerEvent<Selector>[] {
  return events.filter((event): event is LedgerEvent<Selector> => selects(selectors, event.type));
}

export function compareEvents(a: EventPosition, b: EventPosition): number {
  if (a.clock !== b.clock) return a.clock - b.clock;
  if (a.id === b.id) return 0;
  return a.id < b.id ? -1 : 1;
}

/** Sorts, and drops the copies that a squash or cherry-pick leaves in a second file. */
export function inLedgerOrder<T extends LedgerEvent>(events: T[]): T[] {
  return events.sort(compareEvents).filter((event, index) => event.id !== events[index - 1]?.id);
}

/** An event with the exact line that stores it. */
export interface SealedEvent {
  event: LedgerEvent;
  line: string;
}

export function sealEvent(
  { id, clock, time, actor, via, type, prev, data }: Omit<Envelope, "v" | "hash"> & { type: string; data: unknown },
): SealedEvent {
  const unsealed = JSON.stringify({ v: FORMAT_VERSION, id, clock, time, actor, via, type, prev, data });
  const line = `${unsealed.slice(0, -1)},"hash":"${hashText(unsealed)}"}`;
  // Parsed back, so that the writer folds exactly what every later reader will.
  return { event: JSON.parse(line), line };
}

const SEAL_LENGTH = ',"hash":""}'.length + 64;

function isSealed(line: string): boolean {
  return line.slice(-SEAL_LENGTH) === `,"hash":"${hashText(`${line.slice(0, -SEAL_LENGTH)}}`)}"}`;
}

/** Whether a line is as it was written. A newer format is refused. */
export function isSound(line: string, path: string): boolean {
  const [start, version] = /^\{\s*"v"\s*:\s*(\d+)\s*,/.exec(line) ?? [""];
  // One changed digit is damage, not a newer format.
  if (Number(version) > FORMAT_VERSION && !isSealed(`{"v":${FORMAT_VERSION},${line.slice(start.length)}`)) {
    throw new CockpitError(
      "damaged",
      `${path} is in ledger format version ${version}, and this cockpit reads up to version ${FORMAT_VERSION}`,
      "Upgrade cockpit: a newer version wrote this ledger",
    );
  }
  return isSealed(line);
}

export function openEvent(line: string, path: string): LedgerEvent | undefined {
  return isSound(line, path) ? JSON.parse(line) : undefined;
}

/** The clock and hash of a sound line, without parsing it. */
export function sealOfLine(line: string): Pick<LedgerEvent, "clock" | "hash"> {
  return { clock: clockOfLine(line), hash: hashOfLine(line) };
}

export function clockOfLine(line: string): number {
  return Number(/,"clock":(\d+)/.exec(line)?.[1]);
}

export function hashOfLine(line: string): string {
  return line.slice(-66, -2);
}

/** The type of a sound line, without parsing it. A quote inside an earlier string is escaped, so it cannot match. */
export function typeOfLine(line: string): string {
  const start = line.indexOf(',"type":"') + ',"type":"'.length;
  return line.slice(start, line.indexOf('"', start));
}

/** The id of a sound line, without parsing it. */
export function idOfLine(line: string): string {
  const start = line.indexOf(',"id":"') + ',"id":"'.length;
  return line.slice(start, line.indexOf('"', start));
}
