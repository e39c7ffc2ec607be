"""A review as it is stored, and how each seat played by it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from citadels import engine
from citadels.engine.text import Sentence

ACCURATE = 0.02
"""A move that loses less than this counts as accurate."""
COSTLIEST = 3

Why = tuple[tuple[str, dict[str, int | str]], ...]
"""The key and arguments of each sentence that explains a move."""


def sentence_of(why: Why) -> Sentence:
    first, *second = [Sentence(key, **arguments) for key, arguments in why]
    return Sentence("why_both", first=first, second=second[0]) if second else first


class StoredVerdict(Struct, frozen=True, omit_defaults=True):
    played: engine.Move
    best: engine.Move
    win_chance: float
    loss: float = 0
    mistake: bool = False
    already_lost: bool = False
    why: Why = ()


class StoredMoment(Struct, frozen=True, omit_defaults=True):
    """A game's start, a move, or an end that no move made."""

    revision: int
    seat: int
    chances: tuple[float, ...]
    turning_point: bool = False
    verdict: StoredVerdict | None = None


class Performance(NamedTuple):
    seat: int
    decisions: int
    accuracy: float
    mistakes: int
    costliest: list[int]  # revisions


def summaries(moments: Iterable[StoredMoment]) -> Iterator[Performance]:
    """One for each seat that has a verdict."""
    by_seat: dict[int, dict[int, StoredVerdict]] = {}
    for moment in moments:
        if moment.verdict:
            by_seat.setdefault(moment.seat, {})[moment.revision] = moment.verdict
    for seat, verdicts in sorted(by_seat.items()):
        costly = sorted(
            (not verdict.mistake, -verdict.loss, revision)
            for revision, verdict in verdicts.items()
            if verdict.mistake or verdict.loss >= ACCURATE
        )
        mistakes = sum(verdict.mistake for verdict in verdicts.values())
        costliest = [revision for *_, revision in costly[:COSTLIEST]]
        yield Performance(seat, len(verdicts), 1 - len(costly) / len(verdicts), mistakes, costliest)
