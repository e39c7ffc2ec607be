import { X } from "lucide-preact";
import { t } from "../text";
import { IconButton } from "./controls";
import { notice, success } from "./notice";

export function Toast() {
  if (!notice.value) return null;
  return (
    <div class={notice.value === success.value ? "toast success" : "toast"} role="alert">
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
