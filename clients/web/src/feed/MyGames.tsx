import { useState } from "preact/hooks";
import type { PlayerGame } from "../gen/citadels/v1/feed_pb";
import { type Game, GameState } from "../gen/citadels/v1/table_pb";
import { Answers } from "../lobby/Answers";
import { GameRow, ListedGames } from "../lobby/GameList";
import { pushedTo } from "../notices/pushedTo";
import { link } from "../route";
import { Clock } from "../table/Clock";
import { seatName } from "../table/seats";
import { t } from "../text";
import { Check } from "../ui/controls";
import { explain } from "../ui/notice";
import { notifications, offerText, setNotifications, setSound, sound } from "./alerts";
import { myGames, myGamesRefusal } from "./playerStream";
import { byUrgency } from "./urgency";
import "./feed.css";

function statusOf({ myMove, deadline, invited }: PlayerGame, game: Game) {
  if (invited) return offerText(game);
  if (myMove) {
    return (
      <>
        {t("your_move")} {deadline && <Clock deadline={deadline} />}
      </>
    );
  }
  if (!game.waitingSeat) return undefined;
  return t("mine.waiting_for", { name: seatName(game, game.waitingSeat) });
}

function OwnGame({ own, game }: { own: PlayerGame; game: Game }) {
  return (
    <li class={own.myMove || own.invited ? "calling" : undefined}>
      <GameRow game={game} status={statusOf(own, game)} />
      {own.invited && <Answers game={game} />}
    </li>
  );
}

export function MyGames() {
  const [showsEnded, setShowsEnded] = useState(false);
  const games = myGames.value?.toSorted(byUrgency);
  const missing = myGamesRefusal.value ? explain(myGamesRefusal.value) : t("loading");
  return (
    <section class="panel stack mine" aria-label={t("lobby.mine")}>
      <h2>{t("lobby.mine")}</h2>
      {games?.length ? (
        <ul class="games">
          {games.map((own) => own.game && <OwnGame key={own.game.id} own={own} game={own.game} />)}
        </ul>
      ) : (
        <p class="empty">{games ? t("mine.none") : missing}</p>
      )}
      <details onToggle={(event) => setShowsEnded(event.currentTarget.open)}>
        <summary>{t("mine.ended")}</summary>
        {showsEnded && <ListedGames key={games?.length} mine state={GameState.ENDED} />}
      </details>
      {!!games?.length && !pushedTo.value && (
        <a href={link("player/notices")}>{t("notices.link")}</a>
      )}
      <details>
        <summary>{t("mine.alerts")}</summary>
        <Check label={t("mine.sound")} value={!!sound.value} onChange={setSound} />
        <Check label={t("mine.notify")} value={!!notifications.value} onChange={setNotifications} />
      </details>
    </section>
  );
}
