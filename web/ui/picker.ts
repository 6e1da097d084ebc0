import { useLayoutEffect, useState } from "preact/hooks";
import { words } from "../words/common.ts";
import { closeDialog, Dialog } from "./dialog.ts";
import { htm, type View, withValue } from "./html.ts";
import { Icon, type IconName } from "./icon.ts";
import { onKeys } from "./keys.ts";

export interface Choice {
  icon: IconName;
  title: View;
  detail?: View;
  /** A third line, such as who wrote the record and when. */
  origin?: View;
  aside?: View;
  /** Picking it leaves the dialog open. */
  stays?: boolean;
  pick(): unknown;
}

interface PickerProps {
  label: string;
  text: string;
  onText(text: string): void;
  choices: Choice[];
  /** The choices do not answer the text yet, so Enter waits for those that do. */
  pending?: boolean;
  /** Why there may be more choices than these. It replaces "Nothing matches". */
  problem?: View;
}

/** Type to narrow, arrows to move, Enter to pick. */
export function Picker({ label, text, onText, choices, pending, problem }: PickerProps): View {
  const [wanted, setWanted] = useState(0);
  const [entered, setEntered] = useState(false);
  const active = Math.min(wanted, choices.length - 1);
  const step = (by: number) => setWanted((active + by + choices.length) % choices.length || 0);
  function pick(choice: Choice | undefined): void {
    if (!choice) return;
    if (!choice.stays) closeDialog();
    choice.pick();
  }
  useLayoutEffect(() => document.getElementById(`choice-${active}`)?.scrollIntoView({ block: "nearest" }), [active]);
  useLayoutEffect(() => {
    if (!entered || pending) return;
    setEntered(false);
    pick(choices[active]);
  }, [entered, pending]);

  const options = choices.map((choice, index) =>
    htm`
      <li
        id="choice-${index}"
        role="option"
        aria-selected=${index === active}
        onPointerMove=${() => setWanted(index)}
        onClick=${() => pick(choice)}
      >
        <${Icon} name=${choice.icon} />
        <div class="grow">
          <p class="truncate">${choice.title}</p>
          <p class="truncate muted small">${choice.detail}</p>
          ${choice.origin && htm`<p class="origin muted small">${choice.origin}</p>`}
        </div>
        <span class="muted small">${choice.aside}</span>
      </li>
    `
  );
  function onInput(typed: string): void {
    setWanted(0);
    onText(typed);
  }
  const noMatch = htm`<p class="padded muted" role="status">${words.noMatch}</p>`;
  const keys = { arrowdown: () => step(1), arrowup: () => step(-1), enter: () => setEntered(true) };
  return htm`
    <${Dialog} bare title=${label}>
      <div class="palette">
        <input
          role="combobox"
          aria-label=${label}
          aria-controls="choices"
          aria-expanded=${choices.length > 0}
          aria-activedescendant=${active >= 0 ? `choice-${active}` : undefined}
          autocomplete="off"
          placeholder=${label}
          value=${text}
          onInput=${withValue(onInput)}
          onKeyDown=${onKeys({ ...keys, "mod+k": closeDialog })}
        />
        <ul id="choices" role="listbox" aria-label=${label}>${options}</ul>
        ${problem || (choices.length === 0 && !pending && noMatch)}
      </div>
    <//>
  `;
}
