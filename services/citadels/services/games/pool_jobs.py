"""What a pool's process does with a game: it folds the stored events, and thinks as one viewer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import import_module
from time import monotonic
from typing import NamedTuple

from cachetools import LRUCache

from citadels import bots, engine
from citadels.tables import events
from citadels.tables.plays import plays_of
from citadels.tables.table import Table, evolve

Row = tuple[int, int, bytes]
"""A stored event's time, format and payload."""


class StoredGame(NamedTuple):
    """A game's stored events, from its first."""

    game_id: str
    rows: Sequence[Row]

    def tables(self, last: Table | None = None) -> list[Table]:
        """The game after each event, or after each that follows `last`."""
        return [
            last := evolve(last, events.decode(version, payload), at)
            for at, version, payload in self.rows[last.revision if last else 0 :]
        ]


@dataclass
class _Progress:
    """How far one viewer has followed a game."""

    knowledge: engine.Knowledge = field(default_factory=engine.Knowledge)
    table: Table | None = None
    row: Row | None = None  # the table's, to tell this history from another after a restore
    state: engine.State | None = None


_progress: LRUCache[tuple[str, int], _Progress] = LRUCache(1000)


def prepare() -> None:
    """Loads numpy and the networks, so that no move waits for them."""
    game = engine.Game.create(seed=0)
    assert game.seat
    knowledge = engine.Knowledge.of(game.events, game.seat)
    for level in bots.LEVELS:
        bots.think(level, knowledge, 0)
    import_module("citadels.review")


def knowledge_of(stored: StoredGame, viewer: int) -> engine.Knowledge:
    """What a seat or a spectator knows, from the views and facts that `Bot.observe` would get."""
    progress = _progress.pop((stored.game_id, viewer), None) or _Progress()
    if (
        progress.table
        and progress.row not in stored.rows[progress.table.revision - 1 : progress.table.revision]
    ):
        progress = _Progress()
    tables = stored.tables(progress.table)
    seen = progress.table
    if (
        seen
        and tables
        and any(one.move <= seen.revision < one.revision for one in tables[-1].undone)
    ):
        progress, tables = _Progress(), stored.tables()  # knowledge cannot forget a move
    if tables:
        for revision, play in plays_of(tables):
            if revision or progress.table is None:  # what led up to a fork is seen once
                progress.state = state = engine.evolve(progress.state, play)
                progress.knowledge.observe(engine.view(state, viewer), engine.seen(play, viewer))
        progress.table, progress.row = tables[-1], stored.rows[-1]
    _progress[stored.game_id, viewer] = progress
    return progress.knowledge


class Thought(NamedTuple):
    move: engine.Move
    hurried: bool  # the search was cut short


def bot_move(stored: StoredGame, seat: int, bot: str, seed: int, until: float) -> Thought:
    """The search stops at `until`, a time of the machine's monotonic clock."""
    hurried = False

    def stop() -> bool:
        nonlocal hurried
        hurried = monotonic() > until
        return hurried

    move = bots.think(bot, knowledge_of(stored, seat), seed, stop)
    return Thought(move, hurried)
