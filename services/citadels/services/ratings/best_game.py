"""The live game that is most worth watching."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean

from citadels.eventstore import EventStore
from citadels.services.games import lists
from citadels.services.ratings.records import entrant_of
from citadels.services.ratings.rows import RatingRows
from citadels.tables.table import Outline

_CANDIDATES = 100
_LIVELY = 120_000  # ms since a game's last event


@dataclass(frozen=True)
class BestGame:
    store: EventStore
    rows: RatingRows
    now: Callable[[], int]

    async def find(self) -> tuple[str, Outline] | None:
        """The best of the newest public games that are running, in three queries and no fold."""
        listed = await self.store.listed(lists.public("running"), None, _CANDIDATES)
        outlines = {row.game_id: lists.outline_from(row.summary) for row in listed}
        if not outlines:
            return None
        heads = await self.store.heads(outlines)
        lively = {game for game, (_, at) in heads.items() if self.now() - (at or 0) < _LIVELY}
        ratings = await self.rows.ratings({one for o in outlines.values() for one in _entrants(o)})

        def appeal(game: tuple[str, Outline]) -> tuple[bool, int, bool, float]:
            game_id, outline = game
            players = sum(not seat.bot for seat in outline.seats)
            strength = fmean(ratings[entrant].cautious for entrant in _entrants(outline))
            return game_id in lively, min(players, 2), outline.rated, strength

        return max(outlines.items(), key=appeal)


def _entrants(outline: Outline) -> list[str]:
    """Who makes each seat's moves."""
    return [entrant_of("" if seat.held else seat.player, seat.bot) for seat in outline.seats]
