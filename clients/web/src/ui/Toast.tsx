import { X } from "lucide-preact";
import { t } from "../text";
import { IconButton } from "./controls";
import { notice } from "./notice";

export function Toast() {
  if (!notice.value) return null;
  return (
    <div class="toast" role="alert">
      {notice.value}
      <IconButton
        icon={X}
        label={t("dismiss")}
        onClick={() => {
          notice.value = "";
        }}
      />
    </div>
  );
}
