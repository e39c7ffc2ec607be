"""The history of a game that bots played in the engine alone, so that it can be a record."""

from collections.abc import Sequence

from citadels import engine
from citadels.tables.events import Created, Event, Moved, Seated, Started
from citadels.tables.table import Occupant, Table, evolve


def history_of(
    setup: engine.Setup, seed: bytes, seats: Sequence[Occupant], plays: Sequence[engine.Event]
) -> list[Table]:
    """The tables of `Game.create(setup, seed)` and its events. It had no clock, so times are 0."""
    created = Created(
        seed.hex(),
        engine.seed_hash(seed).hex(),
        engine.check(setup),
        chosen_seed=True,
        simulated=True,
    )
    events: list[Event] = [
        *(Seated(number, seat.player, seat.bot) for number, seat in enumerate(seats, 1)),
        Started(plays[0]),
    ]
    for play in plays[1:]:
        bot = seats[play.seat - 1].bot
        events.append(Moved(play, "bot" if bot else "player", bot))
    history = [evolve(None, created, 0)]
    for event in events:
        history.append(evolve(history[-1], event, 0))
    return history
