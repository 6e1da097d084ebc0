import { change } from "../../data/change.ts";
import { useQuery } from "../../data/query.ts";
import { recordHref } from "../../shell/records.ts";
import { go } from "../../shell/router.ts";
import { formDialog } from "../../ui/form.ts";
import type { View } from "../../ui/html.ts";
import { words } from "../../words/common.ts";
import { decisionWords } from "./words.ts";

export function AdrDialog({ supersedes = "" }: { supersedes?: string }): View {
  const inForce = useQuery("adr list", {}).data?.adrs.filter(({ superseded_by }) => !superseded_by) ?? [];
  const options = [
    { value: "", label: "—" },
    ...inForce.map(({ id, label, title }) => ({ value: id, label: `${label} ${title}` })),
  ];
  return formDialog(decisionWords.addAdr, {
    name: `new adr ${supersedes}`,
    fields: {
      title: { label: words.title, required: true },
      context: { label: decisionWords.context, placeholder: decisionWords.contextHint, rows: 2 },
      decision: { label: decisionWords.decision, placeholder: decisionWords.decisionHint, rows: 2, required: true },
      consequence: { label: decisionWords.consequence, placeholder: decisionWords.consequenceHint, rows: 2 },
      proposer: { label: decisionWords.proposer, placeholder: decisionWords.you, half: true },
      supersedes: { label: decisionWords.supersedes, options, half: true },
    },
    saved: { title: "", context: "", decision: "", consequence: "", proposer: "", supersedes },
    action: decisionWords.record,
    async submit({ proposer, supersedes, ...adr }) {
      const { id } = await change("adr add", {
        ...adr,
        proposer: proposer.trim() || undefined,
        supersedes: supersedes || undefined,
      });
      go(recordHref("adr", id));
    },
  });
}
