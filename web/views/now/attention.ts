import { recordHref } from "../../shell/records.ts";
import { href } from "../../shell/router.ts";
import { Command } from "../../ui/buttons.ts";
import { classes, htm, type View } from "../../ui/html.ts";
import { Icon, type IconName, type Tone } from "../../ui/icon.ts";
import { Section } from "../../ui/layout.ts";
import { StatusIcon } from "../../ui/marks.ts";
import { Row, someCards, someRows } from "../../ui/rows.ts";
import { formatNumber } from "../../words/formats.ts";
import { Question } from "../decisions/question.ts";
import { ThreadRow } from "../threads/threads_view.ts";
import { Unreported } from "./changes.ts";
import { type Overview, waitingCount, waitingFor } from "./waiting.ts";
import { nowWords } from "./words.ts";

const TILES: [name: keyof ReturnType<typeof waitingFor>, IconName, Tone][] = [
  ["decisions", "decision", "accent"],
  ["stale", "warning", "bad"],
  ["unreported", "file", "warn"],
  ["turns", "thread", "accent"],
];

/** All that waits for a person, most urgent first, under a line that counts it. */
export function Attention({ overview }: { overview: Overview }): View {
  const { damage, decisions, stale, unreported, my_turn, ready } = overview;
  const counts = waitingFor(overview);
  return htm`
    <div class="tiles">
      ${
    TILES.map(([name, icon, tone]) =>
      htm`<button class=${classes("tile", counts[name] > 0 ? tone : "neutral")} disabled=${
        counts[name] === 0
      } onClick=${() => document.getElementById(name)?.scrollIntoView()}>
        <strong>${formatNumber(counts[name])}</strong><${Icon} name=${icon} /><span class="truncate">${
        nowWords[name]
      }</span>
      </button>`
    )
  }
    </div>
    ${
    damage.length > 0 && htm`<div class="notice bad" role="alert">
      <strong>${nowWords.damaged}</strong>${
      damage.slice(0, 5).map((place) => htm`<p>${place}</p>`)
    }<${Command} text="cockpit doctor" />
    </div>`
  }
    ${
    waitingCount(overview) === 0 &&
    htm`<div class="notice good"><strong>${nowWords.calm}</strong><p>${nowWords.calmHint}</p></div>`
  }
    ${
    decisions.length > 0 && htm`<${Section} id="decisions" title=${nowWords.decisions} count=${decisions.length}>
      ${
      someCards(
        decisions,
        (decision) =>
          htm`<article class="card stack" key=${decision.id}><${Question} decision=${decision} /></article>`,
        3,
      )
    }
    <//>`
  }
    ${stale.length > 0 && htm`<${StaleClaims} claims=${stale} />`}
    ${unreported.length > 0 && htm`<${Unreported} changes=${unreported} />`}
    ${
    my_turn.length > 0 && htm`<${Section} id="turns" title=${nowWords.turns} count=${my_turn.length}>
      ${someRows(my_turn, (thread) => htm`<${ThreadRow} key=${thread.topic} thread=${thread} />`)}
    <//>`
  }
    ${
    ready.length > 0 && htm`<${Section} title=${nowWords.upNext}>
      ${
      someRows(ready.slice(0, 5), ({ id, text }) =>
        htm`<${Row} key=${id} href=${
          recordHref("task", id)
        } lead=${htm`<${StatusIcon} status="ready" />`} title=${text} />`)
    }
    <//>`
  }
  `;
}

/** One cause often breaks many claims, so it is said once, above them. */
function StaleClaims({ claims }: { claims: Overview["stale"] }): View {
  const byCause = [...Map.groupBy(claims, ({ reasons }) => reasons[0]?.cause)];
  return htm`<${Section} id="stale" title=${nowWords.stale} count=${claims.length} action=${htm`<a class="text-button" href=${
    href(["evidence"])
  }>${nowWords.showChain}</a>`}>
    ${
    someCards(byCause, ([cause, broken]) =>
      htm`<div class="card cause-group" key=${cause}>
      <h3 class="bad"><${Icon} name="warning" />${cause}</h3>
      ${
        someRows(broken, ({ id, text }) =>
          htm`<${Row} key=${id} href=${
            recordHref("claim", id)
          } lead=${htm`<${Icon} name="claim" tone="neutral" />`} title=${text} />`, 5)
      }
    </div>`, 3)
  }
  <//>`;
}
