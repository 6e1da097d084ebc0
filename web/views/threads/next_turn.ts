import type { Input } from "../../data/api.ts";
import { useQuery, useSteadyQuery } from "../../data/query.ts";
import { Button } from "../../ui/buttons.ts";
import { htm, type View } from "../../ui/html.ts";
import { threadWords } from "./words.ts";

/** The part of a draft that says who gets the turn. `newName` is the name that the person has confirmed as new. */
export type Recipient = { to: string; newName: string };

export const NO_RECIPIENT: Recipient = { to: "", newName: "" };

/** The server refuses a name that it does not know, unless the person has confirmed that very name. */
export function recipientInput({ to, newName }: Recipient): Pick<Input<"say">, "target_agent" | "known_only"> {
  const name = to.trim();
  return name ? { target_agent: name, known_only: name !== newName } : {};
}

/** The names to suggest in a field for the recipient. */
export function useParticipants(topic: string | undefined): string[] {
  return useQuery("next-turn", { topic }, { patient: true }).data?.participants ?? [];
}

interface Props {
  topic: string | undefined;
  values: Recipient & { type?: string };
  set(changes: Partial<Recipient>): void;
}

/** Says who gets the turn if the draft is sent now, and asks about a name that nobody has. */
export function NextTurn({ topic, values: { to, newName, type }, set }: Props): View {
  // What is left out makes this the same question as that for the names, and so the same request.
  const input = { topic, target_agent: to.trim() || undefined, entry_type: type === "Note" ? undefined : type };
  const { data: turn } = useSteadyQuery("next-turn", input);
  if (turn?.new_name && turn.new_name.name !== newName) {
    const { name, similar } = turn.new_name;
    const correction = (other: string): View =>
      htm`<${Button} key=${other} label=${threadWords.useName(other)} onClick=${() => set({ to: other })} />`;
    return htm`
      <div class="next-turn warn" role="status">
        <span>${threadWords.unknownName(name)}</span>
        ${similar.slice(0, 2).map(correction)}
        <${Button} label=${threadWords.confirmName} onClick=${() => set({ newName: name })} />
      </div>
    `;
  }
  return htm`<div class="next-turn" role="status">${turn && sentence(turn)}</div>`;
}

function sentence({ ball, reopens }: { ball: string | null; reopens: boolean }): string {
  if (ball === null) return threadWords.staysClosed;
  const passing = ball === "Anyone" ? threadWords.goesToAnyone : threadWords.goesTo(ball);
  return reopens ? `${threadWords.reopens} ${passing}` : passing;
}
