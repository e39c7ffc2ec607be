/** What other pages say about accounts. */
import { token } from "../api";
import type { Player } from "../gen/citadels/v1/lobby_pb";
import { player } from "../player";
import { link } from "../route";
import { t } from "../text";

/** For a guest who has finished a game. */
export function Nudge() {
  if (!player.value || player.value.username) return null;
  return (
    <p>
      {t("account.nudge")} <a href={link("player")}>{t("account.nudge.link")}</a>
    </p>
  );
}

/** For the lobby: the way in for whoever has an account, or why nothing works for a banned player. */
export function Entrance() {
  if (player.value?.banned) return <p role="alert">{t("account.you_are_banned")}</p>;
  return token.value ? null : <a href={link("player")}>{t("account.sign_in")}</a>;
}

const MARKS = ["program", "moderator", "muted", "banned", "nameLocked"] as const;

export function Marks({ of }: { of: Player }) {
  const marks = MARKS.filter((mark) => of[mark]);
  if (!marks.length) return null;
  return (
    <ul class="tags">
      {marks.map((mark) => (
        <li key={mark}>{t(`account.${mark}`)}</li>
      ))}
    </ul>
  );
}
