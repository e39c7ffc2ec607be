import { ChartLine, History, RotateCw } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { gameService, lobbyService, randomText, reasonOf } from "../api";
import { Skyline } from "../art/Art";
import type { Update } from "../gen/citadels/v1/table_pb";
import { Nudge } from "../players/Nudge";
import { ForkOrigin } from "../replay/ForkOrigin";
import { gameLink, link, openTable } from "../route";
import { t } from "../text";
import { AfterTable, Progress } from "../tournaments/AfterTable";
import { offerFocus } from "../ui/focus";
import { useAction } from "../ui/notice";
import { useTable } from "./context";
import { Scores } from "./Scores";
import { isHost, mySeat } from "./seats";
import { outcomeOf } from "./summary";

interface Props {
  update: Update;
  inviteCode: string;
  rematchId: string;
  /** Whether the game ended while this page showed it. */
  seenToEnd: boolean;
}

export function Outcome({ update, inviteCode, rematchId, seenToEnd }: Props) {
  const { game } = useTable();
  const act = useAction();
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => offerFocus(heading.current), []);
  async function rematch() {
    const request = { gameId: game.id, entropy: randomText() };
    try {
      openTable(await lobbyService.rematchGame(request));
    } catch (error) {
      if (reasonOf(error) !== "GAME_STARTED") throw error;
      // It began without this player, who can still watch it.
      location.hash = gameLink((await gameService.getGame({ gameId: game.id })).rematchGameId);
    }
  }
  return (
    <section class="outcome panel">
      <div class="banner">
        <h2 ref={heading} tabIndex={-1}>
          {outcomeOf(game)}
        </h2>
        <Skyline />
      </div>
      <Scores update={update} />
      <ForkOrigin game={game} />
      {game.tournamentId && <Progress game={game} />}
      <div class="buttons">
        {game.tournamentId ? (
          <AfterTable game={game} seenToEnd={seenToEnd} />
        ) : mySeat(game) || (isHost(game) && !rematchId) ? (
          <button type="button" class="button primary" onClick={act(rematch)}>
            <RotateCw />
            {rematchId ? t("rematch.join") : t("rematch")}
          </button>
        ) : (
          rematchId && (
            <a class="button" href={gameLink(rematchId)}>
              {t("rematch.watch")}
            </a>
          )
        )}
        <a class="button" href={link(`replay/${game.id}`, { invite: inviteCode })}>
          <History />
          {t("replay")}
        </a>
        <a class="button" href={link(`replay/${game.id}`, { invite: inviteCode, review: 1 })}>
          <ChartLine />
          {t("review.start")}
        </a>
        <a class="button quiet" href="#/">
          {t("to_lobby")}
        </a>
      </div>
      {mySeat(game) && <Nudge />}
    </section>
  );
}
