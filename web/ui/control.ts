import { useId } from "preact/hooks";
import { classes, htm, type View, withValue } from "./html.ts";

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

/** One labelled field. */
export function Control({ field, value, onInput }: { field: Field; value: string; onInput(text: string): void }): View {
  const { label, placeholder, required, rows, options, suggestions, half, unlabelled } = field;
  const id = useId();
  const shared = { id, value, required, placeholder, onInput: withValue(onInput) };
  const control = options
    ? htm`<select ...${shared}>${options.map(optionView)}</select>`
    : rows
    ? htm`<textarea ...${shared} rows=${rows} style=${{ "--rows": rows }} />`
    : htm`<input ...${shared} autocomplete="off" list=${suggestions && `${id}-list`} />`;
  const suggested = suggestions?.map((value) => htm`<option value=${value} />`);
  return htm`
    <div class=${classes("field", half && "half")}>
      <label for=${id} class=${classes(unlabelled && "unseen")}>${label}</label>
      ${control}
      ${suggested && htm`<datalist id="${id}-list">${suggested}</datalist>`}
    </div>
  `;
}

interface MenuProps {
  label: string;
  value: string;
  options: Option[];
  onChange(value: string): void;
}

/** A menu that acts at once. Its value may come from a file or an address, and is shown even if it is not offered. */
export function Menu({ label, value, options, onChange }: MenuProps): View {
  const shown = options.some((option) => option.value === value) ? options : [...options, { value, label: value }];
  return htm`
    <select class="small" aria-label=${label} value=${value} onChange=${withValue(onChange)}>
      ${shown.map(optionView)}
    </select>
  `;
}

function optionView({ value, label }: Option): View {
  return htm`<option value=${value}>${label}</option>`;
}
