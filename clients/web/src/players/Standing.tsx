/** What the moderators have decided about this browser's player, in the bulletin. */
import { accountService } from "../api";
import { Line } from "../feed/Line";
import { player } from "../player";
import { ContactLink } from "../site/face";
import { dateTime, t } from "../text";
import { report } from "../ui/notice";

function acknowledge(warning: string) {
  accountService.acknowledgeWarning({ warning }).then((reply) => {
    player.value = reply.player;
  }, report);
}

export function Standing() {
  const { banned, bannedUntil, warning } = player.value ?? {};
  return (
    <>
      {banned && (
        <Line>
          {t("account.you_are_banned")}{" "}
          {bannedUntil && t("standing.until", { time: dateTime(bannedUntil) })} <ContactLink />
        </Line>
      )}
      {warning && (
        <Line onDismiss={() => acknowledge(warning)}>
          <b>{t("standing.warned")}</b> <bdi>{warning}</bdi>
        </Line>
      )}
    </>
  );
}
