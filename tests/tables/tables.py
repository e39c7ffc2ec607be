"""Tables made without a server."""

from functools import cache

from msgspec.structs import replace

from citadels import bots, engine
from citadels.tables import clock, records, seating
from citadels.tables.change import Change
from citadels.tables.events import Created, Options
from citadels.tables.table import evolve

TIMING = clock.Timing(bot_pace=500, lobby_idle=100_000, game_idle=1_000_000)


def seeded(seed=b"seed", **options):
    return Created(seed.hex(), engine.seed_hash(seed).hex(), host="ann", options=Options(**options))


def laid(created=None, seats=2, bot="greedy", **options):
    """The history of a table that has started, with Ann in seat 1 and bots in the others."""
    setup = engine.check(engine.Setup(seats=seats, crown=1))
    history = [evolve(None, created or replace(seeded(**options), setup=setup), 0)]
    run(history, 0, lambda change: seating.join(change, "ann", entropy="abcd"))
    run(history, 0, lambda change: seating.start(change, "ann", fill_with_bots=True, bot=bot))
    return history


def run(history, now, command):
    """Runs a command at the end of a history, and returns the events that it added."""
    change = Change(history[-1], now)
    command(change)
    history += change.added
    return [table.event for table in change.added]


def act(history, now=None, outages=()):
    now = clock.due(history[-1], TIMING) if now is None else now
    return run(history, now, lambda change: clock.act(change, TIMING, outages, choose))


def choose(bot, table):
    return bots.load(bot, table.revision).choose(engine.view(table.state, table.waiting_on))


def finish(history):
    while not history[-1].ended:
        act(history)
    return history


@cache
def sample():
    """A finished game's history. Ann's time ran out until a bot held her seat."""
    return tuple(finish(laid(time_limit=1000)))


def record_of(history):
    return b"".join(records.write("game", history, {"ann": "Ann"}))
