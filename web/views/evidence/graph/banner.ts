import { classes, htm, type View } from "../../../ui/html.ts";
import { Icon } from "../../../ui/icon.ts";
import { words } from "../../../words/common.ts";
import { cardHref } from "../addresses.ts";
import { evidenceWords } from "../words.ts";
import { type Graph, isBroken } from "./model.ts";

const CAUSES_NAMED = 2;

/** What the colours say, of the whole graph and not only of the part that is drawn. It leads to what is broken. */
export function VerdictBanner({ graph: { nodes }, onLead }: { graph: Graph; onLead(): void }): View {
  const claims = nodes.filter(({ kind, status }) => kind === "claim" && !["archived", "retracted"].includes(status));
  const { stale = [], unverified = [] } = Object.groupBy(claims, ({ status }) => status);
  const doubted = nodes.filter((node) => isBroken(node) && !node.path && node.kind !== "run");
  const wrongQuotes = doubted.filter(({ kind, status }) => kind === "quote" && status === "stale");
  const causes = [...new Set(doubted.flatMap(({ reasons }) => reasons.map(({ cause }) => cause)))];
  const unnamed = causes.splice(CAUSES_NAMED).length;

  function alarm(tone: string, headline: string): View {
    return htm`
      <div class=${classes("banner verdict", tone)} role="status">
        <${Icon} name="warning" tone=${tone} />
        <strong>${headline}</strong>
        <p class="soft">${[...causes, ...unnamed > 0 ? [words.more(unnamed)] : []].join("; ")}</p>
        <a class="lead" href=${cardHref(undefined, { chain: "broken" })} onClick=${onLead}>
          ${evidenceWords.showBroken}<${Icon} name="right" />
        </a>
      </div>
    `;
  }
  if (stale.length > 0) return alarm("bad", evidenceWords.someStale(stale.length, claims.length));
  if (wrongQuotes.length > 0) return alarm("bad", evidenceWords.someQuotesWrong(wrongQuotes.length));
  if (unverified.length > 0) return alarm("warn", evidenceWords.someUnverified(unverified.length));
  if (doubted.length > 0) return alarm("warn", evidenceWords.someRecheck(doubted.length));
  if (claims.length === 0) return null;
  // Under a claim that someone vouched for, something has changed.
  const caveats = [...new Set(claims.flatMap(({ caveats = [] }) => caveats))].slice(0, CAUSES_NAMED).join("; ");
  return htm`
    <div class="banner verdict good" role="status">
      <${Icon} name="done" tone="good" />
      <strong>${evidenceWords.allHold(claims.length)}</strong>
      <p class="soft">${caveats || evidenceWords.allHoldHint}</p>
    </div>
  `;
}
