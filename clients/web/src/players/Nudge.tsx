import { player } from "../player";
import { link } from "../route";
import { t } from "../text";

/** For a guest who has finished a game. */
export function Nudge() {
  if (!player.value || player.value.username) return null;
  return (
    <p class="hint">
      {t("account.nudge")} <a href={link("player")}>{t("account.nudge.link")}</a>
    </p>
  );
}
