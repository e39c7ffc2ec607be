"""Points, and who wins."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, combinations_with_replacement, product

from citadels.engine.model.board import Result, Score, ScoreLine
from citadels.engine.model.edition import Edition
from citadels.engine.model.hooks import DISTRICT_TYPES, UNIQUE, Tally
from citadels.engine.model.state import Seat, State


def public_lines(state: State, seat: Seat) -> list[ScoreLine]:
    """What everyone can see that a seat scores."""
    costs = seat.city.costs()
    lines = [ScoreLine("districts", sum(costs))]
    if seat.city.effects:
        public = (costs, seat.gold, len(seat.hand), len(seat.museum), state.crown == seat.number)
        lines += max([_bonuses(seat, Tally(t, *public)) for t in _typings(seat)], key=total)
    if seat.number in state.completed:
        first = seat.number == state.completed[0]
        lines.append(ScoreLine("first_complete", 4) if first else ScoreLine("complete", 2))
    return lines


def hidden_lines(edition: Edition, hand: tuple[str, ...]) -> list[ScoreLine]:
    """What a seat scores for the cards in its hand."""
    cards = edition.districts
    return [ScoreLine(card, points) for card in hand if (points := cards[card].points_in_hand)]


@lru_cache(4096)  # every view asks, and most moves change no hand
def hidden_points(edition: Edition, hand: tuple[str, ...]) -> int:
    return total(hidden_lines(edition, hand))


def total(lines: list[ScoreLine]) -> int:
    return sum([line.points for line in lines])


def final_result(state: State) -> Result:
    scores, standings = [], []
    for seat in state.seats:
        lines = public_lines(state, seat) + hidden_lines(state.edition, seat.hand)
        scores.append(Score(seat.number, total(lines), tuple(lines)))
        standings.append((total(lines), tie_breakers(state, seat)))
    winners = [number for number, each in enumerate(standings, 1) if each == max(standings)]
    return Result(tuple(winners), tuple(scores))


def places(state: State, result: Result) -> list[int]:
    """Each seat's place, from 1. Seats that the tie-break cannot part share the better one."""
    standings = [
        (seat.number in result.winners, score.total, tie_breakers(state, seat))
        for seat, score in zip(state.seats, result.scores, strict=False)
    ]
    return [1 + sum(other > own for other in standings) for own in standings]


def tie_breakers(state: State, seat: Seat) -> list[int]:
    """The seat's value for each of the edition's `tie_breaks`. More is better."""
    return [measure(state, seat) for measure in state.edition.tie_breaks.values()]


def highest_rank_revealed(state: State, seat: Seat) -> int:
    ranks = [state.cast[each].rank for each in seat.characters if each in state.revealed]
    return max(ranks, default=0)


def district_costs(state: State, seat: Seat) -> int:
    return sum(seat.city.costs())


def gold(state: State, seat: Seat) -> int:
    return seat.gold


def _typings(seat: Seat) -> Iterator[list[str]]:
    """Every way to give each district of the city one type."""
    cards = seat.city.cards
    fixed = [card.type for card in cards if card.type != UNIQUE]
    choices = [
        combinations_with_replacement(card.scoring_types(seat), cards.count(card))
        for card in seat.city.effects
    ]
    for chosen in product(*choices):
        yield [*fixed, *chain(*chosen)]


def _bonuses(seat: Seat, tally: Tally) -> list[ScoreLine]:
    lines = [ScoreLine("all_types", 3)] if len(set(tally.types)) == len(DISTRICT_TYPES) else []
    return lines + [ScoreLine(card.id, n) for card in seat.city.cards if (n := card.points(tally))]
