/** Moves the focus to what has just appeared, unless the player is typing or choosing. */
export function offerFocus(element: HTMLElement | null, options?: FocusOptions) {
  if (!document.activeElement?.closest("dialog, select, input, textarea")) element?.focus(options);
}
