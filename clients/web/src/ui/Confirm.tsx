import { useSignal } from "@preact/signals";
import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { t } from "../text";
import { IconButton } from "./controls";
import { Dialog } from "./Dialog";
import { useAction } from "./notice";

interface Props {
  label: string;
  warning: string;
  action: () => Promise<unknown>;
  /** Shown in place of the label. */
  icon?: LucideIcon;
  /** Further choices, below the warning. */
  children?: ComponentChildren;
}

/** A button for something that cannot be undone, which asks first. */
export function Confirm(props: Props) {
  const asking = useSignal(false);
  const act = useAction();
  const ask = () => {
    asking.value = true;
  };
  const close = () => {
    asking.value = false;
  };
  return (
    <>
      {props.icon ? (
        <IconButton icon={props.icon} label={props.label} onClick={ask} />
      ) : (
        <button type="button" class="button" onClick={ask}>
          {props.label}
        </button>
      )}
      {asking.value && (
        <Dialog title={props.label} onClose={close}>
          <p>{props.warning}</p>
          {props.children}
          <div class="buttons">
            <button type="button" class="button" onClick={close}>
              {t("back")}
            </button>
            <button
              type="button"
              class="button danger"
              onClick={act(() => props.action().then(close))}
            >
              {props.label}
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}
