/** What leads from a tournament's game back to the tournament. */
import { Medal } from "lucide-preact";
import type { Game } from "../gen/citadels/v1/table_pb";
import type { Tournament } from "../gen/citadels/v1/tournament_pb";
import { link, route } from "../route";
import { mySeat } from "../table/seats";
import { t } from "../text";
import { MyTable } from "./MyTable";
import { nextOf, roundName, roundOf, zeroOf } from "./summary";
import { useTournament } from "./useTournament";

/** How many milliseconds a player has to look at the scores, when the next round begins at once. */
const AT_THE_SCORES = 10_000;

/** The round of an ended game, and what it gave the viewer. */
function earned(tournament: Tournament, game: Game): string {
  const number = roundOf(tournament, game.id);
  const round = tournament.rounds[number - 1];
  const table = round?.tables.find(({ gameId }) => gameId === game.id);
  const result = table?.results[(mySeat(game)?.seat ?? 0) - 1];
  const parts = [number > 0 && roundName(tournament, number)];
  if (result && !round?.final) parts.push(t("tournament.earned", { count: result.points }));
  if (result) parts.push(zeroOf(result));
  if (tournament.finished && !table?.scored) parts.push(t("tournament.not_counted"));
  return parts.filter(Boolean).join(" · ");
}

/** For a game's last screen. */
export function Progress({ game }: { game: Game }) {
  const tournament = useTournament(game.tournamentId, route().address.inviteCode).value?.tournament;
  if (!tournament) return null;
  const latest = tournament.finished || roundOf(tournament, game.id) === tournament.currentRound;
  return (
    <div class="tournament-progress" role="status">
      <p>
        <strong>{earned(tournament, game)}</strong>
      </p>
      {latest && <p>{nextOf(tournament) || t("tournament.other_tables")}</p>}
    </div>
  );
}

/** With `atItsRound`, the tournament's page opens at the round of this game. */
export function StandingsLink({ game, atItsRound }: { game: Game; atItsRound?: boolean }) {
  const query = { invite: route().address.inviteCode, table: atItsRound ? game.id : "" };
  return (
    <a
      class={atItsRound ? "button quiet" : "button"}
      href={link(`tournament/${game.tournamentId}`, query)}
    >
      <Medal />
      {t("tournament.standings")}
    </a>
  );
}

/** Where to go next. The next table may start before this one is `seenToEnd`. */
export function AfterTable({ game, seenToEnd }: { game: Game; seenToEnd: boolean }) {
  return (
    <>
      {mySeat(game) && (
        <MyTable
          tournamentId={game.tournamentId}
          besides={game.id}
          delay={AT_THE_SCORES}
          anyIsNew={seenToEnd}
        />
      )}
      <StandingsLink game={game} />
    </>
  );
}
