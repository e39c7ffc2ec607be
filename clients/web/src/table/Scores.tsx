import { Emblem } from "../art/Emblem";
import type { Update } from "../gen/citadels/v1/table_pb";
import { Mark } from "../players/marks";
import { ProfileLink } from "../ratings/ProfileLink";
import { RatingChange } from "../ratings/RatingChange";
import { t } from "../text";
import { useTable } from "./context";
import { Shield } from "./seats";

/** A finished game's result, from its last update. */
export function Scores({ update }: { update: Update }) {
  const { game, view } = useTable();
  if (!view.result) return null;
  const { scores } = view.result;
  const reasons = update.facts.filter(({ kind }) => kind === "forfeited" || kind === "tie_broken");
  const earnedNothing =
    game.results.some(({ forfeit }) => forfeit) &&
    game.results.some(
      ({ seat, forfeit, ratingChange }) =>
        !forfeit && ratingChange === 0 && game.seats[seat - 1]?.playerId,
    );
  return (
    <>
      <ol class="scores" aria-label={t("scores")}>
        {game.results
          .toSorted((a, b) => a.place - b.place)
          .map(({ seat, score, place, forfeit }) => (
            <li key={seat} class={place === 1 ? "winner" : undefined}>
              <Shield seat={seat} />
              <strong>
                <ProfileLink game={game} seat={seat} /> <Mark of={game.seats[seat - 1]} />
                {forfeit && <span class="tag">{t("forfeit")}</span>}{" "}
                <RatingChange game={game} seat={seat} />
              </strong>
              <ul class="tags">
                {scores[seat - 1]?.lines.map((line) => (
                  <li key={line.cause}>
                    {line.label} <b>{line.points}</b>
                  </li>
                ))}
              </ul>
              <span class="total">
                {place === 1 && <Emblem id="points" />}
                {score}
              </span>
            </li>
          ))}
      </ol>
      {reasons.map(({ text }) => (
        <p key={text} class="hint">
          {text}
        </p>
      ))}
      {earnedNothing && <p class="hint">{t("forfeit.earns_nothing")}</p>}
    </>
  );
}
