import type { RecordKind } from "./record_kind.ts";
import type { Session } from "./session.ts";

declare module "./session.ts" {
  interface App {
    kinds: readonly RecordKind[];
    proofs: Proofs;
    /** The records of every feature that may rest on runs or claims. */
    dependents(session: Session): Promise<Dependent[]>;
    /** Runs after every call, so keep it cheap. Gives what the caller must hear in its reply, whatever it asked. */
    afterCall(session: Session): Promise<string[]>;
  }
}

/** Runs and claims, for the features that cite them without knowing how they are judged. */
export interface Proofs {
  /** The full id of the run or claim that `typed` names. Throws unless something may rest on it now. */
  resolve(typed: string, session: Session): Promise<string>;
  /** Those of these runs and claims that are still valid. */
  valid(ids: readonly string[], session: Session): Promise<Set<string>>;
}

export interface Dependent {
  id: string;
  kind: string;
  label: string;
  rests_on: string[];
}
