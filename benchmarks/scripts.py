"""Games that are worked out beforehand, so that the load spends nothing on choosing moves."""

import hashlib
from functools import cache
from typing import NamedTuple

from citadels import bots, engine
from citadels.services.presenting.structs import to_message
from citadels.v1 import board_pb2

SEATS = 4
SETUP = engine.Setup(seats=SEATS)

_IDLE_VERBS = ("take_gold", "end")


class Script(NamedTuple):
    """The game that a server deals from this seed: its events, and each move with its seat."""

    seed: str
    events: list[engine.Event]
    moves: list[tuple[int, board_pb2.Move]]

    def first(self, moves: int) -> "Script":
        return Script(self.seed, self.events[: moves + 1], self.moves[:moves])


@cache
def script(number: int, *, idle: bool = False) -> Script:
    """A whole game of greedy bots. If `idle`, a turn only takes gold."""
    seed, bot = f"bench {number}", bots.load("greedy", number)
    key = engine.mix(hashlib.sha256(seed.encode()).digest(), [b""] * SEATS)
    event, state = engine.start(engine.check(SETUP), engine.SeededChance(key, 0))
    written = Script(seed, [event], [])
    while seat := state.seat:
        idling = [offer.move for offer in engine.offers(state) if offer.move.verb in _IDLE_VERBS]
        move = idling[0] if idle and idling else bot.choose(engine.view(state, seat))
        event, state = engine.decide(state, seat, move, engine.SeededChance(key, state.events))
        written.events.append(event)
        written.moves.append((seat, to_message(move, board_pb2.Move)))
    return written


def long_script() -> Script:
    """A game in which nobody builds, so that it lasts until the limit on rounds."""
    return script(0, idle=True)
