import { timestampDate } from "@bufbuild/protobuf/wkt";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { lobbyService, pause, token } from "../api";
import { type Game, GameState } from "../gen/citadels/v1/table_pb";
import { gameLink, link } from "../route";
import { isFree, isOpen, Shield, seatName } from "../table/seats";
import { outcomeOf, traitsOf } from "../table/summary";
import { ago, t } from "../text";
import { report } from "../ui/notice";
import { visible } from "../ui/visible";

const PAGE_SIZE = 5;
const REFRESH = 10_000;

interface Filter {
  state?: GameState;
  mine?: boolean;
  imported?: boolean;
  playerId?: string;
}

async function listPages(filter: Filter, pages: number, signal: AbortSignal) {
  const games: Game[] = [];
  let pageToken = "";
  do {
    const page = await lobbyService.listGames(
      { ...filter, pageSize: PAGE_SIZE, pageToken },
      { signal },
    );
    games.push(...page.games);
    pageToken = page.nextPageToken;
  } while (pageToken && games.length < pages * PAGE_SIZE);
  return { games, more: !!pageToken };
}

export function GameList({
  title,
  children,
  ...filter
}: Filter & { title: string; children?: ComponentChildren }) {
  return (
    <section class="panel stack" aria-label={title}>
      <h2>{title}</h2>
      <ListedGames {...filter} />
      {children}
    </section>
  );
}

export function ListedGames({ state, mine, imported, playerId }: Filter) {
  const [pages, setPages] = useState(1);
  const [list, setList] = useState<{ games: Game[]; more: boolean }>();
  useEffect(() => {
    if (!visible.value) return;
    const abort = new AbortController();
    const { signal } = abort;
    async function refresh() {
      while (!signal.aborted) {
        setList(await listPages({ state, mine, imported, playerId }, pages, signal));
        await pause(REFRESH, signal);
      }
    }
    refresh().catch((error) => signal.aborted || report(error));
    return () => abort.abort();
  }, [state, mine, imported, playerId, pages, visible.value, token.value]);
  return (
    <>
      {list?.games.length ? (
        <ul class="games">
          {list.games.map((game) => (
            <li key={game.id}>
              <GameRow game={game} />
            </li>
          ))}
        </ul>
      ) : (
        <p class="empty">{list ? t("lobby.none") : t("loading")}</p>
      )}
      {list?.more && (
        <button type="button" class="button quiet" onClick={() => setPages(pages + 1)}>
          {t("lobby.more")}
        </button>
      )}
    </>
  );
}

function statusOf(game: Game) {
  if (game.state === GameState.RUNNING) return t("lobby.running");
  if (game.state === GameState.ENDED) return outcomeOf(game);
  return t("lobby.free", { count: game.seats.filter((seat) => isOpen(game, seat)).length });
}

export function GameRow({ game, status }: { game: Game; status?: ComponentChildren }) {
  const taken = game.seats.filter((seat) => !isFree(game, seat));
  const time = game.createTime ? [ago(timestampDate(game.createTime))] : [];
  return (
    <a href={game.imported ? link(`replay/${game.id}`) : gameLink(game.id)}>
      <span class="shields">
        {game.seats.map((seat) => (
          <Shield key={seat.seat} seat={seat.seat} free={isFree(game, seat)} />
        ))}
      </span>
      <span class={game.state === GameState.RUNNING && !status ? "status live" : "status"}>
        {status ?? statusOf(game)}
      </span>
      <strong>{taken.map(({ seat }) => seatName(game, seat)).join(", ")}</strong>
      <small>{[...traitsOf(game), ...time].join(" · ")}</small>
    </a>
  );
}
