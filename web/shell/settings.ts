import { effect } from "@preact/signals";
import { useQuery } from "../data/query.ts";
import { storedSignal } from "../data/stored.ts";
import { Segments } from "../ui/buttons.ts";
import { Dialog } from "../ui/dialog.ts";
import { htm, type View } from "../ui/html.ts";
import { MOD } from "../ui/keys.ts";
import { Section } from "../ui/layout.ts";
import { Keys, Person } from "../ui/marks.ts";
import { words } from "../words/common.ts";
import { type Language, language, LANGUAGES } from "../words/language.ts";
import { shellWords } from "./words.ts";

export const THEMES = ["system", "light", "dark"] as const;
export const theme = storedSignal<typeof THEMES[number]>("theme", "system");

export function applySettings(): void {
  effect(() => {
    document.documentElement.dataset.theme = theme.value;
    document.documentElement.lang = language.value;
  });
}

export function SettingsDialog(): View {
  const { data: me } = useQuery("whoami", {});
  const shortcuts = [
    [shellWords.search, `${MOD} K`],
    [shellWords.switchView, "1 … 7"],
    [shellWords.step, "J K"],
    [shellWords.openRow, "Enter Esc"],
    [words.filter, "/"],
    [shellWords.create, "C"],
    [shellWords.tickEdit, "X E Del"],
    [shellWords.move, "Alt ↑ ↓"],
    [words.undo, `${MOD} Z`],
    [shellWords.submit, `${MOD} Enter`],
    [shellWords.zoom, "+ − 0"],
  ];
  const themes = THEMES.map((value) => ({ value, label: shellWords[value] }));
  const languages = Object.entries(LANGUAGES).map(([value, label]) => ({ value, label }));
  return htm`<${Dialog} title=${shellWords.settings}>
    <dl class="settings">
      <dt>${shellWords.theme}</dt>
      <dd><${Segments} label=${shellWords.theme} value=${theme.value} options=${themes} onChange=${(
    value: typeof THEMES[number],
  ) => theme.value = value} /></dd>
      <dt>${shellWords.language}</dt>
      <dd><${Segments} label=${shellWords.language} value=${language.value} options=${languages} onChange=${(
    value: Language,
  ) => language.value = value} /></dd>
      <dt>${shellWords.signedAs}</dt>
      <dd>${me && htm`<${Person} name=${me.actor} />`}</dd>
      <dt>${shellWords.workspace}</dt>
      <dd><code>${me?.workspace}</code></dd>
    </dl>
    <hr />
    <${Section} title=${shellWords.shortcuts}>
      <dl class="settings">${
    shortcuts.map(([action, keys]) => htm`<dt>${action}</dt><dd><${Keys} keys=${keys} /></dd>`)
  }</dl>
    <//>
  <//>`;
}
