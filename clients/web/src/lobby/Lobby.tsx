import { Eye, Medal, Plus, Swords, Trophy, Upload, Users } from "lucide-preact";
import { useState } from "preact/hooks";
import { lobbyService, randomText, token } from "../api";
import { Skyline } from "../art/Art";
import { MyGames } from "../feed/MyGames";
import { GameState } from "../gen/citadels/v1/table_pb";
import { NameField } from "../players/NameField";
import { link } from "../route";
import { t } from "../text";
import { useAction } from "../ui/notice";
import { CodeForm } from "./CodeForm";
import { FindGame } from "./FindGame";
import { GameList } from "./GameList";
import { LevelSelect, level } from "./Level";
import { NewTable } from "./NewTable";
import { makeTable } from "./newGame";

function playBots() {
  const options = { bots: Array(3).fill(level.value), startWhenFull: true, entropy: randomText() };
  return makeTable(options.bots, (requestId) => lobbyService.createGame({ requestId, options }));
}

export function Lobby() {
  const [creating, setCreating] = useState(false);
  const [finding, setFinding] = useState(false);
  const act = useAction();
  return (
    <main class="lobby">
      <section class="hero">
        <h1>Citadels</h1>
        <p>{t("lobby.tagline")}</p>
        <form class="panel" onSubmit={act(playBots)}>
          <NameField />
          <LevelSelect />
          <button type="submit" class="button primary">
            <Swords />
            {t("lobby.play_bots")}
          </button>
          <button type="button" class="button" onClick={() => setFinding(true)}>
            <Users />
            {t("find")}
          </button>
          <button type="button" class="button" onClick={() => setCreating(true)}>
            <Plus />
            {t("lobby.create")}
          </button>
        </form>
        <Skyline />
      </section>
      <div class="page">
        <div class="lists">
          {token.value && <MyGames key={token.value} />}
          <GameList title={t("lobby.open")} state={GameState.OPEN}>
            <CodeForm />
            <a class="button" href={link("tournaments")}>
              <Medal />
              {t("tournaments")}
            </a>
          </GameList>
          <GameList title={t("lobby.live")} state={GameState.RUNNING}>
            <a class="button" href={link("watch")}>
              <Eye />
              {t("watch.start")}
            </a>
          </GameList>
          <GameList title={t("lobby.finished")} state={GameState.ENDED}>
            <a class="button" href={link("leaderboard")}>
              <Trophy />
              {t("ratings.leaderboard")}
            </a>
            <a class="button" href={link("records")}>
              <Upload />
              {t("records.open")}
            </a>
          </GameList>
        </div>
        <footer>
          <a href="#/guide">{t("how_to_play")}</a>
          <p>{t("lobby.credit")}</p>
        </footer>
      </div>
      {finding && <FindGame onClose={() => setFinding(false)} />}
      {creating && <NewTable onClose={() => setCreating(false)} />}
    </main>
  );
}
