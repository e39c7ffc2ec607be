"""What a pool's process works out with `citadels.review`. The node itself never loads numpy."""

from collections.abc import Iterator, Sequence
from time import monotonic

from cachetools import LRUCache
from msgspec import Struct, json

from citadels import engine
from citadels.services.games.pool_jobs import StoredGame, knowledge_of
from citadels.tables.plays import plays_of
from citadels.tables.table import Table

NICENESS = 19
PART_SECONDS = 0.5  # of a review at a time, so that hints and other reviews get their turn

_HINT_SECONDS = 2


class Verdict(Struct, frozen=True):
    played: engine.Move
    best: engine.Move
    win_chance: float
    loss: float
    mistake: bool


class Moment(Struct, frozen=True, omit_defaults=True):
    """A move or a game's start, as a review stores it."""

    revision: int
    seat: int
    chances: tuple[float, ...]
    turning_point: bool = False
    verdict: Verdict | None = None


def moments_of(history: Sequence[Table], done: int = 0, seat: int = 0) -> Iterator[Moment]:
    """A game's moments after the first so many, with verdicts for one seat or for all."""
    from citadels.review import review

    revisions, plays = zip(*plays_of(history), strict=True)
    for found in review(plays, [seat] if seat else None, start=revisions.count(0) + done):
        verdict = None
        if judged := found.verdict:
            chance, loss = round(judged.win_chance, 4), round(judged.loss, 4)
            verdict = Verdict(judged.played, judged.best, chance, loss, judged.mistake)
        chances = tuple(round(chance, 4) for chance in found.chances)
        yield Moment(revisions[found.event], found.seat, chances, found.turning_point, verdict)


# By the game, the time of its end and the moments that are done.
_paused: LRUCache[tuple[str, int, int], Iterator[Moment]] = LRUCache(16)


def review_part(stored: StoredGame, done: int, seconds: float) -> list[str]:
    """The next moments, as JSON: at least one, and as many as fit in that time."""
    game, until, part = (stored.game_id, stored.rows[-1][0]), monotonic() + seconds, []
    moments = _paused.pop((*game, done), None) or moments_of(stored.tables(), done)
    for moment in moments:
        part.append(json.encode(moment).decode())
        if monotonic() > until:
            _paused[*game, done + len(part)] = moments
            break
    return part


def hint_for(stored: StoredGame, seat: int) -> tuple[engine.Move, float]:
    """The expert's move, and the seat's chance. The seed is public, so it tells nothing."""
    from citadels.review import hint

    until = monotonic() + _HINT_SECONDS
    found = hint(knowledge_of(stored, seat), len(stored.rows), lambda: monotonic() > until)
    return found.move, found.win_chance


def live_chances(stored: StoredGame) -> tuple[float, ...]:
    from citadels.review import public_chances

    return public_chances(knowledge_of(stored, engine.SPECTATOR))
