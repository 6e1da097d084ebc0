import { useQuery } from "../../data/query.ts";
import { nodeHref, recordHref } from "../../shell/records.ts";
import { href } from "../../shell/router.ts";
import { Command } from "../../ui/buttons.ts";
import { classes, htm, type View } from "../../ui/html.ts";
import { Icon, type IconName, type Tone } from "../../ui/icon.ts";
import { listSection, Section } from "../../ui/layout.ts";
import { Status } from "../../ui/marks.ts";
import { notice } from "../../ui/notice.ts";
import { Row, someCards, someRows } from "../../ui/rows.ts";
import { formatNumber } from "../../words/formats.ts";
import { type Decision, Question } from "../decisions/question.ts";
import { recordRow } from "../evidence/grounds.ts";
import { Risk } from "../evidence/hypotheses.ts";
import { threadRow } from "../threads/threads_view.ts";
import { unreportedSection } from "./changes.ts";
import { Checks } from "./checks.ts";
import { SyncTrouble } from "./unpushed.ts";
import { brokenClaims, type Overview, waitingCount, waitingFor } from "./waiting.ts";
import { nowWords } from "./words.ts";

const TASKS_NAMED = 5;
const RECOVERY_COMMANDS = ["cockpit recover", "cockpit recover --discard"];
const TILES: [name: keyof ReturnType<typeof waitingFor>, IconName, Tone][] = [
  ["decisions", "decision", "accent"],
  ["stale", "warning", "bad"],
  ["unreported", "file", "warn"],
  ["turns", "thread", "accent"],
];

/** All that waits for a person, most urgent first, under a line that counts it. */
export function Attention({ overview }: { overview: Overview }): View {
  const { damage, lost, decisions, unreported, my_turn, ready, checks, sharing_warning, shared_board } = overview;
  const stale = brokenClaims(overview);
  const question = (decision: Decision) =>
    htm`<article class="card stack" key=${decision.id}><${Question} decision=${decision} /></article>`;
  const tasks = ready.slice(0, TASKS_NAMED).map(({ id, text }) => ({ kind: "task", id, text }));
  const isCalm = waitingCount(overview) === 0 && !checks.some(({ state }) => state === "failing");
  return htm`
    <${Checks} checks=${checks} />
    ${tiles(overview)}
    ${damage.length > 0 && troubleNotice(nowWords.damaged, damage, "cockpit doctor")}
    ${lost.length > 0 && troubleNotice(nowWords.lost, lost.map(({ summary }) => summary), ...RECOVERY_COMMANDS)}
    ${sharing_warning && !shared_board && troubleNotice(nowWords.notJoined, [sharing_warning], "cockpit init")}
    <${SyncTrouble} />
    ${isCalm && notice("good", nowWords.calm, nowWords.calmHint)}
    ${listSection(nowWords.decisions, decisions, question, { id: "decisions", cards: true, atFirst: 3 })}
    ${stale.length > 0 && staleSection(stale)}
    ${unreportedSection(unreported)}
    ${listSection(nowWords.turns, my_turn, (thread) => threadRow(thread, false), { id: "turns" })}
    <${Doubts} overview=${overview} />
    ${tasks.length > 0 && htm`<${Section} title=${nowWords.upNext}>${someRows(tasks, recordRow)}<//>`}
  `;
}

function tiles(overview: Overview): View {
  const counts = waitingFor(overview);
  const buttons = TILES.map(([name, icon, tone]) => {
    const count = counts[name];
    const show = () => document.getElementById(name)?.scrollIntoView();
    return htm`
      <button class=${classes("tile", count > 0 ? tone : "neutral")} disabled=${count === 0} onClick=${show}>
        <strong>${formatNumber(count)}</strong><${Icon} name=${icon} /><span class="truncate">${nowWords[name]}</span>
      </button>
    `;
  });
  return htm`<div class="tiles">${buttons}</div>`;
}

function troubleNotice(title: string, places: string[], ...commands: string[]): View {
  return htm`
    <div class="notice bad" role="alert">
      <strong>${title}</strong>
      ${places.slice(0, 5).map((place) => htm`<p>${place}</p>`)}
      ${commands.map((command) => htm`<${Command} text=${command} />`)}
    </div>
  `;
}

/** One cause often breaks many claims, so it is said once, above them. */
function staleSection(claims: Overview["stale"]): View {
  const byCause = [...Map.groupBy(claims, ({ reasons }) => reasons[0]?.cause)];
  const group = ([cause, broken]: typeof byCause[number]) =>
    htm`
      <div class="card cause-group" key=${cause}>
        <h3 class="bad">
          <a href=${nodeHref(broken[0]!.id)} title=${nowWords.showChain}>
            <${Icon} name="warning" /><span class="grow">${cause}</span><${Icon} name="right" />
          </a>
        </h3>
        ${someRows(broken, ({ id, text }) => recordRow({ kind: "claim", id, text }), 5)}
      </div>
    `;
  const action = htm`<a class="text-button" href=${href(["evidence"])}>${nowWords.showChain}</a>`;
  return htm`
    <${Section} id="stale" title=${nowWords.stale} count=${claims.length} action=${action}>
      ${someCards(byCause, group, 3)}
    <//>
  `;
}

/** What blocks nobody, but may be wrong: grave findings, untested premises, and claims that cannot be checked here. */
function Doubts({ overview: { findings, unverified } }: { overview: Overview }): View {
  const premises =
    useQuery("premise list", {}, { patient: true }).data?.premises.filter(({ status }) => status === "open") ?? [];
  const doubt = (href: string, icon: IconName, title: string, mark: View) =>
    htm`<${Row} class="compact" href=${href} icon=${icon} title=${title}>${mark}<//>`;
  const rows = [
    ...findings.map(({ path, message }) =>
      doubt(href(["evidence", "review"]), "file", `${path}: ${message}`, htm`<${Status} status="high" />`)
    ),
    ...premises.map(({ id, text, risk }) =>
      doubt(recordHref("premise", id), "premise", text, htm`<${Risk} level=${risk} />`)
    ),
    ...unverified.map(({ id, text }) =>
      doubt(recordHref("claim", id), "claim", text, htm`<${Status} status="unverified" />`)
    ),
  ];
  return listSection(nowWords.doubts, rows, (row) => row);
}
