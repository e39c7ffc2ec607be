"""Why one move is better than another, from what happened after each in the same worlds."""

from collections.abc import Callable, Iterator
from statistics import fmean

from msgspec import Struct

from citadels.bots._expert.features.holdings import standings
from citadels.bots._expert.outcome import winners
from citadels.bots._expert.playout import Playout
from citadels.bots._expert.race import Tried
from citadels.engine.text import Sentence

CLEAR_SHARE = 0.2
"""By how much two moves must differ in how often something happens, for that to be a reason."""
CLEAR_CHANCE = 0.01
_MARKING = ("kill", "rob", "bewitch", "warrant", "threaten")
_FATES = ("killed", "bewitched", "robbed")


class Reason(Struct, frozen=True, omit_defaults=True):
    """One thing that the search measured. `str` gives it in English."""

    kind: str
    best: int = 0
    """The figure after the better move."""
    other: int = 0
    """The figure after the move that it is compared with."""
    cards: tuple[str, ...] = ()
    """The characters that the two moves name, if the reason is about them."""

    @property
    def sentence(self) -> Sentence:
        """For a `Language` to word."""
        cards = dict(zip(("best_card", "other_card"), self.cards, strict=False))
        return Sentence(f"why_{self.kind}", best=self.best, other=self.other, **cards)

    def __str__(self) -> str:
        return str(self.sentence)


Weighed = tuple[float, Reason]
"""How clear a reason is, as a multiple of its threshold, and then the reason."""


def reasons(best: Tried, other: Tried) -> tuple[Reason, ...]:
    """One or two, the clearest first. Both moves were tried in the same worlds."""
    found = [*_of_characters(best, other), *_of_the_end(best, other), *_of_holdings(best, other)]
    found.sort(key=lambda weighed: -weighed[0])
    if clear := [reason for weight, reason in found if weight >= 1 and reason.best != reason.other]:
        return tuple(clear[:2])
    mine, theirs = best.chances.mean(), other.chances.mean()
    if mine - theirs >= CLEAR_CHANCE:
        return (Reason("chance", round(100 * float(mine - theirs)), len(best.games)),)
    return (Reason("close", other=len(best.games)),)


def _tenths(kind: str, best: float, other: float, cards: tuple[str, ...] = ()) -> Reason:
    # Only what always or never happened is said to happen in 10 or 0 of 10.
    tenths = [
        round(10 * s) if s in (0, 1) else min(9, max(1, round(10 * s))) for s in (best, other)
    ]
    return Reason(kind, tenths[0], tenths[1], cards)


def _of_characters(best: Tried, other: Tried) -> Iterator[Weighed]:
    verb, cards = best.move.verb, (best.move.character, other.move.character)
    if verb != other.move.verb:
        return
    if verb == "pick":
        mine, theirs = [_share_attacked(tried) for tried in (best, other)]
        kind = "bewitched" if "witch" in best.worlds[0].state.cast else "killed"
        yield (theirs - mine) / CLEAR_SHARE * 1.3, _tenths(kind, mine, theirs, cards)
    elif verb in _MARKING:
        mine, theirs = [_share_held_by_rivals(tried) for tried in (best, other)]
        yield (mine - theirs) / CLEAR_SHARE * 1.3, _tenths("held", mine, theirs, cards)


def _share_attacked(tried: Tried) -> float:
    name = tried.move.character
    return fmean(
        any(mark.mark in _FATES and name in mark.characters for mark in game.last_marks)
        for game in tried.games
    )


def _share_held_by_rivals(tried: Tried) -> float:
    holders = [world.state.holders().get(tried.move.character) for world in tried.worlds]
    return fmean(holder is not None and holder.number != tried.seat for holder in holders)


def _means(best: Tried, other: Tried, measure: Callable[[Playout], float]) -> tuple[float, float]:
    return fmean(map(measure, best.games)), fmean(map(measure, other.games))


def _of_the_end(best: Tried, other: Tried) -> Iterator[Weighed]:
    seat = best.seat

    def wins(game: Playout) -> bool:
        return seat in winners(game.state, game.forfeits)

    mine, theirs = _means(best, other, lambda game: game.state.completed[:1] == (seat,))
    if (mine, theirs) == (1, 0):
        yield 100, Reason("first_for_sure", 10)
    else:
        yield (mine - theirs) / CLEAR_SHARE, _tenths("first", mine, theirs)
    mine, theirs = _means(best, other, wins)
    if mine - theirs >= CLEAR_SHARE / 2:
        yield (mine - theirs) / CLEAR_SHARE * 4, _tenths("wins", mine, theirs)
    else:
        mine, theirs = _means(best, other, lambda game: game.state.over and not wins(game))
        yield (theirs - mine) / CLEAR_SHARE * 2, _tenths("loses", mine, theirs)


def _of_holdings(best: Tried, other: Tried) -> Iterator[Weighed]:
    """What the seats have when the round ends. Gold and cards count only if the game goes on."""
    seat = best.seat

    def rivals_points(game: Playout) -> int:
        return max(points for number, points in enumerate(_points(game), 1) if number != seat)

    # With each measure: what one unit of it weighs. A negative weight means that less is better.
    measures: dict[str, tuple[Callable[[Playout], float], float]] = {
        "points": (lambda game: _points(game)[seat - 1], 1),
        "rival_points": (rivals_points, -1),
    }
    if fmean(game.state.over for game in (*best.games, *other.games)) < 0.5:
        measures["gold"] = (lambda game: game.state.at(seat).gold, 0.9)
        measures["cards"] = (lambda game: len(game.state.at(seat).hand), 0.8)
        mine, theirs = _means(best, other, lambda game: game.state.crown == seat)
        yield (mine - theirs) / 0.7, _tenths("crown", mine, theirs)
    for kind, (measure, weight) in measures.items():
        mine, theirs = _means(best, other, measure)
        yield 1.4 * weight * (mine - theirs), Reason(kind, round(mine), round(theirs))


def _points(game: Playout) -> list[int]:
    if result := game.state.result:
        return [score.total for score in result.scores]
    return [standing.points for standing in standings(game.state)]
