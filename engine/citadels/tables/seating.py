"""Who sits at a table. Each command adds nothing if it has been done already."""

from collections.abc import Collection, Sequence

from citadels.tables.change import Change
from citadels.tables.events import (
    Author,
    Barred,
    CrownSet,
    Invited,
    Left,
    Returned,
    Seated,
    Stopped,
    Uninvited,
    Unseated,
)
from citadels.tables.play import begin
from citadels.tables.refusal import Refusal
from citadels.tables.table import FREE, Occupant, Outline, Table

STAND_IN = "greedy"  # the bot that plays for whoever is absent
IDLE_LIMIT = 300_000  # how long a game with no clock waits before its host may replace a player
MAX_SEATINGS = 1000  # so that coming and going cannot grow a game without bound


def join(change: Change, player: str, seat: int = 0, entropy: str = "") -> None:
    """Seats a player, or gives a player's seat back from the bot that holds it."""
    table = change.table
    own = table.outline.seat_of(player)
    if not own:
        change.require_open()
        require_not_barred(table, player)
        _sit(change, Seated(_seat_for(change, seat, player), player=player, entropy=entropy))
        return
    change.require_not_ended()
    if table.outline.seats[own - 1].resigned:
        raise Refusal("RESIGNED", "seat_resigned")
    if table.outline.seats[own - 1].bot:
        _sit(change, Returned(own))
    elif table.state is None and entropy not in ("", table.entropies[own - 1]):
        _sit(change, Seated(own, player=player, entropy=entropy))


def change_seat(change: Change, player: str, seat: int) -> None:
    """Moves a seated player, with their entropy, to a free seat."""
    table, outline = change.table, change.table.outline
    own = outline.seat_of(player)
    if not own:
        raise Refusal("NOT_SEATED", "not_seated")
    if outline.occupant(seat).player == player:
        return
    change.require_open()
    _seat_for(change, seat, player)
    change.add(Unseated(own, outline.host, player))
    _sit(change, Seated(seat, player=player, entropy=table.entropies[own - 1]))


def add_bot(change: Change, host: str, bot: str, seat: int = 0) -> None:
    change.require_host(host)
    if seat and change.table.outline.occupant(seat) == Occupant(bot=bot):
        return
    change.require_open()
    _sit(change, Seated(_seat_for(change, seat), bot=bot))


def add_bots(change: Change, host: str, bots: list[str]) -> None:
    """Gives these bots the last free seats."""
    free = free_seats(change)
    if len(bots) > len(free):
        raise Refusal("BAD_REQUEST", "too_many_bots", room=len(free), bots=len(bots))
    for seat, bot in zip(free[len(free) - len(bots) :], bots, strict=True):
        add_bot(change, host, bot, seat)


def invite(change: Change, host: str, player: str, seat: int = 0) -> None:
    """Reserves a seat for a player who has none."""
    change.require_host(host)
    outline = change.table.outline
    if outline.seat_of(player) or (player in outline.invited and outline.state == "open"):
        return
    change.require_open()
    if player == host:
        raise Refusal("BAD_REQUEST", "inviting_oneself")
    if player in change.table.barred:
        raise Refusal("BARRED", "invitee_barred")
    _sit(change, Invited(_seat_for(change, seat, player), player))


def decline(change: Change, player: str) -> None:
    outline = change.table.outline
    if player not in change.table.asked or outline.seat_of(player):
        raise Refusal("NOT_INVITED", "not_invited")
    if outline.state == "open" and player in outline.invited:
        change.add(Uninvited(outline.invited[player], player, declined=True))


def lay_rematch(change: Change, old: Outline, invited: Collection[str], entropy: str) -> None:
    """Gives the host, the bots and these players the seats that they had in the old game."""
    host = change.table.outline.host
    if own := old.seat_of(host):
        join(change, host, own, entropy)
    for number, seat in enumerate(old.seats, 1):
        if seat.player in invited:
            invite(change, host, seat.player, number)
        elif seat.bot and not seat.player:
            add_bot(change, host, seat.bot, number)


def rejoin(change: Change, old: Outline, player: str, entropy: str) -> None:
    """Seats a player of the old game in its rematch, in the same seat if that is free for them."""
    seat = old.seat_of(player)
    if seat and not change.table.outline.seat_of(player):
        join(change, player, seat if seat in free_seats(change) else 0, entropy)


def start_with(change: Change, seats: Sequence[Occupant]) -> None:
    """Fills a new table with these players and bots, from seat 1 on, and starts its game."""
    for number, seat in enumerate(seats, 1):
        change.add(Seated(number, seat.player, seat.bot))
    start(change, change.table.outline.host)


def clear(change: Change, host: str, seat: int, only: str | None = None) -> None:
    """Frees a seat. With `only`, it removes just that player, or just a bot if `only` is ""."""
    change.require_host(host)
    change.require_open()
    occupant = change.table.outline.occupant(seat)
    if occupant.taken and only in (None, occupant.player):
        change.add(Unseated(seat, host, occupant.player, occupant.bot, Author("host", host)))
    elif occupant.invited and only in (None, occupant.invited):
        change.add(Uninvited(seat, occupant.invited))


def bar(change: Change, host: str, player: str) -> None:
    """Removes a player for good, even one who has left or was only invited."""
    change.require_host(host)
    table = change.table
    if player in table.barred:
        return
    change.require_open()
    seat = table.outline.seat_of(player) or table.outline.invited.get(player)
    if player in ("", host) or not (seat or player in table.departed | table.asked):
        raise Refusal("BAD_REQUEST", "nobody_to_bar")
    if seat:
        clear(change, host, seat)
    change.add(Barred(player))


def replace_with_bot(change: Change, player: str, seat: int) -> None:
    """Has a bot hold the seat of an idle player, who can take it back."""
    table = change.table
    if not (table.outline.seat_of(player) and _lacks_host(change)):
        change.require_host(player)
    if table.outline.occupant(seat).bot and table.state is not None:
        return
    change.require_not_ended()
    if table.state is None:
        raise Refusal("GAME_NOT_STARTED", "game_not_started")
    if table.outline.rated:
        raise Refusal("RATED_GAME", "rated_not_replaced")
    if table.timed:
        if not table.time_outs[seat - 1]:
            raise Refusal("NOT_IDLE", "not_timed_out", seat=seat)
    elif not _keeps_waiting(change, seat):
        raise Refusal("NOT_IDLE", "not_idle", seat=seat, minutes=IDLE_LIMIT // 60_000)
    by = Author("host" if player == table.outline.host else "player", player)
    change.add(Left(seat, STAND_IN, replaced=True, by=by))


def set_crown(change: Change, host: str, seat: int) -> None:
    change.require_host(host)
    if seat == change.table.crown:
        return
    change.require_open()
    _check_crown(change.table.outline, seat)
    _sit(change, CrownSet(seat))


def start(
    change: Change, host: str, *, fill_with_bots: bool = False, crown: int = 0, bot: str = STAND_IN
) -> None:
    change.require_host(host)
    if change.table.state is not None:
        return
    change.require_open()
    _check_crown(change.table.outline, crown)
    free = [number for number, seat in enumerate(change.table.outline.seats, 1) if not seat.taken]
    if free and not fill_with_bots:
        raise Refusal("SEATS_FREE", "seats_free", seats=tuple(free))
    for seat in free:
        change.add(Seated(seat, bot=bot))
    begin(change, crown)


def leave(change: Change, player: str, by: Author | None = None) -> None:
    """Takes a player out of a game. With `by`, it was somebody else's doing."""
    table, outline = change.table, change.table.outline
    seat = outline.seat_of(player)
    if table.ended or player not in outline.members:
        return
    if table.state is not None:
        if seat and not outline.seats[seat - 1].bot:
            change.add(Left(seat, STAND_IN, by=by))
    elif player != outline.host:
        change.add(Unseated(seat, outline.host, player, by=by))
        if not change.table.outline.members:
            change.add(Stopped("cancelled"))
    elif heirs := [other.player for other in outline.seats if other.player not in ("", player)]:
        change.add(Unseated(seat, heirs[0], player, by=by))
    else:
        change.add(Stopped("cancelled", by))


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
    change.add(Stopped("cancelled", Author("host", host)))


def abort(change: Change, by: Author) -> None:
    """Ends a game with no result."""
    change.require_not_ended()
    change.add(Stopped("aborted", by))


def require_not_barred(table: Table, player: str) -> None:
    if player in table.barred:
        raise Refusal("BARRED", "barred")


def free_seats(change: Change) -> list[int]:
    """The seats that are neither taken nor reserved."""
    return [number for number, seat in enumerate(change.table.outline.seats, 1) if seat == FREE]


def _keeps_waiting(change: Change, seat: int) -> bool:
    return seat == change.table.waiting_on and change.at >= change.table.at + IDLE_LIMIT


def _lacks_host(change: Change) -> bool:
    """Whether the game has no clock, and its host has left or is idle."""
    outline = change.table.outline
    seat = outline.seat_of(outline.host)
    if not seat or change.table.timed:
        return False
    return outline.seats[seat - 1].held or _keeps_waiting(change, seat)


def _check_crown(outline: Outline, seat: int) -> None:
    if seat:
        outline.occupant(seat)
        if outline.from_position:
            raise Refusal("BAD_REQUEST", "crown_already_set")


def _sit(change: Change, event: Seated | Invited | Returned | CrownSet) -> None:
    if change.table.seatings >= MAX_SEATINGS:
        raise Refusal("TOO_LARGE", "too_many_seatings", limit=MAX_SEATINGS)
    change.add(event)
    outline = change.table.outline
    full = all(seat.taken for seat in outline.seats)
    if outline.state == "open" and outline.options.start_when_full and full:
        begin(change)


def _seat_for(change: Change, wanted: int, player: str = "") -> int:
    """The seat for a player, or for a bot if `player` is empty. Bots take reserved ones last."""
    outline = change.table.outline
    occupant = outline.occupant(wanted) if wanted else FREE
    free, invited = free_seats(change), outline.invited
    if player:
        allowed = [invited[player], *free] if player in invited else free
    else:
        allowed = [*free, *invited.values()]
    if not allowed:
        raise Refusal("GAME_FULL", "seats_reserved" if invited else "game_full")
    if wanted and wanted not in allowed:
        if occupant.invited:
            raise Refusal("SEAT_TAKEN", "seat_reserved", seat=wanted, free=allowed[0])
        raise Refusal("SEAT_TAKEN", "seat_taken", seat=wanted, free=allowed[0])
    return wanted or allowed[0]
