"""When a game has waited long enough for a person to be reminded of it.

That time is stored as the game's due time, so it costs a move no write and outlives a node.
"""

from collections.abc import Awaitable, Callable

from citadels.tables import clock
from citadels.tables.table import Table

WAIT = 10_000  # ms


class Reminders:
    """The timekeeper awaits each listener with a game's id and table, at least once a reminder."""

    def __init__(self) -> None:
        self.listeners: list[Callable[[str, Table], Awaitable[None]]] = []


def awaited(table: Table) -> set[str]:
    """The people whose move or answer to an invitation the game waits for."""
    if table.outline.state == "open":
        return set(table.outline.invited)
    return {table.outline.player_at(table.waiting_on)} - {""}


def reminder_at(table: Table) -> int | None:
    if not awaited(table):
        return None
    # Rounded up, so that quick moves leave the stored time, and its index, as they are. Each game
    # has its own steps, so that games do not fall due together.
    time, step = (table.prompt_at or table.at) + WAIT, WAIT // 2
    return time + (table.outline.created_at - time) % step


def first_due(table: Table, timing: clock.Timing) -> int | None:
    due, reminder = clock.due(table, timing), reminder_at(table)
    return due if due is None or reminder is None else min(due, reminder)
