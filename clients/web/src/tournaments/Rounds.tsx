import { useState } from "preact/hooks";
import type {
  Tournament,
  TournamentRound,
  TournamentStanding,
  TournamentTable,
} from "../gen/citadels/v1/tournament_pb";
import { Mark } from "../players/marks";
import { link } from "../route";
import { t } from "../text";
import { numbers, Section, Select } from "../ui/controls";
import { keepPlace, keptPlace } from "./place";
import { entrantName, roundOf, zeroOf } from "./summary";

type Rows = Map<string, TournamentStanding>;

/** One round's tables: that of the game `openAt` or the present one, until the viewer chooses. */
export function Rounds({ tournament, openAt }: { tournament: Tournament; openAt: string }) {
  const [chosen, setChosen] = useState(keptPlace().round ?? roundOf(tournament, openAt));
  const { currentRound, plannedRounds } = tournament;
  const shown = chosen || currentRound;
  const round = tournament.rounds[shown - 1];
  if (!round) return null;
  const rows = new Map(tournament.standings.map((row) => [row.playerId, row]));
  const name = (number: number) => (number > plannedRounds ? t("tournament.final") : `${number}`);
  return (
    <Section title={t("tournament.tables")}>
      {currentRound > 1 && (
        <Select
          label={t("tournament.round")}
          value={shown}
          onChange={(number) => setChosen(number === currentRound ? 0 : number)}
          options={numbers(1, currentRound).map((number) => [number, name(number)] as const)}
        />
      )}
      <ul class="games">
        {round.tables.map((table, index) => {
          // A rated game goes on when its tournament is called off, and its own page knows how far.
          const replay = table.scored || (tournament.finished && !tournament.rated);
          const page = `${replay ? "replay" : "game"}/${table.gameId}`;
          return (
            <li key={table.gameId}>
              <a
                href={link(page, { invite: tournament.inviteCode })}
                onClick={() => keepPlace({ round: shown })}
              >
                <span>
                  {round.final ? name(shown) : t("tournament.table", { number: index + 1 })}
                </span>
                <span class={replay || tournament.finished ? "status" : "status live"}>
                  {t(replay ? "replay" : "tournament.watch")}
                </span>
                {table.scored ? (
                  <Finishers round={round} table={table} rows={rows} />
                ) : (
                  <span class="entrants">
                    {table.playerIds.map((id) => (
                      <Entrant key={id} row={rows.get(id)} />
                    ))}
                  </span>
                )}
                {table.results[0]?.place === 0 && <small>{t("tournament.not_played")}</small>}
                {tournament.finished && !table.scored && (
                  <small>{t("tournament.not_counted")}</small>
                )}
              </a>
            </li>
          );
        })}
      </ul>
    </Section>
  );
}

const Entrant = ({ row }: { row?: TournamentStanding }) => (
  <span>
    <bdi>{entrantName(row)}</bdi> <Mark of={row} />
  </span>
);

/** Every seat of a table that has ended, in finishing order. */
function Finishers(props: { round: TournamentRound; table: TournamentTable; rows: Rows }) {
  const { playerIds, results, botResults } = props.table;
  const seats = [...results, ...botResults].map((result, seat) => ({ result, seat }));
  return (
    <ol class="finishers">
      {seats
        .toSorted((a, b) => a.result.place - b.result.place)
        .map(({ result, seat }) => (
          <li key={seat}>
            <span class="place">{result.place || "–"}</span>
            <span>
              {result.botName ? (
                <>
                  {result.botName} <span class="tag">{t("bot")}</span>
                </>
              ) : (
                <Entrant row={props.rows.get(playerIds[seat] ?? "")} />
              )}{" "}
              {result.finishedByBot && <em>{zeroOf(result)}</em>}
            </span>
            {!result.botName && !props.round.final && <b>+{result.points}</b>}
          </li>
        ))}
    </ol>
  );
}
