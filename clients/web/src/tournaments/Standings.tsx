import { X } from "lucide-preact";
import { tournamentService } from "../api";
import type { Tournament, TournamentStanding } from "../gen/citadels/v1/tournament_pb";
import { player } from "../player";
import { Mark } from "../players/marks";
import { link } from "../route";
import { t } from "../text";
import { Confirm } from "../ui/Confirm";
import { Section } from "../ui/controls";

const NUMBERS = ["points", "wins", "opponentPoints", "score"] as const;

export const entrantName = (row?: TournamentStanding) => row?.name || t("tournament.erased");

export function Standings(props: { tournament: Tournament; refresh: () => void }) {
  const { id, standings, organiserId, finished, currentRound } = props.tournament;
  const me = player.value?.id;
  const removing = organiserId === me && !finished;
  const numbers = currentRound ? NUMBERS : [];
  const title = t(currentRound ? "tournament.standings" : "tournament.entered");
  const remove = (playerId: string) =>
    tournamentService.removeEntrant({ tournamentId: id, playerId }).then(props.refresh);
  return (
    <Section title={title}>
      {standings.length ? (
        <table class="figures ranks">
          <thead>
            <tr>
              <th scope="col">{t("tournament.entrant")}</th>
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
                <th scope="row">
                  <span>
                    <span class="place">{currentRound ? row.rank : index + 1}</span>
                    {row.name ? (
                      <a href={link(`profile/${row.playerId}`)}>{row.name}</a>
                    ) : (
                      entrantName(row)
                    )}
                    <Mark of={row} />
                    {row.withdrawn && <span class="tag">{t("tournament.withdrawn")}</span>}
                  </span>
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
      <details>
        <summary>{t("tournament.how")}</summary>
        <p class="hint">{t("tournament.scoring")}</p>
      </details>
    </Section>
  );
}
