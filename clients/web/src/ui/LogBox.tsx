import type { ComponentChildren, RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** In pixels. The log does not scroll for a reader who is further from its end. */
const NEAR_THE_END = 50;

/** A scrolling log, which shows its end whenever `latest` changes. */
export function LogBox(props: {
  label: string;
  latest: unknown;
  box?: RefObject<HTMLDivElement | null>;
  children: ComponentChildren;
}) {
  const own = useRef<HTMLDivElement>(null);
  const box = props.box ?? own;
  const following = useRef(true);
  const lastTop = useRef(0);
  function follow() {
    if (following.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }
  useLayoutEffect(follow, [props.latest]);
  useLayoutEffect(() => {
    const resizes = new ResizeObserver(follow);
    if (box.current) resizes.observe(box.current);
    return () => resizes.disconnect();
  }, []);
  return (
    <div
      ref={box}
      role="log"
      aria-label={props.label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        // A box that shrinks also leaves its end out of view, though nobody scrolled up.
        if (scrollHeight - scrollTop - clientHeight < NEAR_THE_END) following.current = true;
        else if (scrollTop < lastTop.current) following.current = false;
        lastTop.current = scrollTop;
      }}
    >
      {props.children}
    </div>
  );
}
