import { effect, type Signal } from "@preact/signals";
import { useQuery } from "../data/query.ts";
import { storedSignal } from "../data/stored.ts";
import { Segments } from "../ui/buttons.ts";
import type { Option } from "../ui/control.ts";
import { Dialog } from "../ui/dialog.ts";
import { htm, type View } from "../ui/html.ts";
import { MOD } from "../ui/keys.ts";
import { Section } from "../ui/layout.ts";
import { Keys, Person } from "../ui/marks.ts";
import { NotificationSwitch } from "../views/now/notifications.ts";
import { notifyWords } from "../views/now/words.ts";
import { words } from "../words/common.ts";
import { language, LANGUAGES } from "../words/language.ts";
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
  const themes = THEMES.map((value) => ({ value, label: shellWords[value] }));
  const languages = Object.entries(LANGUAGES).map(([value, label]) => ({ value, label }));
  return htm`
    <${Dialog} title=${shellWords.settings}>
      <dl class="settings">
        ${setting(shellWords.theme, theme, themes)}
        ${setting(shellWords.language, language, languages)}
        <dt>${notifyWords.notifications}</dt><dd><${NotificationSwitch} /></dd>
        <dt>${shellWords.signedAs}</dt><dd><${Person} name=${me?.actor} /></dd>
        <dt>${shellWords.workspace}</dt><dd><code>${me?.workspace}</code></dd>
      </dl>
      <hr />
      <${Section} title=${shellWords.shortcuts}><dl class="settings">${shortcuts()}</dl><//>
    <//>
  `;
}

function setting(label: string, current: Signal<string>, options: Option[]): View {
  const set = (value: string) => current.value = value;
  return htm`
    <dt>${label}</dt>
    <dd><${Segments} label=${label} value=${current.value} options=${options} onChange=${set} /></dd>
  `;
}

function shortcuts(): View {
  return [
    [shellWords.search, `${MOD} K`],
    [shellWords.switchView, "1–7"],
    [shellWords.step, "J K"],
    [shellWords.openRow, "Enter Esc"],
    [words.filter, "/"],
    [shellWords.create, "C"],
    [shellWords.tickEdit, "X E Del"],
    [shellWords.move, "Alt ↑ ↓"],
    [words.undo, `${MOD} Z`],
    [shellWords.reply, "R"],
    [shellWords.submit, `${MOD} Enter`],
    [shellWords.zoom, "+ − 0"],
    [shellWords.replay, "P [ ]"],
  ].map(([action, keys]) => htm`<dt>${action}</dt><dd><${Keys} keys=${keys} /></dd>`);
}
