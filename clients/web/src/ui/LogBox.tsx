import type { ComponentChildren, RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** A reader who has scrolled further up than so many pixels is left there. */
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
  useLayoutEffect(() => {
    if (following.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [props.latest]);
  return (
    <div
      ref={box}
      role="log"
      aria-label={props.label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        following.current = scrollHeight - scrollTop - clientHeight < NEAR_THE_END;
      }}
    >
      {props.children}
    </div>
  );
}
