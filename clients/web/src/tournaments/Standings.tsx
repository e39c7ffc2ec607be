import { X } from "lucide-preact";
import { tournamentService } from "../api";
import type { Tournament, TournamentStanding } from "../gen/citadels/v1/tournament_pb";
import { player } from "../player";
import { t } from "../text";
import { Confirm } from "../ui/Confirm";

const NUMBERS = ["points", "wins", "opponentPoints", "score"] as const;

export const entrantName = (row?: TournamentStanding) => row?.name || t("tournament.erased");

export function Standings(props: { tournament: Tournament; refresh: () => void }) {
  const { id, standings, organiserId, finished, currentRound } = props.tournament;
  const me = player.value?.id;
  const removing = organiserId === me && !finished;
  const numbers = currentRound ? NUMBERS : [];
  const remove = (playerId: string) =>
    tournamentService.removeEntrant({ tournamentId: id, playerId }).then(props.refresh);
  return (
    <section class="panel stack" aria-label={t("tournament.standings")}>
      <h2>{t("tournament.standings")}</h2>
      {standings.length ? (
        <table class="standings">
          <thead>
            <tr>
              <th scope="col">#</th>
              <th scope="col" class="entrant">
                {t("tournament.entrant")}
              </th>
              {numbers.map((key) => (
                <th key={key} scope="col">
                  {t(`tournament.${key}`)}
                </th>
              ))}
              {removing && <td />}
            </tr>
          </thead>
          <tbody>
            {standings.map((row, index) => (
              <tr key={row.playerId} aria-current={row.playerId === me}>
                <td>{currentRound ? row.rank : index + 1}</td>
                <th scope="row" class="entrant">
                  <bdi>{entrantName(row)}</bdi>
                  {row.program && <small>{t("ratings.program")}</small>}
                  {row.withdrawn && <small>{t("tournament.withdrawn")}</small>}
                </th>
                {numbers.map((key) => (
                  <td key={key} class={key}>
                    {row[key]}
                  </td>
                ))}
                {removing && (
                  <td>
                    {!row.removed && row.playerId !== me && (
                      <Confirm
                        icon={X}
                        label={t("tournament.remove", { name: entrantName(row) })}
                        warning={t("tournament.remove.warning")}
                        action={() => remove(row.playerId)}
                      />
                    )}
                  </td>
                )}
              </tr>
            ))}
          </tbody>
        </table>
      ) : (
        <p class="empty">{t("tournament.nobody")}</p>
      )}
      <small>{t("tournament.scoring")}</small>
    </section>
  );
}
