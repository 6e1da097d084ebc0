import { classes, htm, type View } from "./html.ts";

const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5z";
const SHEET = "M9 1.75H4.75a1.5 1.5 0 0 0-1.5 1.5v9.5a1.5 1.5 0 0 0 1.5 1.5h6.5a1.5 1.5 0 0 0 1.5-1.5V5.5zM9 2v3.5h3.5";
const FRAME = "M3.75 2.25h8.5a2 2 0 0 1 2 2v7.5a2 2 0 0 1-2 2h-8.5a2 2 0 0 1-2-2v-7.5a2 2 0 0 1 2-2z";
const dot = (x: number, y: number, r = 1.75) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 0 0-${2 * r} 0z`;

/** Strokes on a 16 by 16 grid. */
const PATHS = {
  now: "M3.6 12.9a6.25 6.25 0 1 1 8.8 0M8 8.5l2.5-2.5",
  tasks: "M2 4.25l1.25 1.25L5.5 3M2 11.25l1.25 1.25L5.5 10M8.5 4.5H14M8.5 11.5H14",
  evidence: `${dot(3.5, 8)}${dot(12.5, 3.75)}${dot(12.5, 12.25)}M5.25 7.25l5.6-2.75M5.25 8.75l5.6 2.75`,
  thread: "M4 2.5h8a2 2 0 0 1 2 2v5a2 2 0 0 1-2 2H7.5L4.5 14v-2.5H4a2 2 0 0 1-2-2v-5a2 2 0 0 1 2-2z",
  decision: "M8 14V9L3.5 3.5M8 9l4.5-5.5M3 6.5V3h3.25M13 6.5V3H9.75",
  prompt: "M3 4.5L6.5 8L3 11.5M8.5 12H13",
  timeline: `${RING}M8 4.75V8l2.25 1.5`,
  search: `${dot(7, 7, 4.5)}M10.5 10.5L14 14`,
  plus: "M8 3.25v9.5M3.25 8h9.5",
  minus: "M3.25 8h9.5",
  close: "M4 4l8 8M12 4l-8 8",
  check: "M3.25 8.5l3 3l6.5-7",
  right: "M6.25 4l4 4l-4 4",
  left: "M9.75 4l-4 4l4 4",
  down: "M4 6.25l4 4l4-4",
  up: "M4 9.75l4-4l4 4",
  edit: "M2.75 13.25l.6-3L10.6 3a1.7 1.7 0 0 1 2.4 2.4l-7.25 7.25zM9.5 4.25l2.25 2.25",
  trash: "M2.75 4.25h10.5M6 4V2.5h4V4M4 4.5l.5 8a1.2 1.2 0 0 0 1.2 1.1h4.6a1.2 1.2 0 0 0 1.2-1.1l.5-8",
  copy:
    "M7 5.5h5A1.5 1.5 0 0 1 13.5 7v5a1.5 1.5 0 0 1-1.5 1.5H7A1.5 1.5 0 0 1 5.5 12V7A1.5 1.5 0 0 1 7 5.5zM2.5 10V4A1.5 1.5 0 0 1 4 2.5h6",
  branch: `${dot(4.5, 12.25)}${dot(11.5, 4)}M4.5 2v8.5M11.5 5.75c0 3.5-2 5.5-5.25 6.25`,
  file: SHEET,
  adr: `${SHEET}M5.75 8.5h4.5M5.75 11h3`,
  function: "M4 13.5c2 0 2.6-.75 3-3l1-5c.4-2.25 1-3 3.5-3M4.75 6.75h6",
  run: `${FRAME}M4.75 6l2 2l-2 2M8.75 10.25h2.5`,
  claim: "M8 1.75l5.25 1.75v4.25c0 3-2 5.25-5.25 6.5c-3.25-1.25-5.25-3.5-5.25-6.5V3.5z",
  hypothesis: "M5.5 2h5M6.5 2v4.25L2.9 12.4A1.05 1.05 0 0 0 3.8 14h8.4a1.05 1.05 0 0 0 .9-1.6L9.5 6.25V2M4.5 10h7",
  premise: `${RING}M6.25 6.4a1.8 1.8 0 1 1 2.6 1.6c-.6.3-.85.6-.85 1.1M8 11.25h.01`,
  milestone: "M3.5 14V2.5h9l-2 3.25l2 3.25h-9",
  warning: "M7 2.9a1.15 1.15 0 0 1 2 0l5.1 8.9a1.15 1.15 0 0 1-1 1.7H2.9a1.15 1.15 0 0 1-1-1.7zM8 6.25v2.5M8 11h.01",
  ready: RING,
  in_progress: `${RING}M8 5a3 3 0 0 1 0 6zM9.3 6.5v3`,
  blocked: `${RING}M5.5 8h5`,
  done: `${RING}M5.4 8.2l1.8 1.8l3.4-3.8`,
  failed: `${RING}M6 6l4 4M10 6l-4 4`,
  list: "M2.5 4h11M2.5 8h11M2.5 12h11",
  columns: `${FRAME}M6 2.5v11M10 2.5v11`,
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  play: "M4.75 3l8 5l-8 5z",
  pause: "M5.5 3.25v9.5M10.5 3.25v9.5",
  refresh: "M13.25 8A5.25 5.25 0 1 1 11.5 4.1L13 5.5M13.25 2.5v3.25H10",
  settings: `${dot(5.5, 4.75)}${dot(10.5, 11.25)}M2 4.75h1.5M7.5 4.75H14M2 11.25h6.5M12.5 11.25H14`,
  theme: `${RING}M8 2v12M8 5.25h4.75M8 8h5.75M8 10.75h4.75`,
};

export type IconName = keyof typeof PATHS;
export type Tone = "neutral" | "good" | "warn" | "bad" | "accent";

/** Decoration, unless it is given a `label`. */
export function Icon({ name, tone, label }: { name: IconName; tone?: Tone; label?: string }): View {
  const meaning = label ? { role: "img", "aria-label": label } : { "aria-hidden": true };
  return htm`<svg class=${classes("icon", tone)} viewBox="0 0 16 16" ...${meaning}><path d=${PATHS[name]} /></svg>`;
}
