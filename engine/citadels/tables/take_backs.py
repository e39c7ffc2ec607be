"""Taking back one's own last move. See docs/playing.md."""

from citadels.engine.serving import is_reversible
from citadels.tables.change import Change
from citadels.tables.events import TakenBack
from citadels.tables.play import require_prompt
from citadels.tables.refusal import Refusal
from citadels.tables.table import Table

MOST_TAKE_BACKS = 30  # for each seat in a game


class AlreadyTakenBack(Refusal):
    """The caller has taken that move back before, at this revision."""

    def __init__(self, revision: int) -> None:
        super().__init__("TAKE_BACK_NOT_ALLOWED", "not_last_move")
        self.revision = revision


def take_back(change: Change, player: str, revision: int) -> None:
    """Undoes the move of that revision."""
    table = change.table
    seat = table.outline.seat_of(player)
    for undone in table.undone:
        if (undone.move, undone.seat) == (revision, seat):
            raise AlreadyTakenBack(undone.revision)
    last = table.last_move
    mine = last is not None and last.play.seat == seat and revision in (0, last.revision)
    if seat and not table.ended and not mine:
        raise Refusal("TAKE_BACK_NOT_ALLOWED", "not_last_move")
    require_prompt(table, player, table.prompt_revision)
    if _used_up(table):
        raise Refusal("TAKE_BACK_NOT_ALLOWED", "too_many_take_backs", limit=MOST_TAKE_BACKS)
    if not revision_to_take_back(table):
        raise Refusal("TAKE_BACK_NOT_ALLOWED", "move_showed_something")
    if not revision:
        raise Refusal("BAD_REQUEST", "needs_move_revision")
    change.add(TakenBack(revision))


def revision_to_take_back(table: Table) -> int:
    """The move that the player whom the game waits for may take back now, or 0."""
    last = table.last_move
    if last is None or not table.outline.player_at(table.waiting_on) or _used_up(table):
        return 0
    return last.revision if is_reversible(last.before, last.play) else 0


def _used_up(table: Table) -> bool:
    return sum(undone.seat == table.waiting_on for undone in table.undone) >= MOST_TAKE_BACKS
