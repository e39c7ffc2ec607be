"""New games that go on from a revision of an ended one."""

from collections.abc import Sequence

from msgspec.structs import replace

from citadels.tables.events import Chapter, Created, Fork, Started
from citadels.tables.plays import plays_of
from citadels.tables.refusal import Refusal
from citadels.tables.table import Table, origin_of

MOST_PLAYS = 3000  # ten times a usual game's. A bot must follow them all before it can move


def fork(game_id: str, history: Sequence[Table], blank: Created) -> Created:
    """The first event of a game that goes on from the last of these tables."""
    table = history[-1]
    if table.state is None:
        raise Refusal("GAME_NOT_STARTED", "fork_before_start", revision=table.revision)
    if table.state.over:
        raise Refusal("GAME_ENDED", "fork_after_end", revision=table.revision)
    if table.state.events > MOST_PLAYS:
        raise Refusal("TOO_LARGE", "fork_too_long", limit=MOST_PLAYS)
    parent = table.created
    chapters = (
        *(parent.fork.chapters if parent.fork else ()),
        Chapter(table.key.hex(), tuple(play for revision, play in plays_of(history) if revision)),
    )
    crown = next(past.event.crown for past in history if isinstance(past.event, Started))
    return replace(
        blank,
        setup=origin_of(parent, crown) if parent.setup else None,
        position=parent.position,
        fork=Fork(game_id, table.revision, chapters),
        options=replace(blank.options, private=blank.options.private or parent.options.private),
    )
