import { useSignal } from "@preact/signals";
import { t } from "../text";
import { Dialog } from "./Dialog";
import { useAction } from "./notice";

/** A button for something that cannot be undone, which asks first. */
export function Confirm(props: { label: string; warning: string; action: () => Promise<unknown> }) {
  const asking = useSignal(false);
  const act = useAction();
  const close = () => {
    asking.value = false;
  };
  return (
    <>
      <button
        type="button"
        class="button"
        onClick={() => {
          asking.value = true;
        }}
      >
        {props.label}
      </button>
      {asking.value && (
        <Dialog title={props.label} onClose={close}>
          <p>{props.warning}</p>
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
