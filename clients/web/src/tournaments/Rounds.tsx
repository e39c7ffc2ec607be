import { useState } from "preact/hooks";
import type { Tournament, TournamentTable } from "../gen/citadels/v1/tournament_pb";
import { Mark } from "../players/marks";
import { link } from "../route";
import { t } from "../text";
import { counts, Section, Select } from "../ui/controls";
import { entrantName } from "./Standings";

/** One round's tables: the present round's, until the viewer chooses another. */
export function Rounds({ tournament }: { tournament: Tournament }) {
  const [chosen, choose] = useState(0);
  const shown = chosen || tournament.currentRound;
  const round = tournament.rounds[shown - 1];
  if (!round) return null;
  const rows = new Map(tournament.standings.map((row) => [row.playerId, row]));

  function entrants({ playerIds, results }: TournamentTable) {
    return playerIds.map((id, seat) => (
      <span key={id}>
        <bdi>{entrantName(rows.get(id))}</bdi> <Mark of={rows.get(id)} />
        {results[seat] && <b> +{results[seat].points}</b>}
      </span>
    ));
  }

  return (
    <Section title={t("tournament.tables")}>
      {tournament.currentRound > 1 && (
        <Select
          label={t("tournament.round")}
          value={shown}
          onChange={(number) => choose(number === tournament.currentRound ? 0 : number)}
          options={counts(1, tournament.currentRound)}
        />
      )}
      <ul class="games">
        {round.tables.map((table, index) => {
          const over = table.scored || tournament.finished;
          const page = `${over ? "replay" : "game"}/${table.gameId}`;
          return (
            <li key={table.gameId}>
              <a href={link(page, { invite: tournament.inviteCode })}>
                <span>{t("tournament.table", { number: index + 1 })}</span>
                <span class={over ? "status" : "status live"}>
                  {t(over ? "replay" : "tournament.watch")}
                </span>
                <span class="entrants">{entrants(table)}</span>
                {table.results[0]?.place === 0 && <small>{t("end.aborted")}</small>}
              </a>
            </li>
          );
        })}
      </ul>
    </Section>
  );
}
