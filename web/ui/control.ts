import { useId, useRef, useState } from "preact/hooks";
import { words } from "../words/common.ts";
import { classes, htm, type View, withValue } from "./html.ts";
import { onKeys } from "./keys.ts";

export interface Option {
  value: string;
  label: string;
}

export interface Field {
  label: string;
  placeholder?: string;
  required?: boolean;
  /** Makes it a text area of at least this height. */
  rows?: number;
  /** Makes it a menu. */
  options?: Option[];
  suggestions?: readonly string[];
  /** Shares its line with its neighbour. */
  half?: boolean;
  /** The label is for screen readers only. */
  unlabelled?: boolean;
}

interface ControlProps {
  field: Field;
  /** Its key in its form. */
  name?: string;
  value: string;
  onInput(text: string): void;
}

/** One labelled field. */
export function Control({ field, name, value, onInput }: ControlProps): View {
  const { label, placeholder, required, rows, options, suggestions, half, unlabelled } = field;
  const id = useId();
  const shared = { id, "data-field": name, value, required, placeholder, onInput: withValue(onInput) };
  function control(): View {
    if (options) return htm`<select ...${shared}>${options.map(optionView)}</select>`;
    if (rows) return htm`<textarea ...${shared} rows=${rows} style=${{ "--rows": rows }} />`;
    return htm`<input ...${shared} autocomplete="off" list=${suggestions && `${id}-list`} />`;
  }
  const suggested = suggestions?.map((value) => htm`<option value=${value} />`);
  return htm`
    <div class=${classes("field", half && "half")}>
      <label for=${id} class=${classes(unlabelled && "unseen")}>${label}</label>
      ${control()}
      ${suggested && htm`<datalist id="${id}-list">${suggested}</datalist>`}
    </div>
  `;
}

interface MenuProps {
  label: string;
  value: string;
  options: Option[];
  onChange(value: string): unknown;
}

/** On a closed menu the browser takes these, and any letter, as a choice of another option. */
const BROWSING_KEYS = /^(Arrow\w+|Page\w+|Home|End|\S)$/u;

/**
 * A menu that acts on a confirmed choice: one picked from its list, or reached with the arrow keys and then entered.
 * Its value may come from a file or an address, and is shown even if it is not offered.
 */
export function Menu({ label, value, options, onChange }: MenuProps): View {
  const [reached, setReached] = useState<string>();
  const isBrowsing = useRef(false);
  const isUnconfirmed = reached !== undefined && reached !== value;
  function cancel(): void {
    isBrowsing.current = false;
    setReached(undefined);
  }
  async function confirm(chosen: string): Promise<void> {
    await onChange(chosen);
    cancel();
  }
  function onPick(chosen: string): void {
    if (isBrowsing.current) setReached(chosen);
    else confirm(chosen);
  }
  function onKeyDown(event: KeyboardEvent): void {
    isBrowsing.current = BROWSING_KEYS.test(event.key) && !event.altKey;
    // Where an arrow key opens the list instead, as on macOS, what is then picked there is a confirmed choice.
    setTimeout(() => isBrowsing.current = false);
    if (!isUnconfirmed || isBrowsing.current) return;
    cancel();
    onKeys({ enter: () => confirm(reached), escape: cancel })(event);
  }
  const shown = options.some((option) => option.value === value) ? options : [...options, { value, label: value }];
  return htm`
    <span class="menu">
      <select
        class="small"
        aria-label=${label}
        value=${reached ?? value}
        onChange=${withValue(onPick)}
        onKeyDown=${onKeyDown}
        onPointerDown=${cancel}
        onBlur=${cancel}
      >
        ${shown.map(optionView)}
      </select>
      ${isUnconfirmed && htm`<span class="menu-hint" role="status">${words.enterToConfirm}</span>`}
    </span>
  `;
}

function optionView({ value, label }: Option): View {
  return htm`<option value=${value}>${label}</option>`;
}
