"""Who sits at a table. Each command adds nothing if it has been done already."""

from collections.abc import Sequence

from citadels.tables.change import Change
from citadels.tables.events import CrownSet, Left, Returned, Seated, Stopped, Unseated
from citadels.tables.play import begin
from citadels.tables.refusal import Refusal
from citadels.tables.table import FREE, Outline, Seat

STAND_IN = "greedy"  # the bot that plays for whoever is absent
MAX_SEATINGS = 1000  # so that coming and going cannot grow a game without bound


def join(change: Change, player: str, seat: int = 0, entropy: str = "") -> None:
    """Seats a player, or gives a player's seat back from the bot that holds it."""
    table = change.table
    own = table.outline.seat_of(player)
    if not own:
        change.require_open()
        _sit(change, Seated(_free_seat(change, seat), player=player, entropy=entropy))
        return
    change.require_not_ended()
    if table.outline.seats[own - 1].bot:
        _sit(change, Returned(own))
    elif table.state is None and entropy not in ("", table.entropies[own - 1]):
        _sit(change, Seated(own, player=player, entropy=entropy))


def change_seat(change: Change, player: str, seat: int) -> None:
    """Moves a seated player, with its entropy, to a free seat."""
    table, outline = change.table, change.table.outline
    own = outline.seat_of(player)
    if not own:
        raise Refusal("NOT_SEATED", "not_seated")
    if outline.occupant(seat).player == player:
        return
    change.require_open()
    _free_seat(change, seat)
    change.add(Unseated(own, outline.host, player))
    _sit(change, Seated(seat, player=player, entropy=table.entropies[own - 1]))


def add_bot(change: Change, host: str, bot: str, seat: int = 0) -> None:
    change.require_host(host)
    if seat and change.table.outline.occupant(seat) == Seat(bot=bot):
        return
    change.require_open()
    _sit(change, Seated(_free_seat(change, seat), bot=bot))


def add_bots(change: Change, host: str, bots: list[str]) -> None:
    """Gives these bots the last free seats."""
    free = free_seats(change)
    if len(bots) > len(free):
        raise Refusal("BAD_REQUEST", "too_many_bots", room=len(free), bots=len(bots))
    for seat, bot in zip(free[len(free) - len(bots) :], bots, strict=True):
        add_bot(change, host, bot, seat)


def start_with(change: Change, seats: Sequence[Seat]) -> None:
    """Fills a new table with these players and bots, from seat 1 on, and starts its game."""
    for number, seat in enumerate(seats, 1):
        change.add(Seated(number, seat.player, seat.bot))
    start(change, change.table.outline.host)


def rejoin(change: Change, old: Outline, player: str, entropy: str) -> None:
    """Seats a player of the old game in its rematch, in the same seat if that is free."""
    seat = old.seat_of(player)
    if seat and not change.table.outline.seat_of(player):
        join(change, player, seat if seat in free_seats(change) else 0, entropy)


def seat_old_bots(change: Change, old: Outline) -> None:
    for number, seat in enumerate(old.seats, 1):
        if seat.bot and not seat.player:
            _sit(change, Seated(number, bot=seat.bot))


def clear(change: Change, host: str, seat: int, only: str | None = None) -> None:
    """Frees a seat: with `only`, just of that player, or of a bot if it is empty."""
    change.require_host(host)
    change.require_open()
    occupant = change.table.outline.occupant(seat)
    if occupant != FREE and only in (None, occupant.player):
        change.add(Unseated(seat, host, occupant.player, occupant.bot))


def set_crown(change: Change, host: str, seat: int) -> None:
    change.require_host(host)
    if seat == change.table.crown:
        return
    change.require_open()
    _check_crown(change.table.outline, seat)
    _sit(change, CrownSet(seat))


def start(change: Change, host: str, *, fill_with_bots: bool = False, crown: int = 0) -> None:
    change.require_host(host)
    if change.table.state is not None:
        return
    change.require_open()
    _check_crown(change.table.outline, crown)
    free = free_seats(change)
    if free and not fill_with_bots:
        raise Refusal("SEATS_FREE", "seats_free", seats=tuple(free))
    for seat in free:
        change.add(Seated(seat, bot=STAND_IN))
    begin(change, crown)


def leave(change: Change, player: str) -> None:
    table, outline = change.table, change.table.outline
    seat = outline.seat_of(player)
    if table.ended or player not in outline.members:
        return
    if table.state is not None:
        if seat and not outline.seats[seat - 1].bot:
            change.add(Left(seat, STAND_IN))
    elif player != outline.host:
        change.add(Unseated(seat, outline.host, player))
    elif heirs := [other.player for other in outline.seats if other.player not in ("", player)]:
        change.add(Unseated(seat, heirs[0], player))
    else:
        change.add(Stopped("cancelled"))


def cancel(change: Change, host: str) -> None:
    change.require_host(host)
    outline = change.table.outline
    if outline.end_reason == "cancelled":
        return
    change.require_not_ended()
    if outline.rated and outline.started:
        raise Refusal("RATED_GAME", "rated_not_cancelled")
    if not outline.cancellable:
        raise Refusal(
            "OTHERS_PLAYING", "others_playing" if outline.seat_of(host) else "guests_playing"
        )
    change.add(Stopped("cancelled"))


def abort(change: Change) -> None:
    """Ends a game on its operator's word."""
    change.require_not_ended()
    change.add(Stopped("aborted"))


def free_seats(change: Change) -> list[int]:
    return [number for number, seat in enumerate(change.table.outline.seats, 1) if seat == FREE]


def _check_crown(outline: Outline, seat: int) -> None:
    if seat:
        outline.occupant(seat)
        if outline.from_position:
            raise Refusal("BAD_REQUEST", "crown_already_set")


def _sit(change: Change, event: Seated | Returned | CrownSet) -> None:
    if change.table.seatings >= MAX_SEATINGS:
        raise Refusal("TOO_LARGE", "too_many_seatings", limit=MAX_SEATINGS)
    change.add(event)
    outline = change.table.outline
    if outline.state == "open" and outline.options.start_when_full and not free_seats(change):
        begin(change)


def _free_seat(change: Change, wanted: int) -> int:
    taken = wanted and change.table.outline.occupant(wanted) != FREE
    free = free_seats(change)
    if not free:
        raise Refusal("GAME_FULL", "game_full")
    if taken:
        raise Refusal("SEAT_TAKEN", "seat_taken", seat=wanted, free=free[0])
    return wanted or free[0]
