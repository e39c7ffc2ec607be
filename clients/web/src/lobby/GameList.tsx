import { timestampDate } from "@bufbuild/protobuf/wkt";
import type { ComponentChildren } from "preact";
import { lobbyService } from "../api";
import { hasCatalog } from "../catalog";
import { type Game, GameState } from "../gen/citadels/v1/table_pb";
import { RatingChange } from "../ratings/RatingChange";
import { gameLink, link } from "../route";
import { isFree, isOpen, mySeat, Shield, sitterNames } from "../table/seats";
import { outcomeOf, traitsOf } from "../table/summary";
import { ago, t } from "../text";
import { Section } from "../ui/controls";
import { Paged } from "../ui/Paged";

const PAGE_SIZE = 5;
const REFRESH = 10_000;

interface Filter {
  /** Leads to each game's replay. */
  replays?: boolean;
  state?: GameState;
  mine?: boolean;
  imported?: boolean;
  playerId?: string;
  bot?: string;
}

export function GameList({ title, ...filter }: Filter & { title: string }) {
  return (
    <Section title={title}>
      <ListedGames {...filter} />
    </Section>
  );
}

export function ListedGames({ replays, ...filter }: Filter) {
  async function read(pageToken: string, signal: AbortSignal): Promise<[Game[], string]> {
    const request = { ...filter, pageSize: PAGE_SIZE, pageToken };
    const { games, nextPageToken } = await lobbyService.listGames(request, { signal });
    return [games, nextPageToken];
  }
  return (
    <Paged read={read} every={REFRESH}>
      {(games) => (
        <ul class="games">
          {games.map((game) => (
            <li key={game.id}>
              <GameRow game={game} replay={replays} whose={filter.playerId} />
            </li>
          ))}
        </ul>
      )}
    </Paged>
  );
}

function statusOf(game: Game) {
  if (game.state === GameState.RUNNING) return t("lobby.running");
  if (game.state === GameState.ENDED) return outcomeOf(game);
  return t("lobby.free", { count: game.seats.filter((seat) => isOpen(game, seat)).length });
}

/** It shows how the game moved the rating of the player `whose`, by default the viewer. */
export function GameRow(props: {
  game: Game;
  status?: ComponentChildren;
  replay?: boolean;
  whose?: string;
}) {
  const { game, status, replay, whose } = props;
  const own = whose ? game.seats.find((seat) => seat.playerId === whose) : mySeat(game);
  const time = game.createTime ? [ago(timestampDate(game.createTime))] : [];
  return (
    <a href={game.imported || replay ? link(`replay/${game.id}`) : gameLink(game.id)}>
      <span class="shields">
        {game.seats.map((seat) => (
          <Shield key={seat.seat} seat={seat.seat} free={isFree(game, seat)} />
        ))}
      </span>
      <span class={game.state === GameState.RUNNING && !status ? "status live" : "status"}>
        {status ?? statusOf(game)}
      </span>
      <strong>{sitterNames(game)}</strong>
      <small>
        {[...(hasCatalog.value ? traitsOf(game) : []), ...time].join(" · ")}{" "}
        <RatingChange game={game} seat={own?.seat} />
      </small>
    </a>
  );
}
