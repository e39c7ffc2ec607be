/** Keeps a second tap from pressing what has just appeared or slid under the finger, on any page. */

/** How long a control ignores taps once it is under the finger, in milliseconds. */
export const SETTLING = 500;
/** How long after a tap the finger is taken to be still there. */
const HOVERING = 10_000;
/** How far a second tap may land from the first, in pixels. */
const SPREAD = [-14, 0, 14];
const CONTROL = "button, a";

const settling = new WeakMap<Element, ReturnType<typeof setTimeout>>();
let finger = { x: 0, y: 0, time: -HOVERING };
let underFinger = new Map<Element, string>();

/** Makes a control ignore taps for a moment. The keyboard still works it. */
export function settle(control: Element) {
  clearTimeout(settling.get(control));
  control.ariaDisabled = "true";
  const wake = () => {
    settling.delete(control);
    control.ariaDisabled = null;
  };
  settling.set(control, setTimeout(wake, SETTLING));
}

/** The controls around the last tap, each with what it says. */
function controlsUnderFinger() {
  const controls = SPREAD.flatMap((right) =>
    SPREAD.flatMap(
      (down) =>
        document.elementFromPoint(finger.x + right, finger.y + down)?.closest(CONTROL) ?? [],
    ),
  );
  return new Map(controls.map((control) => [control, control.ariaLabel ?? control.textContent]));
}

function onTap(event: MouseEvent) {
  if (!event.detail) return;
  const control = (event.target as Element).closest(CONTROL);
  if (control && settling.has(control)) {
    event.preventDefault();
    event.stopPropagation();
  }
  finger = { x: event.clientX, y: event.clientY, time: performance.now() };
  underFinger = controlsUnderFinger();
}

function onChange() {
  if (performance.now() - finger.time > HOVERING) return;
  const before = underFinger;
  underFinger = controlsUnderFinger();
  for (const [control, label] of underFinger) if (before.get(control) !== label) settle(control);
}

document.addEventListener("click", onTap, { capture: true });
new MutationObserver(onChange).observe(document.body, {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: ["class", "aria-label"],
});
