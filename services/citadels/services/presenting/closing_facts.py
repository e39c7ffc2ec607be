"""The last lines of a finished game's log, which tell its result."""

from collections.abc import Iterator, Sequence

from citadels.engine import SeenFact
from citadels.engine.text import Language, Sentence
from citadels.tables.result import Placing, TableResult

BOARD_KINDS = ("scored", "won")
"""The engine's own closing facts. They know nothing of forfeits, so these take their place."""

_FORFEITS = {
    "left": "forfeit_left",
    "timed_out": "forfeit_timed_out",
    "replaced": "forfeit_replaced",
    "resigned": "forfeit_resigned",
    "removed": "forfeit_removed",
}
_TIE_BREAKS = {
    "highest_rank": Sentence("by_highest_rank"),
    "district_costs": Sentence("by_district_costs"),
    "gold": Sentence("by_gold"),
}


def closing_facts(
    result: TableResult, names: Sequence[str], language: Language
) -> Iterator[tuple[SeenFact, str]]:
    """Each fact with its sentence."""
    seats = dict(enumerate(result.seats, 1))
    for number, seat in seats.items():
        scored = SeenFact("scored", "score", number, count=seat.score)
        yield scored, language.fact(scored, names)
    for number, seat in seats.items():
        if seat.forfeit:
            sentence = Sentence(_FORFEITS[seat.forfeit.cause], name=names[number - 1])
            yield SeenFact("forfeited", seat.forfeit.cause, number), language.refusal(sentence)
    for fact, sentence in _ties(seats, names):
        yield fact, language.refusal(sentence)
    alone = sum(not seat.forfeit for seat in result.seats) == 1
    for number in result.winners:
        won = SeenFact("won", "forfeit" if alone else "score", number, count=seats[number].score)
        by_forfeit = Sentence("won_by_forfeit", name=names[number - 1])
        yield won, language.refusal(by_forfeit) if alone else language.fact(won, names)


def _ties(seats: dict[int, Placing], names: Sequence[str]) -> Iterator[tuple[SeenFact, Sentence]]:
    parted = sorted((seat.place, number) for number, seat in seats.items() if seat.tie_break)
    for score in dict.fromkeys(seats[number].score for _, number in reversed(parted)):
        tied = [number for _, number in parted if seats[number].score == score]
        used = {seats[number].tie_break for number in tied}
        yield (
            SeenFact("tie_broken", seats[tied[0]].tie_break, tied[0], count=score),
            Sentence(
                "tie_broken",
                names=tuple(names[number - 1] for number in tied),
                points=score,
                by=tuple(words for rule, words in _TIE_BREAKS.items() if rule in used),
            ),
        )
