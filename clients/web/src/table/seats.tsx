import { catalog, nameOf } from "../catalog";
import { type Game, GameState, type Seat } from "../gen/citadels/v1/table_pb";
import { player } from "../player";
import { t } from "../text";

export const isFree = (game: Game, seat: Seat) =>
  game.state === GameState.OPEN && !seat.playerId && !seat.bot;

/** Free, and not reserved for an invited player. */
export const isOpen = (game: Game, seat: Seat) => isFree(game, seat) && !seat.invitedId;

export const mySeat = (game: Game) => game.seats.find((seat) => seat.playerId === player.value?.id);

export const isHost = (game: Game) => game.hostId === player.value?.id;

export const seatName = (game: Game, seat: number) =>
  game.seats[seat - 1]?.label || t("seat", { seat });

/** Such as "Hard bot". */
export const botName = (id: string) => nameOf(catalog.value.bots, id);

/** Everyone at a table in one line, where there is no room for marks. */
export const sitterNames = (game: Game) =>
  game.seats
    .filter((seat) => !isFree(game, seat))
    .map(({ seat, program }) => {
      const name = seatName(game, seat);
      const marked = program ? t("account.as_program", { name }) : name;
      return game.results[seat - 1]?.forfeit ? t("forfeit.of", { name: marked }) : marked;
    })
    .join(", ");

/** A seat's arms: its number on its colour. */
export function Shield({ seat, free }: { seat: number; free?: boolean }) {
  return (
    <span class="shield" data-seat={free ? 0 : seat} aria-hidden="true">
      {seat}
    </span>
  );
}
