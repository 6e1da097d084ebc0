// The SDK's own transport loads Node's streams, which would add a quarter to start-up, and it misses the end of input.

// @ts-types="@modelcontextprotocol/sdk/shared/transport"
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import { ErrorCode, type JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import { REQUEST_BYTES_MAX } from "../base/limits.ts";
import { writeRaw } from "../base/write_raw.ts";

/** One JSON-RPC message a line. A bad line gets an error, and the connection goes on. */
export class StdioTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;

  start = () => Promise.resolve();
  close = () => Promise.resolve(this.onclose?.());

  send(message: object): Promise<void> {
    writeRaw(Deno.stdout, `${JSON.stringify(message)}\n`);
    return Promise.resolve();
  }

  /** Delivers messages until standard input ends. */
  async read(): Promise<void> {
    const buffer = new Uint8Array(64 * 1024);
    const decoder = new TextDecoder();
    let line = "";
    for (let count; (count = await Deno.stdin.read(buffer)) !== null;) {
      decoder.decode(buffer.subarray(0, count), { stream: true }).split("\n").forEach((part, index) => {
        if (index > 0) this.deliver(line);
        // Past the limit only the two ends are kept, which is where the id can be.
        line = index > 0
          ? part
          : line.length > REQUEST_BYTES_MAX
          ? line.slice(0, REQUEST_BYTES_MAX) + (line.slice(-64) + part).slice(-128)
          : line + part;
      });
    }
    this.deliver(line);
  }

  private deliver(line: string): void {
    if (line.trim() === "") return;
    if (line.length > REQUEST_BYTES_MAX) {
      const id = /"id":\s*(\d+|"[\w-]*")/.exec(line.slice(0, 64) + line.slice(-64))?.[1];
      return this.fail(
        ErrorCode.InvalidRequest,
        `The message is larger than ${REQUEST_BYTES_MAX / 2 ** 20} MB`,
        id && JSON.parse(id),
      );
    }
    let message;
    try {
      message = JSON.parse(line);
    } catch {
      return this.fail(ErrorCode.ParseError, "The line is not JSON");
    }
    if (message?.jsonrpc === "2.0") this.onmessage?.(message);
    else this.fail(ErrorCode.InvalidRequest, "The message is not a JSON-RPC 2.0 object", message?.id);
  }

  private fail(code: number, message: string, id: unknown = null): void {
    this.send({ jsonrpc: "2.0", id, error: { code, message } });
  }
}
