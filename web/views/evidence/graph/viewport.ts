import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../../../ui/buttons.ts";
import { htm, type View } from "../../../ui/html.ts";
import { onKeys, useKeys } from "../../../ui/keys.ts";
import { evidenceWords } from "../words.ts";
import { Camera } from "./camera.ts";
import type { Box } from "./layout.ts";

const ZOOM_STEP = 1.25;
const PAN_STEP_PX = 80;

interface Props {
  size: Pick<Box, "width" | "height">;
  /** Around the broken cards, on which it opens. */
  brokenBox?: Box;
  /** Changes when another card should be brought into view. */
  openId?: string;
  children: View;
}

/** Drag or scroll to pan; pinch or Ctrl-scroll to zoom. */
export function Viewport({ size: { width, height }, brokenBox, openId, children }: Props): View {
  const frame = useRef<HTMLDivElement>(null);
  const camera = useRef<Camera>(undefined!);
  useLayoutEffect(() => {
    const element = frame.current!;
    camera.current ??= new Camera(element, element.firstElementChild as HTMLElement);
    const observer = new ResizeObserver(() => {
      const open = element.querySelector("[aria-current]");
      if (!camera.current.steered) camera.current.open(open ? undefined : brokenBox);
      camera.current.reveal(open ?? (camera.current.steered ? null : element.querySelector(".cause")));
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [width, height, openId, brokenBox?.y, brokenBox?.height]);

  const zoomIn = () => camera.current.zoom(ZOOM_STEP);
  const zoomOut = () => camera.current.zoom(1 / ZOOM_STEP);
  const fit = () => camera.current.fit();
  const pan = (dx: number, dy: number) => () => camera.current.pan(dx * PAN_STEP_PX, dy * PAN_STEP_PX);
  useKeys({ "+": zoomIn, "=": zoomIn, "-": zoomOut, "0": fit });

  function onWheel(event: WheelEvent): void {
    event.preventDefault();
    const { left, top } = frame.current!.getBoundingClientRect();
    if (!event.ctrlKey && !event.metaKey) return camera.current.pan(-event.deltaX, -event.deltaY);
    camera.current.zoom(
      Math.exp(-Math.max(-30, Math.min(30, event.deltaY)) / 120),
      event.clientX - left,
      event.clientY - top,
    );
  }
  function onPointerDown({ target, button, pointerId }: PointerEvent): void {
    if (button === 0 && !(target as Element).closest("a")) frame.current!.setPointerCapture(pointerId);
  }
  function onPointerMove({ pointerId, movementX, movementY }: PointerEvent): void {
    if (frame.current!.hasPointerCapture(pointerId)) camera.current.pan(movementX, movementY);
  }
  const onFocusIn = ({ target }: Event) => camera.current.reveal((target as Element).closest("a:focus-visible"));

  return htm`
    <div class="viewport">
      <div
        class="frame"
        ref=${frame}
        tabindex="0"
        role="group"
        aria-label=${evidenceWords.graphLabel}
        onWheel=${onWheel}
        onPointerDown=${onPointerDown}
        onPointerMove=${onPointerMove}
        onFocusIn=${onFocusIn}
        onKeyDown=${onKeys({ arrowleft: pan(1, 0), arrowright: pan(-1, 0), arrowup: pan(0, 1), arrowdown: pan(0, -1) })}
      >
        <div class="drawing" style=${{ width: `${width}px`, height: `${height}px` }}>${children}</div>
      </div>
      <div class="zoom card">
        <${IconButton} icon="minus" label=${evidenceWords.zoomOut} shortcut="−" onClick=${zoomOut} />
        <${IconButton} icon="plus" label=${evidenceWords.zoomIn} shortcut="+" onClick=${zoomIn} />
        <${IconButton} icon="fit" label=${evidenceWords.fit} shortcut="0" onClick=${fit} />
      </div>
    </div>
  `;
}
