// What a view shows in place of its content: nothing yet, nothing at all, or a failure.

import type { ApiError } from "../data/api.ts";
import type { Answer } from "../data/query.ts";
import { words } from "../words/common.ts";
import { Command } from "./buttons.ts";
import { htm, type View } from "./html.ts";
import { Icon, type IconName } from "./icon.ts";

/**
 * Renders an answer once it has come. Without a connection the last one stays, under the shell's banner. Any other
 * failure replaces it, since an old verdict must not pass for the current one.
 */
export function loaded<T>({ data, error }: Answer<T>, render: (data: T) => View): View {
  const disconnected = error?.code === "offline" || error?.code === "locked";
  if (error && !(disconnected && data)) return htm`<div class="padded"><${Problem} error=${error} /></div>`;
  if (data) return render(data);
  return htm`<div class="loading" role="progressbar" aria-label=${words.loading}><i /><i /><i /></div>`;
}

export function Problem({ error: { message, hint } }: { error: ApiError }): View {
  return htm`<div class="notice bad" role="alert"><strong>${message}</strong>${hint && htm`<p>${hint}</p>`}</div>`;
}

interface EmptyProps {
  icon: IconName;
  title: string;
  text: string;
  /** The next step, where it is taken in a terminal. */
  command?: string;
  children?: View;
}

export function Empty({ icon, title, text, command, children }: EmptyProps): View {
  return htm`
    <div class="empty">
      <span class="empty-mark"><${Icon} name=${icon} /></span>
      <h2>${title}</h2>
      <p>${text}</p>
      ${command && htm`<${Command} text=${command} />`}
      ${children}
    </div>
  `;
}

export function NoMatch(): View {
  return htm`<${Empty} icon="search" title=${words.noMatch} text=${words.noMatchHint} />`;
}

export function Gone(): View {
  return htm`<${Empty} icon="search" title=${words.gone} text=${words.goneHint} />`;
}
