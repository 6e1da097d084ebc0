import type { Box } from "./layout.ts";

/** Below this text is hard to read, so a large graph opens in part. */
export const READABLE_SCALE_MIN = 0.66;
/** To have all of a break in view is worth smaller text. */
const BREAK_SCALE_MIN = 0.5;
const SCALE_MIN = 0.1;
const SCALE_MAX = 2;
const MARGIN_PX = 24;

/** Moves the drawing by its style alone, so that panning renders nothing. */
export class Camera {
  /** Until the person moves it, it keeps the drawing fitted. */
  steered = false;
  private x = 0;
  private y = 0;
  private scale = 1;

  constructor(private readonly frame: HTMLElement, private readonly drawing: HTMLElement) {}

  pan(dx: number, dy: number): void {
    this.steered = true;
    this.place(this.x + dx, this.y + dy, this.scale);
  }

  zoom(factor: number, aboutX = this.frame.clientWidth / 2, aboutY = this.frame.clientHeight / 2): void {
    const scale = Math.min(SCALE_MAX, Math.max(SCALE_MIN, this.scale * factor));
    const ratio = scale / this.scale;
    this.steered = true;
    this.place(aboutX - (aboutX - this.x) * ratio, aboutY - (aboutY - this.y) * ratio, scale);
  }

  fit(scaleMin = 0): void {
    const { frame: { clientWidth, clientHeight }, drawing: { offsetWidth, offsetHeight } } = this;
    const across = Math.min(1, (clientWidth - 2 * MARGIN_PX) / offsetWidth);
    const whole = Math.min(across, (clientHeight - 2 * MARGIN_PX) / offsetHeight);
    // What is too tall to show whole is shown at its full width.
    const scale = whole >= scaleMin ? whole : Math.max(scaleMin, across);
    const centred = (room: number, size: number) => Math.max(MARGIN_PX, (room - size * scale) / 2);
    this.place(centred(clientWidth, offsetWidth), centred(clientHeight, offsetHeight), scale);
  }

  /** The first view: all of the drawing if that can be read, and otherwise as much of what is broken as fits. */
  open(broken: Box | undefined): void {
    this.fit(READABLE_SCALE_MIN);
    if (!broken) return;
    const { frame: { clientWidth, clientHeight }, drawing: { offsetWidth, offsetHeight } } = this;
    const fitting = Math.min(
      (clientWidth - 2 * MARGIN_PX) / broken.width,
      (clientHeight - 2 * MARGIN_PX) / broken.height,
    );
    const scale = Math.max(BREAK_SCALE_MIN, Math.min(this.scale, fitting));
    function offset(room: number, whole: number, start: number, size: number): number {
      if (whole * scale <= room - 2 * MARGIN_PX) return (room - whole * scale) / 2;
      const centred = Math.max(MARGIN_PX, (room - size * scale) / 2) - start * scale;
      // No further than the drawing's edges.
      return Math.min(MARGIN_PX, Math.max(centred, room - MARGIN_PX - whole * scale));
    }
    const x = offset(clientWidth, offsetWidth, broken.x, broken.width);
    this.place(x, offset(clientHeight, offsetHeight, broken.y, broken.height), scale);
  }

  /** Brings an element of the drawing into view: to the middle, but no further than the drawing's edge. */
  reveal(element: Element | null): void {
    if (!element) return;
    const box = element.getBoundingClientRect();
    const frame = this.frame.getBoundingClientRect();
    const drawing = this.drawing.getBoundingClientRect();
    function shift(start: "left" | "top", end: "right" | "bottom"): number {
      if (box[start] >= frame[start] && box[end] <= frame[end]) return 0;
      const toMiddle = (frame[start] + frame[end] - box[start] - box[end]) / 2;
      if (toMiddle > 0) return Math.min(toMiddle, frame[start] + MARGIN_PX - drawing[start]);
      return Math.max(toMiddle, frame[end] - MARGIN_PX - drawing[end]);
    }
    this.place(this.x + shift("left", "right"), this.y + shift("top", "bottom"), this.scale);
  }

  private place(x: number, y: number, scale: number): void {
    Object.assign(this, { x, y, scale });
    this.drawing.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px) scale(${scale})`;
  }
}
