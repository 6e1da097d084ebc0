import { useState } from "preact/hooks";
import { Button } from "./buttons.ts";
import { htm, type View } from "./html.ts";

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

/** Says that the thing has changed, and lets the person go on with it as it is now. */
export function ChangedSinceSeen({ seen, text, action }: { seen: Seen; text: string; action: string }): View {
  if (!seen.isBehind) return null;
  return htm`
    <div class="notice warn" role="alert">
      <strong>${text}</strong>
      <div><${Button} label=${action} onClick=${seen.catchUp} /></div>
    </div>
  `;
}
