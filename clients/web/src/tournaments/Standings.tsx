import { X } from "lucide-preact";
import { tournamentService } from "../api";
import type { Tournament } from "../gen/citadels/v1/tournament_pb";
import { player } from "../player";
import { Mark } from "../players/marks";
import { link } from "../route";
import { t } from "../text";
import { Confirm } from "../ui/Confirm";
import { Section } from "../ui/controls";
import { entrantName } from "./summary";

const NUMBERS = ["points", "wins", "opponentPoints", "score"] as const;

export function Standings(props: { tournament: Tournament; refresh: () => void }) {
  const { id, standings, organiserId, finished, currentRound } = props.tournament;
  const me = player.value?.id;
  const removing = organiserId === me && !finished;
  const numbers = currentRound ? NUMBERS : [];
  const title = t(currentRound ? "tournament.standings" : "tournament.entered");
  const warning = [
    t("tournament.remove.warning"),
    props.tournament.rated &&
      standings.some((row) => row.playerId === me) &&
      t("tournament.remove.own"),
    props.tournament.private && t("tournament.remove.private"),
  ]
    .filter(Boolean)
    .join(" ");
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
                    {row.finalist && <span class="tag">{t("tournament.finalist")}</span>}
                    {row.withdrawn && (
                      <span class="tag">
                        {t(row.removed ? "tournament.removed" : "tournament.withdrawn")}
                      </span>
                    )}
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
                        warning={warning}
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
        {props.tournament.finalTable && <p class="hint">{t("tournament.scoring.final")}</p>}
      </details>
    </Section>
  );
}
