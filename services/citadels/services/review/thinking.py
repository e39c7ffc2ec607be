"""What a pool's process works out with `citadels.review`. The node itself never loads numpy."""

from collections.abc import Iterable, Iterator, Sequence
from time import monotonic
from typing import TYPE_CHECKING, Any

from cachetools import LRUCache
from msgspec import json

from citadels import engine
from citadels.services.games.pool_jobs import StoredGame, knowledge_of
from citadels.services.review.moments import StoredMoment, StoredVerdict, Why
from citadels.tables.plays import plays_of
from citadels.tables.table import Table

if TYPE_CHECKING:
    from citadels.review import Reason

NICENESS = 12  # any nicer, and a review on a busy machine would hardly move
PART_SECONDS = 0.5  # of a review at a time, so that hints and other reviews get their turn
PATIENCE_SECONDS = 12  # for a hint or live chances


def moments_of(history: Sequence[Table], done: int = 0, seat: int = 0) -> Iterator[StoredMoment]:
    """An ended game's moments after the first `done`, with verdicts for one seat or for all.

    The last one is at the game's last revision, and has its result if it has one.
    """
    from citadels.review import review

    revisions, plays = zip(*plays_of(history), strict=True)
    last, result = history[-1], history[-1].outline.result
    forfeits = {
        number: sum(revision < placing.forfeit.revision for revision in revisions)
        for number, placing in enumerate(result.seats if result else (), 1)
        if placing.forfeit
    }
    first, chances = revisions.count(0) + done, tuple[float, ...]()
    start = min(first, len(plays) - 1)  # the last play's chances may be needed for the end
    for found in review(plays, [seat] if seat else None, start=start, forfeits=forfeits):
        verdict = None
        if judged := found.verdict:
            verdict = StoredVerdict(
                judged.played,
                judged.best,
                round(judged.win_chance, 4),
                round(judged.loss, 4),
                judged.mistake,
                judged.already_lost,
                _why(judged.reasons),
            )
        chances = tuple(round(chance, 4) for chance in found.chances)
        if found.event >= first:
            yield StoredMoment(
                revisions[found.event], found.seat, chances, found.turning_point, verdict
            )
    if revisions[-1] != last.revision:
        yield StoredMoment(last.revision, 0, shares_of_the_win(last) or chances)


def shares_of_the_win(table: Table) -> tuple[float, ...]:
    """Empty until the game has a result."""
    winners, seats = table.outline.winners, range(1, len(table.outline.seats) + 1)
    return tuple((seat in winners) / len(winners) for seat in seats if winners)


def _why(reasons: Iterable["Reason"]) -> Why:
    sentences: list[Any] = [reason.sentence for reason in reasons]
    return tuple((sentence.key, sentence.arguments) for sentence in sentences)


# By the game, the time of its end and the moments that are done.
_paused: LRUCache[tuple[str, int, int], Iterator[StoredMoment]] = LRUCache(16)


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


def hint_for(stored: StoredGame, seat: int) -> tuple[engine.Move, float, Why]:
    """The search stops early only when its caller has given up, so a review finds the same move."""
    from citadels.review import hint

    until = monotonic() + PATIENCE_SECONDS
    found = hint(knowledge_of(stored, seat), stop=lambda: monotonic() > until)
    return found.move, found.win_chance, _why(found.reasons)


def live_chances(stored: StoredGame, forfeits: Sequence[int]) -> tuple[float, ...]:
    from citadels.review import public_chances

    return public_chances(knowledge_of(stored, engine.SPECTATOR), forfeits=forfeits)
