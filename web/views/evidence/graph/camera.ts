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

  fit(scaleMin = SCALE_MIN): void {
    const { frame: { clientWidth, clientHeight }, drawing: { offsetWidth, offsetHeight } } = this;
    const fitting = Math.min(
      1,
      (clientWidth - 2 * MARGIN_PX) / offsetWidth,
      (clientHeight - 2 * MARGIN_PX) / offsetHeight,
    );
    const scale = Math.max(scaleMin, fitting);
    const centred = (room: number, size: number) => Math.max(MARGIN_PX, (room - size * scale) / 2);
    this.place(centred(clientWidth, offsetWidth), centred(clientHeight, offsetHeight), scale);
  }

  /** Centres an element of the drawing on each axis along which it is out of view. */
  reveal(element: Element | null): void {
    if (!element) return;
    const [box, frame] = [element.getBoundingClientRect(), this.frame.getBoundingClientRect()];
    const dx = box.left < frame.left || box.right > frame.right
      ? (frame.left + frame.right - box.left - box.right) / 2
      : 0;
    const dy = box.top < frame.top || box.bottom > frame.bottom
      ? (frame.top + frame.bottom - box.top - box.bottom) / 2
      : 0;
    this.place(this.x + dx, this.y + dy, this.scale);
  }

  private place(x: number, y: number, scale: number): void {
    Object.assign(this, { x, y, scale });
    this.drawing.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px) scale(${scale})`;
  }
}
