/** What a player must hear of their games, whichever page they are on. */
import type { PlayerGame } from "../gen/citadels/v1/feed_pb";
import { type Game, GameOrigin, GameState } from "../gen/citadels/v1/table_pb";

/** A game with at most this many seconds for a move cannot wait while another page is read. */
const LIVE = 300;

export interface Item {
  kind:
    | "round"
    | "move"
    | "invited"
    | "started"
    | "declined"
    | "uninvited"
    | "unseated"
    | "held"
    | "over";
  game: Game;
  /** Tells this from an earlier item of its kind in the game. */
  occasion?: string;
  /** Who declined. */
  name?: string;
}

export const keyOf = ({ kind, game, occasion }: Item) => `${kind} ${game.id} ${occasion}`;

const isHeld = ({ game, seat }: PlayerGame) => !!game?.seats[seat - 1]?.bot;

/** What waits for the player now. */
export function waiting(games: PlayerGame[]): Item[] {
  return games.flatMap((own): Item[] => {
    const { game, seat, invited, myMove, deadline } = own;
    if (!game) return [];
    const items: Item[] = invited ? [{ kind: "invited", game }] : [];
    if (game.tournamentId && game.state === GameState.RUNNING && seat && !isHeld(own))
      items.push({ kind: "round", game });
    if (myMove && deadline && Number(game.timeLimit?.seconds) <= LIVE)
      items.push({ kind: "move", game, occasion: `${deadline.seconds}` });
    return items;
  });
}

function change(game: Game, before: PlayerGame, now: PlayerGame | undefined): Item[] {
  if (game.state === GameState.RUNNING) {
    if (!now) return [{ kind: "over", game }];
    return isHeld(now) && !isHeld(before) ? [{ kind: "held", game }] : [];
  }
  if (!now) {
    // A matched table is merged into another without its players losing anything.
    if (game.origin === GameOrigin.MATCHED) return [];
    return [{ kind: before.invited ? "uninvited" : "unseated", game }];
  }
  if (now.game?.state === GameState.RUNNING)
    return now.seat ? [{ kind: "started", game: now.game }] : [];
  return game.seats
    .filter(({ invitedId }) => now.declinedIds.includes(invitedId))
    .map(({ invitedId, invitedName }) => ({
      kind: "declined",
      game,
      occasion: invitedId,
      name: invitedName,
    }));
}

/** What has happened between two lists of the player's games. */
export const happened = (before: PlayerGame[], now: PlayerGame[]): Item[] =>
  before.flatMap((own) => {
    const later = now.find(({ game }) => game?.id === own.game?.id);
    return own.game ? change(own.game, own, later) : [];
  });
