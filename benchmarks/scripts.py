"""Games that are worked out beforehand, so that the load spends nothing on choosing moves."""

import hashlib
from functools import cache
from typing import NamedTuple

from citadels import bots, engine
from citadels.services.wire import to_message
from citadels.v1 import board_pb2

SEATS = 4
IDLE_MOVES = 2000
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
def script(number: int, idle_moves: int = 0) -> Script:
    """A whole game of greedy bots. For their first `idle_moves`, they only take gold."""
    seed, bot = f"bench {number}", bots.load("greedy", number)
    key = engine.mix(hashlib.sha256(seed.encode()).digest(), [b""] * SEATS)
    event, state = engine.start(engine.check(SETUP), engine.SeededChance(key, 0))
    written = Script(seed, [event], [])
    while seat := state.seat:
        idle = [offer.move for offer in engine.offers(state) if offer.move.verb in _IDLE_VERBS]
        if idle and len(written.moves) < idle_moves:
            move = idle[0]
        else:
            move = bot.choose(engine.view(state, seat))
        event, state = engine.decide(state, seat, move, engine.SeededChance(key, state.events))
        written.events.append(event)
        written.moves.append((seat, to_message(move, board_pb2.Move)))
    return written


def long_script() -> Script:
    """A game about ten times as long as most."""
    return script(0, IDLE_MOVES)
