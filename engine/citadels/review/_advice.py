"""The best move, and what another one loses, by what the seat itself knows."""

from collections.abc import Collection
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from citadels.bots._expert import thinking
from citadels.bots._expert.outcome import may_end
from citadels.bots._expert.race import Tried, try_more
from citadels.bots._expert.search import Line, Stop, kind, never
from citadels.bots._expert.worlds import LikelyWorlds
from citadels.engine import Knowledge, Move, offers
from citadels.engine.model.moves import offer_of
from citadels.review._chances import public_chances
from citadels.review._reasons import Reason, reasons

SCREENING, CONFIRMING = 10, 40
"""How many worlds show whether a move may have lost anything, and how many then measure that."""
STANDARD_ERRORS = 2.5
JUDGES_ERROR = 0.1
"""How far the network that judges unfinished games may err between two moves, in log odds."""
SMALLEST_MISTAKE = 0.03
MISTAKE_SHARE = 0.15
"""A seat with little chance left makes a mistake by giving up this share of it."""
HOPELESS = 0.05
PLENTY = 6
"""Gold that pays for any district in the next round."""


class Hint(Struct, frozen=True):
    """The best move that the search finds, and the seat's chance as the seat can tell it."""

    move: Move
    win_chance: float
    reasons: tuple[Reason, ...] = ()
    """How it did better than the next best move that makes a difference."""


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
    """How large a loss the sampling and the judge's errors alone could have given."""
    reasons: tuple[Reason, ...] = ()
    """How the best move did better than the played one."""
    wasteful: bool = False
    """Whether it ended the turn without a build that the seat had gold to spare for."""

    @property
    def already_lost(self) -> bool:
        """Whether even the best move left next to no chance."""
        return self.win_chance + self.loss < HOPELESS

    @property
    def mistake(self) -> bool:
        least = _least_mistake(self.win_chance + self.loss)
        return not self.already_lost and (self.wasteful or self.loss > max(self.noise, least))


def hint(knowledge: Knowledge, seed: int | str | bytes = 0, stop: Stop | None = None) -> Hint:
    """For a seat that must move. `stop` cuts the search short, as in `bots.think`.

    `assess`, given the same seed, finds no better move.
    """
    best, *others = _ranked(knowledge, Random(seed), stop or never)
    why: tuple[Reason, ...] = () if others else (Reason("only"),)
    if others and best.games:
        # A move of another kind can often be made next, and then it shows no difference.
        alike = [each for each in others if kind(each.move) == kind(best.move)]
        found = [reasons(best.in_first(len(each.games)), each) for each in alike[:1] or others]
        why = min(found, key=lambda each: each[0].kind in ("chance", "close"))
    return Hint(best.move, public_chances(knowledge, seed)[best.seat - 1], why)


def assess(
    knowledge: Knowledge,
    played: Move,
    seed: int | str | bytes = 0,
    *,
    forfeits: Collection[int] = (),
) -> Verdict:
    """Judges a legal move of a seat that must move, and has that knowledge.

    The seats in `forfeits` play on but cannot win.
    """
    random = Random(seed)
    ranked = _ranked(knowledge, random, never)
    best, seat, likely = ranked[0], ranked[0].seat, LikelyWorlds(knowledge, random, forfeits)
    if _alike(best.move, played):
        own, rivals = [Tried(best.line, seat) if forfeits else best], list[Tried]()
    else:
        others = [each.move for each in ranked if not _alike(each.move, played)]
        same_kind = [move for move in others if kind(move) == kind(played)]
        own, rivals = _lines(played, [*dict.fromkeys([best.move, *same_kind[:1]])], seat)
    # Fresh worlds, since those that chose the best move also flatter it.
    if rivals or not own[0].games:
        try_more(own + rivals, likely.draw(SCREENING))
    mine = max(own, key=_chance)
    rivals = [each for each in rivals if _may_be_a_mistake(mine, each)]
    if (rivals or may_end(mine.worlds[0].state)) and len(mine.games) < CONFIRMING:
        try_more(own + rivals, likely.draw(CONFIRMING - len(mine.games)))
    mine = max(own, key=_chance)
    other = max([mine, *rivals], key=_chance)
    if other is mine:
        return Verdict(played, played, _chance(mine))
    losses = other.chances - mine.chances
    noise = STANDARD_ERRORS * float(losses.std(ddof=1)) / len(losses) ** 0.5
    noise += JUDGES_ERROR * float((mine.chances * (1 - mine.chances)).mean())
    loss = _chance(other) - _chance(mine)
    why = reasons(other, mine)
    return Verdict(played, other.move, _chance(mine), loss, noise, why, _wastes(played, other))


def _wastes(played: Move, better: Tried) -> bool:
    """Such a loss is often small, but it is certain."""
    state = better.worlds[0].state
    offer = offer_of(better.move, offers(state))
    spare = offer is not None and state.at(better.seat).gold - offer.price >= PLENTY
    return spare and (played.verb, better.move.verb) == ("end", "build")


def _may_be_a_mistake(mine: Tried, other: Tried) -> bool:
    lead = _chance(other) - _chance(mine)
    return lead > _least_mistake(_chance(other)) / 4 or _wastes(mine.move, other)


def _least_mistake(best_chance: float) -> float:
    return min(SMALLEST_MISTAKE, MISTAKE_SHARE * best_chance)


def _ranked(knowledge: Knowledge, random: Random, stop: Stop) -> list[Tried]:
    """The expert's search, with none of the chance that makes it hard to foresee."""
    prompt = knowledge.view.prompt if knowledge.view else None
    if not (prompt and prompt.offers):
        raise ValueError("It is not this seat's move.")
    moves, policy = thinking.policy_moves(knowledge, "player", random)
    return thinking.search(knowledge, moves, policy, random, stop, at_least=2)


def _lines(played: Move, others: list[Move], seat: int) -> tuple[list[Tried], list[Tried]]:
    """The played move's lines and the others', such that mere order shows no difference.

    The played move is not blamed for passing over a move that can still follow it. Another move
    gets no credit for putting off the played move's question, and answering it better then.
    """
    own, rivals = [Line(played)], []
    for move in others:
        differs = kind(move) != kind(played)
        rivals.append(Line(move, preferred=played if differs else None))
        if played.verb != "end" and (differs or move.verb == "build"):
            own.append(Line(played, then=move))
    return [Tried(line, seat) for line in own], [Tried(line, seat) for line in rivals]


def _chance(tried: Tried) -> float:
    return float(tried.chances.mean())


def _alike(move: Move, other: Move) -> bool:
    """Whether two moves differ at most in their decoys, or in the order of their cards."""
    same_items = bool(move.character) or sorted(move.items) == sorted(other.items)
    return same_items and replace(move, items=other.items) == other
