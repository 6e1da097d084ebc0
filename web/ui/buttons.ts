import { useEffect, useRef, useState } from "preact/hooks";
import { words } from "../words/common.ts";
import { classes, htm, type View } from "./html.ts";
import { Icon, type IconName } from "./icon.ts";

interface ButtonProps {
  label: string;
  icon?: IconName;
  primary?: boolean;
  disabled?: boolean;
  /** The key that does the same, for the tooltip. */
  shortcut?: string;
  onClick(): unknown;
}

/**
 * Ignores further calls until the last one's work is done, however long the server takes. A component that is reused for
 * other work meanwhile, as when "Reopen" takes the place of "Close", must give another `name`.
 */
export function useOnce<Args extends unknown[]>(
  work: (...args: Args) => unknown,
  name = "",
): [run: (...args: Args) => void, busy: boolean] {
  const [busyNames, setBusyNames] = useState<string[]>([]);
  // A second call may come before the next render has the new `busyNames`.
  const running = useRef(new Set<string>()).current;
  function run(...args: Args): void {
    const result = running.has(name) ? undefined : work(...args);
    if (!(result instanceof Promise)) return;
    running.add(name);
    setBusyNames([...running]);
    result.finally(() => {
      running.delete(name);
      setBusyNames([...running]);
    });
  }
  return [run, busyNames.includes(name)];
}

export function Button({ label, icon, primary, disabled, shortcut, onClick }: ButtonProps): View {
  const [run, busy] = useOnce(onClick, label);
  return htm`
    <button
      type="button"
      class=${classes("button", primary && "primary")}
      title=${shortcut && `${label} (${shortcut})`}
      disabled=${disabled}
      aria-busy=${busy}
      onClick=${() => run()}
    >
      ${icon && htm`<${Icon} name=${icon} />`}${label}
    </button>
  `;
}

/** An arrow moves something by one step, so quick clicks on it are all meant. */
const ARROWS: (IconName | undefined)[] = ["up", "down", "left", "right"];

export function IconButton({ label, icon, disabled, shortcut, onClick }: ButtonProps): View {
  const [run] = useOnce(onClick, label);
  return htm`
    <button
      type="button"
      class="icon-button"
      aria-label=${label}
      data-repeats=${ARROWS.includes(icon) ? "" : undefined}
      title=${shortcut ? `${label} (${shortcut})` : label}
      disabled=${disabled}
      onClick=${() => run()}
    >
      <${Icon} name=${icon} />
    </button>
  `;
}

const COPIED_MS = 1_500;

/** A function is for text that has to be fetched, and tells the person itself if that fails. */
type Copied = string | (() => Promise<string>);

/** Whether the text reached the clipboard. */
function copyToClipboard(text: Copied): Promise<boolean> {
  if (typeof text === "string") return navigator.clipboard.writeText(text).then(() => true);
  // Safari allows a write only during the click, so the clipboard is given the promise.
  const blob = text().then((fetched) => new Blob([fetched], { type: "text/plain" }));
  return navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]).then(() => true, () => false);
}

/** With a `label` it is a view's main button; without, a small one beside its text. */
export function CopyButton({ text, label }: { text: Copied; label?: string }): View {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = copied ? setTimeout(() => setCopied(false), COPIED_MS) : undefined;
    return () => clearTimeout(timer);
  }, [copied]);
  const copy = () => copyToClipboard(text).then(setCopied);
  const look = copied ? { icon: "check", label: words.copied } : { icon: "copy", label: label ?? words.copy };
  return htm`<${label ? Button : IconButton} primary ...${look} onClick=${copy} />`;
}

/** A command to run in a terminal. */
export function Command({ text }: { text: string }): View {
  return htm`<div class="command"><code>${text}</code><${CopyButton} text=${text} /></div>`;
}

interface SegmentsProps {
  label: string;
  value: string;
  options: { value: string; label: string; icon?: IconName }[];
  onChange(value: string): void;
}

/** One of a few choices, all in view. An option with an icon shows only that. */
export function Segments({ label, value: chosen, options, onChange }: SegmentsProps): View {
  const buttons = options.map(({ value, label, icon }) =>
    htm`
      <button type="button" aria-pressed=${value === chosen} title=${icon && label} onClick=${() => onChange(value)}>
        ${icon ? htm`<${Icon} name=${icon} label=${label} />` : label}
      </button>
    `
  );
  return htm`<div class="segments" role="group" aria-label=${label}>${buttons}</div>`;
}
