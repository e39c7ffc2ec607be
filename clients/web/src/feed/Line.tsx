import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { t } from "../text";
import { IconButton } from "../ui/controls";

/** One item of the bulletin. */
export function Line({
  children,
  onDismiss,
}: {
  children: ComponentChildren;
  onDismiss?: () => void;
}) {
  return (
    <div class="bulletin">
      <p>{children}</p>
      {onDismiss && <IconButton icon={X} label={t("dismiss")} onClick={onDismiss} />}
    </div>
  );
}
