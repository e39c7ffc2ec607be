"""The two commands that call on the rules: starting a game, and moving in it."""

from citadels import engine
from citadels.tables.change import Change
from citadels.tables.events import Moved, Mover, Started
from citadels.tables.refusal import Refusal
from citadels.tables.table import Table, chance_of, key_of, origin_of, played, state_at


class PromptClosed(Refusal):
    """The move is for an earlier revision. Only the game's history can tell if it is a retry."""

    def __init__(self) -> None:
        super().__init__("PROMPT_CLOSED", "prompt_closed")


def begin(change: Change, crown: int = 0) -> None:
    created, crown = change.table.created, crown or change.table.crown
    key = key_of(change.table)
    if created.fork is None:
        play, _ = engine.start(origin_of(created, crown), chance_of(key, None))
    else:
        state = state_at(created.fork)
        play, _ = engine.reshuffle(state, chance_of(key, state))
    change.add(Started(play, crown))


def answer(change: Change, player: str, prompt_revision: int, move: engine.Move) -> None:
    """Makes a player's move, if it is for the prompt that the player's seat faces now."""
    require_prompt(change.table, player, prompt_revision)
    make_move(change, move, "player")


def require_prompt(table: Table, player: str, prompt_revision: int) -> None:
    """Refuses unless the player may answer the prompt of that revision now."""
    change = Change(table, table.at)
    seat = table.outline.seat_of(player)
    if not seat:
        raise Refusal("NOT_SEATED", "not_seated")
    if table.state is None:
        change.require_not_ended()
        raise Refusal("GAME_NOT_STARTED", "game_not_started")
    if prompt_revision < table.prompt_revision:
        raise PromptClosed
    change.require_not_ended()
    if not _opened_for(table, prompt_revision, seat):
        raise _not_yours(table, prompt_revision, seat)
    if table.outline.seats[seat - 1].resigned:
        raise Refusal("RESIGNED", "seat_resigned")
    if table.outline.seats[seat - 1].bot:
        raise Refusal("SEAT_HELD", "seat_held")


def require_same_answer(
    asked: Table, answered: Table, player: str, revision: int, move: engine.Move
) -> None:
    """Refuses all but a repeat of the player's own answer to the prompt of that revision."""
    seat = answered.outline.seat_of(player)
    # Whose prompt it was comes first, or comparing would tell the caller another seat's choice.
    if not _opened_for(asked, revision, seat):
        raise _not_yours(asked, revision, seat)
    event = answered.event
    if isinstance(event, Moved) and event.mover == "clock":
        raise Refusal("PROMPT_CLOSED", "clock_moved_first")
    if not (isinstance(event, Moved) and event.mover == "player" and event.play.move == move):
        raise PromptClosed


def make_move(
    change: Change, move: engine.Move, mover: Mover, bot: str = "", *, hurried: bool = False
) -> None:
    table = change.table
    assert table.state is not None
    chance = chance_of(table.key, table.state)
    try:
        play, state = engine.decide(table.state, table.waiting_on, move, chance)
    except engine.IllegalMove as illegal:
        raise Refusal(illegal.reason, illegal.sentence) from None
    change.add_folded(played(table, Moved(play, mover, bot, hurried), change.at, state))


def _opened_for(table: Table, revision: int, seat: int) -> bool:
    return table.prompt_revision == revision and table.waiting_on == seat


def _not_yours(table: Table, revision: int, seat: int) -> Refusal:
    if table.prompt_revision == revision:
        asked = table.waiting_on
        return Refusal("NOT_YOUR_MOVE", "others_prompt", revision=revision, asked=asked, seat=seat)
    return Refusal("NOT_YOUR_MOVE", "no_prompt_at_revision", revision=revision)
