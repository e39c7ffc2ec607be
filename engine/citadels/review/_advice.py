"""The best move, and what another one loses, by what the seat itself knows."""

from collections.abc import Callable, Sequence
from random import Random

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from citadels.bots._expert import judge, thinking
from citadels.bots._expert.network import Floats
from citadels.bots._expert.playout import Playout
from citadels.bots._expert.search import never, try_moves
from citadels.bots._expert.worlds import likely_worlds
from citadels.engine import Knowledge, Move
from citadels.review._chances import public_chances

LEAST_LIKELY = 0.01
"""A move that the policy gives less than this is not tried."""
RIVAL_MOVES = 3
"""How many other moves are tried against the one that was played."""
SCREENING, CONFIRMING = 8, 32
"""How many worlds find the best other move, and how many more then measure it."""
STANDARD_ERRORS = 2.5
SMALLEST_MISTAKE = 0.03
"""A smaller loss may be the fault of the networks, however many worlds agree on it."""

_WORTH_CONFIRMING = 0.015
_HINT = thinking.LEVELS["hard"]._replace(whim=0)


class Hint(Struct, frozen=True):
    """What the expert would play, and the seat's chance of winning as the seat can tell it."""

    move: Move
    win_chance: float


class Verdict(Struct, frozen=True):
    """One decision, judged by what its seat knew."""

    played: Move
    best: Move
    """The played move, unless another did better."""
    win_chance: float
    """After the played move."""
    loss: float = 0.0
    """How much higher that chance would have been after the best move."""
    noise: float = 0.0
    """How large a loss the sampling alone could have given."""

    @property
    def mistake(self) -> bool:
        return self.loss > max(self.noise, SMALLEST_MISTAKE)


def hint(
    knowledge: Knowledge, seed: int | str | bytes = 0, stop: Callable[[], bool] | None = None
) -> Hint:
    """For a seat that must move. `stop` cuts the search short, as in `bots.think`."""
    seat = _mover(knowledge)
    move = thinking.choose(knowledge, _HINT, Random(seed), stop or never)
    return Hint(move, public_chances(knowledge, seed)[seat - 1])


def assess(knowledge: Knowledge, played: Move, seed: int | str | bytes = 0) -> Verdict:
    """Judges a legal move of a seat that must move, and has that knowledge."""
    _mover(knowledge)
    random = Random(seed)
    moves, policy = thinking.policy_moves(knowledge, "player", random)
    others = [i for i in np.argsort(-policy) if not _alike(moves[i], played)][:RIVAL_MOVES]
    moves = [played, *[moves[i] for i in others if policy[i] > np.log(LEAST_LIKELY)]]
    screened = _try(knowledge, moves, SCREENING, random).mean(1)
    best = int(screened.argmax())
    if screened[best] - screened[0] < _WORTH_CONFIRMING:
        return Verdict(played, played, float(screened[0]))
    # Fresh worlds, since those that chose the best move also flatter it.
    own, other = _try(knowledge, [played, moves[best]], CONFIRMING, random)
    loss, chance = float((other - own).mean()), float(own.mean())
    if loss <= 0:
        return Verdict(played, played, chance)
    noise = STANDARD_ERRORS * float((other - own).std(ddof=1)) / CONFIRMING**0.5
    return Verdict(played, moves[best], chance, loss, noise)


def _mover(knowledge: Knowledge) -> int:
    prompt = knowledge.view.prompt if knowledge.view else None
    if not (prompt and prompt.offers):
        raise ValueError("It is not this seat's move.")
    return prompt.seat


def _alike(move: Move, other: Move) -> bool:
    """Whether two moves differ at most in their decoys, or in the order of their cards."""
    same_items = bool(move.character) or sorted(move.items) == sorted(other.items)
    return same_items and replace(move, items=other.items) == other


def _try(knowledge: Knowledge, moves: list[Move], worlds: int, random: Random) -> Floats:
    scores = try_moves(likely_worlds(knowledge, worlds, random), moves, _win_chances)
    assert scores is not None
    return scores


def _win_chances(games: Sequence[Playout], seat: int) -> Floats:
    return judge.chances(games)[:, seat - 1]
