import type { LedgerEvent } from "../../../lib/store/ledger/event.ts";
import { iconOf, idHref } from "../../shell/records.ts";
import { htm, type View } from "../../ui/html.ts";
import { listSection } from "../../ui/layout.ts";
import { Row } from "../../ui/rows.ts";
import { useRecordTitle } from "./record_link.ts";
import { eventWords } from "./words.ts";

type Verdicts = LedgerEvent<"claim.seen">["data"]["verdicts"];

const TONES = { stale: "bad", unverified: "warn", valid: "good" } as const;

/** What broke and why, and what holds again. Claims come before the runs under them. */
export function verdictChanges(verdicts: Verdicts): View {
  const changes = Object.entries(verdicts).sort(([a], [b]) => Number(isRun(a)) - Number(isRun(b)));
  const titles = { stale: eventWords.broken, unverified: eventWords.inDoubt, valid: eventWords.repaired };
  return Object.entries(titles).map(([status, title]) => {
    const members = changes.filter(([, verdict]) => verdict.status === status);
    return listSection(title, members, ([id, verdict]) => htm`<${Change} key=${id} id=${id} verdict=${verdict} />`);
  });
}

function isRun(id: string): boolean {
  return id.startsWith("run-");
}

function Change({ id, verdict: { status, reasons } }: { id: string; verdict: Verdicts[string] }): View {
  const causes = [...new Set(reasons.map(({ cause }) => cause))].join("; ");
  const sign = { icon: iconOf(id.split("-")[0]!), tone: TONES[status as keyof typeof TONES] };
  const title = useRecordTitle(id);
  return htm`<${Row} class="wrapped" href=${idHref(id)} ...${sign} title=${title} below=${causes || undefined} />`;
}
