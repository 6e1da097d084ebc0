// Reads that stay fresh. Components that ask the same question share one answer, and every answer on screen is
// fetched again when the server says that something changed.

import { batch, signal } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type ApiError, call, callForText, type Input, type Name, type Result } from "./api.ts";

export interface Answer<T> {
  data: T | undefined;
  error: ApiError | undefined;
}

class Query {
  readonly data = signal<unknown>(undefined);
  readonly error = signal<ApiError | undefined>(undefined);
  readers = 0;
  /** The readers that can wait for the others, since the server answers one request at a time. */
  patient = 0;
  /** Something has changed since the last request began. */
  outdated = true;
  private text = "";
  private fetching: Promise<void> | undefined;

  constructor(readonly name: Name, private readonly input: object) {}

  /** One request at a time, however fast the changes come, and always one after the last change. */
  update(): Promise<void> {
    this.fetching ??= this.catchUp().finally(() => this.fetching = undefined);
    return this.fetching;
  }

  private async catchUp(): Promise<void> {
    while (this.outdated && this.readers > 0) {
      this.outdated = false;
      try {
        const text = await callForText(this.name, this.input);
        batch(() => {
          if (text !== this.text) this.data.value = JSON.parse(text);
          this.text = text;
          this.error.value = undefined;
        });
      } catch (error) {
        this.error.value = error as ApiError;
      }
    }
  }
}

const queries = new Map<string, Query>();

function queryFor(name: Name, input: object): Query {
  const key = `${name} ${JSON.stringify(input)}`;
  if (!queries.has(key)) queries.set(key, new Query(name, input));
  return queries.get(key)!;
}

/** Reads again all that is on screen, and resolves once the main part of it is up to date. */
export async function refresh(): Promise<void> {
  for (const [key, query] of queries) {
    query.outdated = true;
    // A view that is opened later must not start with what was true before the change.
    if (query.readers === 0) queries.delete(key);
  }
  // A hidden tab keeps only the count in its title fresh. Reading a thread there would mark it read.
  const wanted = [...queries.values()].filter(({ name }) => !document.hidden || name === "status");
  // The latest to be opened is what the person is looking at.
  wanted.reverse();
  await Promise.all(wanted.filter(({ readers, patient }) => readers > patient).map((query) => query.update()));
  for (const query of wanted) query.update();
}

/** The result of a read operation. With no input, nothing is asked. Counts and side notes are `patient`. */
export function useQuery<N extends Name>(
  name: N,
  input: Input<N> | undefined,
  { patient = false } = {},
): Answer<Result<N>> {
  const query = input && queryFor(name, input);
  useLayoutEffect(() => {
    if (!query) return;
    const count = (change: number) => {
      query.readers += change;
      if (patient) query.patient += change;
    };
    count(1);
    query.update();
    return () => count(-1);
  }, [query]);
  return { data: query?.data.value as Result<N> | undefined, error: query?.error.value };
}

/** As `useQuery`, but the last result stays until the next arrives, so typing or dragging does not flicker. */
export function useSteadyQuery<N extends Name>(
  name: N,
  input: Input<N> | undefined,
): Answer<Result<N>> & { behind: boolean } {
  const { data, error } = useQuery(name, input);
  const last = useRef(data);
  if (data || error || !input) last.current = data;
  return { data: last.current, error, behind: Boolean(input && !data && !error) };
}

/** For what a person reads in order to approve it. It is fetched on opening, and changes only with `readAgain`. */
export function useSnapshot<N extends Name>(
  name: N,
  input: Input<N>,
): Answer<Result<N>> & { readAgain(): Promise<void> } {
  const [answer, setAnswer] = useState<Answer<Result<N>>>({ data: undefined, error: undefined });
  async function read(): Promise<void> {
    try {
      setAnswer({ data: await call(name, input), error: undefined });
    } catch (error) {
      setAnswer({ data: undefined, error: error as ApiError });
    }
  }
  useLayoutEffect(() => {
    read();
  }, [JSON.stringify(input)]);
  return { ...answer, readAgain: read };
}
