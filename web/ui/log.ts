import { useLayoutEffect, useRef } from "preact/hooks";
import { htm, type View } from "./html.ts";

/** A reader who has scrolled up by less than a line is still at the end. */
const NEAR_END_PX = 18;

/**
 * A program's output. It opens at its end, where a failure is, and follows new lines unless the reader has scrolled up.
 * Give it a `key` where one place shows different logs in turn.
 */
export function Log({ text, label }: { text: string; label: string }): View {
  const box = useRef<HTMLPreElement>(null);
  const following = useRef(true);

  function follow(): void {
    if (following.current && box.current) box.current.scrollTop = box.current.scrollHeight;
  }
  function onScroll(): void {
    const { scrollHeight, scrollTop, clientHeight } = box.current!;
    following.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
  }
  useLayoutEffect(follow, [text]);
  useLayoutEffect(() => {
    // A log that starts out hidden has no end to scroll to until it is shown.
    const observer = new ResizeObserver(follow);
    observer.observe(box.current!);
    return () => observer.disconnect();
  }, []);

  return htm`
    <pre class="output" role="group" aria-label=${label} tabindex="0" ref=${box} onScroll=${onScroll}>${text}</pre>
  `;
}
