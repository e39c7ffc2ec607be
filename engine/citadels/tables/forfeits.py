"""Resigning, and claiming the win when every rival has gone."""

from citadels import engine
from citadels.engine.serving import final_result
from citadels.tables.change import Change
from citadels.tables.clock import Outages, after_outages
from citadels.tables.events import Author, Decided, Resigned
from citadels.tables.refusal import Refusal
from citadels.tables.seating import IDLE_LIMIT, STAND_IN
from citadels.tables.table import Outline


def resign(change: Change, player: str, by: Author | None = None) -> None:
    """Gives up the player's seat for good. With `by`, somebody else has put the player out."""
    seat = change.table.outline.seat_of(player)
    if seat and change.table.outline.seats[seat - 1].resigned:
        return
    _require_playing(change, seat)
    change.add(Resigned(seat, STAND_IN, by))
    if is_conceded(change.table.outline):
        _decide(change)


def claim_win(change: Change, player: str, outages: Outages = ()) -> None:
    table, outline = change.table, change.table.outline
    seat = outline.seat_of(player)
    if seat and isinstance(table.event, Decided) and table.event.claimed_by == seat:
        return
    _require_playing(change, seat)
    if outline.seats[seat - 1].resigned:
        raise Refusal("RESIGNED", "seat_resigned")
    if outline.seats[seat - 1].held:
        raise Refusal("SEAT_HELD", "seat_held")
    if claimant(outline) != seat:
        raise Refusal("CLAIM_NOT_ALLOWED", "rivals_playing")
    if (wait := claim_time(outline, outages) - change.at) > 0:
        raise Refusal("CLAIM_NOT_ALLOWED", "claim_too_early", seconds=-(-wait // 1000))
    _decide(change, seat)


def is_conceded(outline: Outline) -> bool:
    """Whether resignations end the game: one contested seat is left, or none of a player's."""
    contested = [seat for seat in outline.seats if not seat.resigned]
    resigned = len(contested) < len(outline.seats)
    return resigned and (len(contested) == 1 or not any(seat.player for seat in contested))


def claimant(outline: Outline) -> int:
    """The seat of the only player who is left in a running game, or 0."""
    present = [number for number, seat in enumerate(outline.seats, 1) if not seat.held]
    if outline.state == "running" and len(present) == 1 and outline.player_at(present[0]):
        return present[0]
    return 0


def claim_time(outline: Outline, outages: Outages = ()) -> int:
    """When the claimant may claim. A rival who did not choose to go gets one more time limit."""
    wait = outline.options.time_limit or IDLE_LIMIT
    times = [
        after_outages(gone.at, gone.at + wait, outages)
        if gone.cause in ("timed_out", "replaced")
        else gone.at
        for seat in outline.seats
        if (gone := seat.absence)
    ]
    return max(times, default=0)


def _require_playing(change: Change, seat: int) -> None:
    if not seat:
        raise Refusal("NOT_SEATED", "not_seated")
    change.require_not_ended()
    if change.table.state is None:
        raise Refusal("GAME_NOT_STARTED", "game_not_started")


def _decide(change: Change, claimed_by: int = 0) -> None:
    assert change.table.state is not None
    change.add(Decided(engine.RULES_VERSION, final_result(change.table.state).scores, claimed_by))
