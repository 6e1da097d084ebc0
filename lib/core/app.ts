import type { Feature } from "./feature.ts";
import type { RecordKind } from "./record_kind.ts";
import type { Session } from "./session.ts";

declare module "./session.ts" {
  interface App {
    features: readonly Feature[];
    kinds: readonly RecordKind[];
    proofs: Proofs;
    /** Runs after every call, so keep it cheap. Gives what the caller must hear in its reply, whatever it asked. */
    afterCall(session: Session): Promise<string[]>;
  }
}

/** Asks every feature at once, and joins the answers of those that have one. */
export async function gather<T>({ app }: Session, ask: (feature: Feature) => T | Promise<T> | undefined): Promise<T[]> {
  // Each in a promise of its own: if one threw at once, the failure of an earlier one would go unhandled.
  const answers = await Promise.all(app.features.map(async (feature) => await ask(feature)));
  return answers.filter((answer) => answer !== undefined) as T[];
}

/** Runs and claims, for the features that cite them without knowing how they are judged. */
export interface Proofs {
  /** The full id of the run or claim that `typed` names. Throws unless something may rest on it now. */
  resolve(typed: string, session: Session): Promise<string>;
  /** Those of these runs and claims that are still valid. */
  valid(ids: readonly string[], session: Session): Promise<Set<string>>;
}
