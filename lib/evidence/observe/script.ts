/** A function of a script, by its offsets in the text that V8 compiled. */
export type ScriptFunction = { name: string; start: number; end: number; ran: boolean };

/** What the hook knew of a transpiled script: its text, or else its source map and the lengths of its lines. */
export type Compiled =
  | { text: string; columnOffset?: number }
  | { map: { mappings: string }; lineLengths: number[] };

/** V8's coverage of one text that was compiled for a source file, over all the threads that ran it. */
export type Script = {
  /** By their offsets. */
  functions: Map<string, ScriptFunction>;
  /** Whether the runtime may have compiled exactly the file's text. */
  exact: boolean;
  readCompiled?: () => Compiled | undefined;
};

/** A function's name, its offsets, and how often it was called since the last report. */
export type Call = [name: string, start: number, end: number, count: number];

export function addCalls({ functions }: Script, calls: Call[]): void {
  for (const [name, start, end, count] of calls) {
    // A function that is all of its script has the script's own offsets.
    const key = `${start} ${end} ${name}`;
    const known = functions.getOrInsert(key, { name, start, end, ran: false });
    if (count > 0) known.ran = true;
  }
}
