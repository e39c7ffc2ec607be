import { X } from "lucide-preact";
import { type ComponentChildren, createContext } from "preact";
import { useContext, useId, useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../text";
import { IconButton } from "./controls";
import { Toast } from "./Toast";
import { SETTLING } from "./taps";

interface Props {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
  wide?: boolean;
}

/** What must stay in view while any dialog hides the page, such as a clock. */
export const DialogAside = createContext<ComponentChildren>(null);

/** What the top of the page tells the player. A dialog hides the page, so it repeats that. */
export const Alerts = createContext<ComponentChildren>(null);

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, onClose, children, wide }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  const aside = useContext(DialogAside);
  const alerts = useContext(Alerts);
  const opened = useRef(performance.now());
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing it before it is removed hands the focus back.
    return () => element?.close();
  }, []);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the key is Escape, which the browser handles
    <dialog
      ref={dialog}
      class={wide ? "wide" : undefined}
      aria-labelledby={heading}
      onClose={() => dialog.current?.isConnected && onClose()}
      // The second tap of a double one must not close what the first has opened.
      onClick={({ target, currentTarget, timeStamp }) =>
        target === currentTarget && timeStamp - opened.current > SETTLING && onClose()
      }
    >
      <div class="dialog-body">
        <h2 id={heading}>{title}</h2>
        <Toast />
        {children}
        <IconButton icon={X} label={t("close")} onClick={onClose} />
      </div>
      {/* It is shown first, but must not get the focus when the dialog opens. */}
      <div class="alerts">
        {alerts}
        <div class="dialog-aside">{aside}</div>
      </div>
    </dialog>
  );
}
