import { Swords } from "lucide-preact";
import type { RenderableProps } from "preact";
import { lobbyService, randomText } from "../api";
import { NameField } from "../players/NameField";
import { t } from "../text";
import { useAction } from "../ui/notice";
import { LevelSelect, level } from "./Level";
import { makeTable } from "./newGame";

function playBots() {
  const options = { bots: Array(3).fill(level.value), startWhenFull: true, entropy: randomText() };
  return makeTable(options.bots, (requestId) => lobbyService.createGame({ requestId, options }));
}

/** The quickest way into a game. */
export function PlayBots({ children }: RenderableProps<unknown>) {
  const act = useAction();
  return (
    <form class="panel stack" onSubmit={act(playBots)}>
      <div class="inline">
        <NameField />
        <LevelSelect />
      </div>
      <button type="submit" class="button primary">
        <Swords />
        {t("lobby.play_bots")}
      </button>
      {children}
    </form>
  );
}
