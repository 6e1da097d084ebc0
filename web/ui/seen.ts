import { useState } from "preact/hooks";

export interface Seen {
  /** The version to send with the approval, so that the server refuses it for any other. */
  version: string;
  /** Another version has arrived, and the person has yet to say that they looked at it. */
  isBehind: boolean;
  catchUp(): void;
}

/** For approving something that keeps changing on screen. What counts as seen is what was first shown. */
export function useSeen(current: string): Seen {
  const [version, setVersion] = useState(current);
  return { version, isBehind: version !== current, catchUp: () => setVersion(current) };
}
