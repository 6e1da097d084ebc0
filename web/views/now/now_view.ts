import { useQuery } from "../../data/query.ts";
import { htm, type View } from "../../ui/html.ts";
import { Page } from "../../ui/layout.ts";
import { loaded } from "../../ui/states.ts";
import { viewWords } from "../../words/common.ts";
import { Agents } from "./agents.ts";
import { Attention } from "./attention.ts";
import { Blockers, Handover, Milestone, Project } from "./board_cards.ts";

export function NowView(): View {
  const [overview, board] = [useQuery("status", {}), useQuery("board", {})];
  return htm`<${Page} title=${viewWords.now}>
    <div class="now">
      <div class="sheet">${loaded(overview, (overview) => htm`<${Attention} overview=${overview} />`)}</div>
      <div class="rail">
        ${
    loaded(board, (board) =>
      [Milestone, Blockers, Agents, Handover, Project].map((part) =>
        htm`<${part} board=${board} />`
      ))
  }
      </div>
    </div>
  <//>`;
}
