import { token } from "../api";
import { typedName } from "../player";
import { t } from "../text";
import { Input } from "../ui/controls";

/** Asks for the name that `ensurePlayer` needs, if this browser has no player yet. */
export function NameField() {
  if (token.value) return null;
  return (
    <Input
      label={t("your_name")}
      value={typedName.value}
      onChange={(name) => {
        typedName.value = name;
      }}
    />
  );
}
