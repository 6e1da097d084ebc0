import { iconOf } from "../../../shell/records.ts";
import { classes, htm, type View } from "../../../ui/html.ts";
import { Icon, type Tone } from "../../../ui/icon.ts";
import { kindWords, statusWords, words } from "../../../words/common.ts";
import { phraseFor } from "../../../words/language.ts";
import { cardHref } from "../addresses.ts";
import { evidenceWords } from "../words.ts";
import { type Box, FUNCTIONS_LISTED } from "./layout.ts";
import { type Card, type GraphNode, isBroken, placeOf } from "./model.ts";

interface Props {
  card: Card;
  box: Box;
  lighting: string | false;
  openId?: string;
}

export function toneOf({ status, kind, path }: GraphNode): Tone {
  if (status === "stale") return "bad";
  if (status === "unverified") return "warn";
  return status === "valid" && !path && kind !== "premise" ? "good" : "neutral";
}

/** A premise is only assumed, so it is never called valid; a task or an ADR is not itself stale, but needs a look. */
export function statusLabel({ kind, status, path, quote, vouched }: GraphNode): string {
  if (vouched && status === "valid") return evidenceWords.vouched;
  if (quote) return quote.status === "wrong" ? evidenceWords.wrong : statusWords[quote.status];
  if (status !== "stale") return status === "valid" && (path || kind === "premise") ? "" : statusWords[status];
  if (path) return statusWords.changed;
  if (kind === "premise") return statusWords.rejected;
  return kind === "claim" || kind === "run" ? statusWords.stale : evidenceWords.recheck;
}

export function CardView({ card: { node, functions }, box, lighting, openId }: Props): View {
  const style = { left: `${box.x}px`, top: `${box.y}px`, width: `${box.width}px`, height: `${box.height}px` };
  const linkTo = ({ id, label }: GraphNode) => ({
    href: cardHref(id),
    title: label,
    draggable: false,
    "aria-current": id === openId ? "true" : undefined,
  });
  if (node.kind !== "file") {
    const look = classes("node", node.kind, toneOf(node), node.cause && "cause", lighting);
    return htm`
      <a class=${look} style=${style} ...${linkTo(node)}>
        <span class="node-kind">
          <${Icon} name=${iconOf(node.kind)} />
          <span class="grow truncate">${node.quote ? placeOf(node.quote) : phraseFor(kindWords, node.kind)}</span>
          <span class="toned">${statusLabel(node)}</span>
        </span>
        <span class="clamp">${node.label}</span>
      </a>
    `;
  }

  const line = (input: GraphNode) =>
    htm`
      <a key=${input.id} class=${classes("node-line", toneOf(input), input.cause && "cause")} ...${linkTo(input)}>
        <${Icon} name=${iconOf(input.kind)} />
        <span class="grow truncate">${input.label}</span>
        <span class="node-flag">${statusLabel(input)}</span>
      </a>
    `;
  const listed = functions.toSorted((a, b) => Number(isBroken(b)) - Number(isBroken(a)) || a.id.localeCompare(b.id));
  const unlisted = listed.length > FUNCTIONS_LISTED + 1 ? listed.splice(FUNCTIONS_LISTED).length : 0;
  return htm`
    <div class=${classes("node file", toneOf([node, ...functions].find(isBroken) ?? node), lighting)} style=${style}>
      ${[node, ...listed].map(line)}
      ${unlisted > 0 && htm`<span class="node-line muted">${words.more(unlisted)}</span>`}
    </div>
  `;
}
