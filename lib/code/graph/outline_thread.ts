// Parsing is most of a first `impact`, so other threads share it. Each of them runs this file.

import { parse } from "../parse.ts";
import { type Outline, outlineOf } from "./outline.ts";

export type SourceText = { path: string; bytes: Uint8Array };

const THREAD_NAME = "outlines";

/** Null for a file that cannot be parsed. */
export async function outlinesOf(files: readonly SourceText[]): Promise<(Outline | null)[]> {
  const outlines = [];
  for (const { path, bytes } of files) {
    const syntax = await parse(path, bytes);
    outlines.push(syntax ? outlineOf(syntax) : null);
  }
  return outlines;
}

/** `outlinesOf` in a thread of its own. It rejects if the thread cannot start, or fails. */
export class OutlineThread implements Disposable {
  readonly #worker = new Worker(import.meta.url, { type: "module", name: THREAD_NAME });
  readonly #failure = Promise.withResolvers<never>();

  constructor() {
    this.#failure.promise.catch(() => {});
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#failure.reject(new Error(event.message));
    };
  }

  /** One call at a time. */
  outlinesOf(files: readonly SourceText[]): Promise<(Outline | null)[]> {
    const answer = Promise.withResolvers<(Outline | null)[]>();
    this.#worker.onmessage = ({ data }) => answer.resolve(JSON.parse(data));
    this.#worker.postMessage(files);
    return Promise.race([answer.promise, this.#failure.promise]);
  }

  [Symbol.dispose](): void {
    this.#worker.terminate();
  }
}

interface ThreadScope {
  name?: string;
  postMessage(message: string): void;
  onmessage: (event: MessageEvent<SourceText[]>) => void;
}

const scope = globalThis as unknown as ThreadScope;
// JSON crosses between threads faster than many small arrays do.
if (scope.name === THREAD_NAME) {
  scope.onmessage = async ({ data }) => scope.postMessage(JSON.stringify(await outlinesOf(data)));
}
