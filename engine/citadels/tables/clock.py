"""What a game does by itself when its time comes: bots move, clocks run out, idle games end."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from citadels import engine
from citadels.tables.change import Change
from citadels.tables.events import Extended, Left, Stopped
from citadels.tables.play import make_move
from citadels.tables.seating import STAND_IN
from citadels.tables.table import Table

TIME_OUTS = 3  # in a row, before a bot holds the seat
GRACE = 10_000  # after an outage, for clients to connect again
DAY_MS = 86_400_000

Outages = Iterable[tuple[int, int]]
Choose = Callable[[str, Table], engine.Move]  # the move of the bot with that id


class Timing(NamedTuple):
    """A server's settings, in milliseconds."""

    bot_pace: int = 500
    lobby_idle: int = DAY_MS
    game_idle: int = 14 * DAY_MS


def bot_to_move(table: Table) -> str:
    """The bot that the game is waiting on, if any."""
    seat = table.waiting_on
    return table.outline.seats[seat - 1].bot if seat else ""


def due(table: Table, timing: Timing) -> int | None:
    """When `act` will have something to do."""
    if table.ended:
        return None
    if bot_to_move(table):
        # The same wait whatever the bot holds, so that its pace tells nothing.
        pace = table.outline.options.bot_pace
        return table.prompt_at + (timing.bot_pace if pace is None else pace)
    if table.deadline is not None:
        return table.deadline
    idle = timing.lobby_idle if table.state is None else timing.game_idle
    # Rounded up, so that most moves leave the stored time, and its index, as they are.
    step = idle // 100 + 1
    return (table.at + idle + step - 1) // step * step


def act(change: Change, timing: Timing, outages: Outages, choose: Choose) -> None:
    """Does what is due, if anything is."""
    table = change.table
    time = due(table, timing)
    if time is None or change.at < time:
        return
    if bot := bot_to_move(table):
        make_move(change, choose(bot, table), "bot", bot)
    elif (extended := _made_good(table, time, outages)) > time:
        change.add(Extended(max(extended, change.at + GRACE)))
    elif table.timed:
        seat = table.waiting_on
        make_move(change, choose(STAND_IN, table), "clock", STAND_IN)
        if change.table.time_outs[seat - 1] >= TIME_OUTS and not change.table.ended:
            change.add(Left(seat, STAND_IN, timed_out=True))
    else:
        change.add(Stopped("abandoned"))


def _made_good(table: Table, deadline: int, outages: Outages) -> int:
    """The deadline, extended by the outages during the present wait, and their grace."""
    began = table.timed_from if table.timed else table.at
    settled = table.extended_at if table.extended_at >= began else 0
    return after_outages(began, deadline, [outage for outage in outages if outage[1] > settled])


def after_outages(began: int, deadline: int, outages: Outages) -> int:
    """The end of a wait, extended by the outages during it, and their grace."""
    for start, end in sorted(outages):
        if start < deadline and end + GRACE > began:
            deadline += end + GRACE - max(start, began)
    return deadline
