// The SDK's own transport loads Node's streams, which would add a quarter to start-up, and it misses the end of input.

// @ts-types="@modelcontextprotocol/sdk/shared/transport"
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import { ErrorCode, type JSONRPCMessage, JSONRPCRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { REQUEST_BYTES_MAX } from "../base/limits.ts";
import { describeIssues } from "./connection.ts";

/** A message, before its shape has been checked. */
type Unchecked = { jsonrpc?: unknown; id?: unknown; method?: unknown; params?: { requestId?: unknown } | null };

/** The replies to one list of requests, which go out together. */
interface Batch {
  awaited: Set<unknown>;
  replies: object[];
}

/** One JSON-RPC message, or one batch of them, a line. A bad line gets an error, and the connection goes on. */
export class LineTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  private readonly batches = new Set<Batch>();

  constructor(private readonly write: (line: string) => void) {}

  start = (): Promise<void> => Promise.resolve();
  close = (): Promise<void> => Promise.resolve(this.onclose?.());

  send(message: object): Promise<void> {
    const isBatched = "id" in message && !("method" in message) && this.settle(message.id, message);
    if (!isBatched) this.writeLine(message);
    return Promise.resolve();
  }

  /** Delivers messages until the input ends. */
  async read(input: AsyncIterable<Uint8Array>): Promise<void> {
    const decoder = new TextDecoder();
    let line = "";
    for await (const bytes of input) {
      const [rest, ...starts] = decoder.decode(bytes, { stream: true }).split("\n");
      // Past the limit only the two ends are kept, which is where the id can be.
      line = line.length > REQUEST_BYTES_MAX
        ? line.slice(0, REQUEST_BYTES_MAX) + (line.slice(-64) + rest).slice(-128)
        : line + rest;
      for (const start of starts) {
        this.readLine(line);
        line = start;
      }
    }
    this.readLine(line);
  }

  private readLine(line: string): void {
    if (line.trim() === "") return;
    if (line.length > REQUEST_BYTES_MAX) {
      const id = /"id":\s*(\d+|"[\w-]*")/.exec(line.slice(0, 64) + line.slice(-64))?.[1];
      const problem = `The message is larger than ${REQUEST_BYTES_MAX / 2 ** 20} MB`;
      return this.writeLine(errorReply(ErrorCode.InvalidRequest, problem, id && JSON.parse(id)));
    }
    let parsed;
    try {
      parsed = JSON.parse(line);
    } catch {
      return this.writeLine(errorReply(ErrorCode.ParseError, "The line is not JSON"));
    }
    if (Array.isArray(parsed) && parsed.length > 0) return this.deliverBatch(parsed);
    const refusal = check(parsed);
    if (refusal) this.writeLine(refusal);
    else this.deliver(parsed);
  }

  /** Revision 2025-03-26 has batches. */
  private deliverBatch(messages: Unchecked[]): void {
    const refusals = messages.map(check);
    const sound = messages.filter((_, index) => !refusals[index]);
    const awaited = new Set(sound.filter(isRequest).map(({ id }) => id));
    const batch = { awaited, replies: refusals.filter((refusal) => refusal !== undefined) };
    this.batches.add(batch);
    this.sendIfComplete(batch);
    for (const message of sound) this.deliver(message);
  }

  private deliver(message: Unchecked): void {
    // A cancelled request gets no reply, so its batch must not wait for one.
    if (message.method === "notifications/cancelled") this.settle(message.params?.requestId);
    this.onmessage?.(withoutNullParams(message) as JSONRPCMessage);
  }

  /** False if no batch waits for this request. */
  private settle(id: unknown, reply?: object): boolean {
    const batch = this.batches.values().find(({ awaited }) => awaited.has(id));
    if (!batch) return false;
    batch.awaited.delete(id);
    if (reply) batch.replies.push(reply);
    this.sendIfComplete(batch);
    return true;
  }

  private sendIfComplete(batch: Batch): void {
    if (batch.awaited.size > 0) return;
    this.batches.delete(batch);
    if (batch.replies.length > 0) this.writeLine(batch.replies);
  }

  private writeLine(value: object): void {
    this.write(`${JSON.stringify(value)}\n`);
  }
}

function isRequest(message: Unchecked): boolean {
  return "id" in message && !("result" in message) && !("error" in message);
}

/** Some libraries write `null` for parameters that were left out. */
function withoutNullParams({ params, ...rest }: Unchecked): Unchecked {
  return params === null || params === undefined ? rest : { ...rest, params };
}

/** The error for a message that the SDK would drop without a reply. */
function check(message: Unchecked | null): object | undefined {
  if (message?.jsonrpc !== "2.0") {
    return errorReply(ErrorCode.InvalidRequest, "The message is not a JSON-RPC 2.0 object", message?.id);
  }
  if (!isRequest(message)) return undefined;
  const { error } = JSONRPCRequestSchema.safeParse(withoutNullParams(message));
  if (!error) return undefined;
  const isInParams = error.issues.every(({ path }) => path[0] === "params");
  return errorReply(isInParams ? ErrorCode.InvalidParams : ErrorCode.InvalidRequest, describeIssues(error), message.id);
}

function errorReply(code: number, message: string, id?: unknown): object {
  return { jsonrpc: "2.0", id: typeof id === "string" || typeof id === "number" ? id : null, error: { code, message } };
}
