import { lobbyService, randomText } from "../api";
import { givenUp } from "../feed/Bulletin";
import type { Game } from "../gen/citadels/v1/table_pb";
import { gameLink, link } from "../route";
import { t } from "../text";
import { useAction } from "../ui/notice";

/** Accepts or declines my invitation to a table. */
export function Answers({ game }: { game: Game }) {
  const act = useAction();
  const gameId = game.id;
  async function accept() {
    await lobbyService.joinGame({ gameId, entropy: randomText() });
    location.hash = gameLink(gameId);
  }
  async function decline() {
    givenUp.add(gameId);
    await lobbyService.declineInvitation({ gameId });
    location.hash = link("");
  }
  return (
    <div class="answers">
      <button type="button" class="button primary" onClick={act(accept)}>
        {game.rematchOf ? t("rematch.join") : t("invite.accept")}
      </button>
      <button type="button" class="button" onClick={act(decline)}>
        {t("invite.decline")}
      </button>
    </div>
  );
}
