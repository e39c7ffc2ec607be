import { Emblem } from "../art/Emblem";
import type { Result } from "../gen/citadels/v1/board_pb";
import { Mark } from "../players/marks";
import { ProfileLink } from "../ratings/ProfileLink";
import { t } from "../text";
import { useTable } from "./context";
import { Shield } from "./seats";

export function Scores({ result }: { result: Result }) {
  const { game } = useTable();
  const won = (seat: number) => Number(result.winners.includes(seat));
  const ranked = result.scores.toSorted((a, b) => won(b.seat) - won(a.seat) || b.total - a.total);
  return (
    <ol class="scores" aria-label={t("scores")}>
      {ranked.map(({ seat, total, lines }) => (
        <li key={seat} class={won(seat) ? "winner" : undefined}>
          <Shield seat={seat} />
          <strong>
            <ProfileLink game={game} seat={seat} /> <Mark of={game.seats[seat - 1]} />
          </strong>
          <ul class="tags">
            {lines.map((line) => (
              <li key={line.cause}>
                {line.label} <b>{line.points}</b>
              </li>
            ))}
          </ul>
          <span class="total">
            {won(seat) > 0 && <Emblem id="points" />}
            {total}
          </span>
        </li>
      ))}
    </ol>
  );
}
