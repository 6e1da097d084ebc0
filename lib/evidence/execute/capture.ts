import { COPY_BYTES_MAX } from "../../base/limits.ts";
import { Screen } from "../values/screen.ts";

const LINE_FEED = 0x0a;

/** What a command printed, as evidence: all of it, or its two ends. */
export class Capture {
  bytes = 0;
  readonly #head: Uint8Array[] = [];
  readonly #tail: Uint8Array[] = [];
  #tailBytes = 0;
  cut = false;

  add(chunk: Uint8Array): void {
    if (this.bytes < COPY_BYTES_MAX / 2) this.#head.push(chunk);
    else {
      this.#tail.push(chunk);
      this.#tailBytes += chunk.length;
    }
    this.bytes += chunk.length;
    while (this.#tailBytes > COPY_BYTES_MAX / 2) {
      this.#tailBytes -= this.#tail.shift()!.length;
      this.cut = true;
    }
  }

  /** A cut drops the lines that it runs through, so that no half of a number can be cited. */
  async content(): Promise<Uint8Array<ArrayBuffer>> {
    const join = (parts: (Uint8Array | string)[]): Promise<Uint8Array<ArrayBuffer>> =>
      new Blob(parts as BlobPart[]).bytes();
    const head = await join(this.#head);
    const tail = await join(this.#tail);
    if (!this.cut) return join([head, tail]);
    const headEnd = head.lastIndexOf(LINE_FEED) + 1;
    const tailStart = tail.includes(LINE_FEED) ? tail.indexOf(LINE_FEED) + 1 : tail.length;
    return join([head.subarray(0, headEnd), "[…]\n", tail.subarray(tailStart)]);
  }
}

/** Keeps only what a person would have seen, so that hours of a progress bar come to one line. */
export class ScreenCapture extends Capture {
  readonly #decoder = new TextDecoder();
  readonly #screen = new Screen((text) => super.add(new TextEncoder().encode(text)));

  override add(chunk: Uint8Array): void {
    this.#screen.write(this.#decoder.decode(chunk, { stream: true }));
  }

  override content(): Promise<Uint8Array<ArrayBuffer>> {
    this.#screen.flush();
    return super.content();
  }
}
