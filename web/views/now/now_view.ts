import { useQuery } from "../../data/query.ts";
import { htm, type View } from "../../ui/html.ts";
import { Page } from "../../ui/layout.ts";
import { loaded } from "../../ui/states.ts";
import { viewWords } from "../../words/common.ts";
import { Agents } from "./agents.ts";
import { Attention } from "./attention.ts";
import { Blockers, Handover, Milestone, Project } from "./board_cards.ts";
import { NotificationSwitch } from "./notifications.ts";
import { Remotes } from "./unpushed.ts";

const RAIL = [Milestone, Blockers, Agents, Handover, Remotes, Project];

export function NowView(): View {
  // Recording many broken verdicts takes longer than finding them. The sidebar's own overview does that afterwards.
  const overview = useQuery("status", { no_record: true });
  const attention = loaded(overview, (data) => htm`<${Attention} overview=${data} />`);
  const rail = loaded(
    useQuery("board", {}, { patient: true }),
    (board) => RAIL.map((part) => htm`<${part} board=${board} />`),
  );
  return htm`
    <${Page} title=${viewWords.now} actions=${htm`<${NotificationSwitch} />`}>
      <div class="now"><div class="sheet">${attention}</div><div class="rail">${rail}</div></div>
    <//>
  `;
}
