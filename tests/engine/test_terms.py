"""What an offer's terms announce is what making it does."""

import random
from collections import Counter
from functools import cache

import pytest
from msgspec.structs import asdict, replace

from citadels.engine import (
    OPEN,
    SPECTATOR,
    Game,
    Move,
    Offer,
    Position,
    SeatPosition,
    SeededChance,
    Terms,
    fill,
    offers,
    terms,
    view,
)
from citadels.engine.model.facts import CardsMoved, GoldMoved
from citadels.engine.model.moves import VERBS
from citadels.engine.model.places import PLACES
from citadels.engine.model.play import Play
from tests.engine.playouts import TABLES, playout
from tests.engine.test_events import histories

AT_A_TURNS_END = ("alchemist", "park", "poor_house")


@cache
def situations():
    """Every offer in the scenarios, which reach each card, and in samples of random games."""
    states = [state for history in histories() for _, state in history]
    for character in ("diplomat", "warlord"):
        city = ("museum+", "armory+", "armory", "framework")
        hand, under = ("necropolis", "thieves_den", "palace"), ("manor", "docks")
        mover = SeatPosition(4, hand, city, under, (character,))
        seats = (mover, SeatPosition(city=("castle+", "temple")), SeatPosition())
        game = Game.create(Position(cast=("tax_collector",), seats=seats))
        game.play("take_gold")
        states.append(game.state)
    for number in range(len(TABLES)):
        states += [game.state for game in playout(number) if game.state.events % 5 == 0]
    boards = [(state, view(state, SPECTATOR)) for state in states]
    return [(s, offer, terms(offer, board)) for s, board in boards for offer in offers(s)]


def answer(state, move):
    """The move's own facts, and the state before any step that follows from it."""
    play = Play(state.successor(), SeededChance(b"terms", 0))
    play.state.steps = state.steps[:-1]
    state.question.answer(play, play.state.at(state.seat), move)
    moved = [fact for fact in play.facts if isinstance(fact, GoldMoved | CardsMoved)]
    return [fact for fact in moved if fact.cause not in AT_A_TURNS_END], play.state


def check_gold(state, move, told, facts, after):
    purse, flows = f"purse {state.seat}", [f for f in facts if isinstance(f, GoldMoved) and f.count]
    paid = [fact for fact in flows if fact.source == purse and fact.target != "tax"]
    gained = [fact for fact in flows if fact.target == purse]
    taxed = sum(fact.count for fact in flows if (fact.source, fact.target) == (purse, "tax"))
    in_cards = told.gold_per_item * len(move.items)
    lent = in_cards if move.seat else 0
    assert sum(fact.count for fact in paid) == told.gold_paid - in_cards + lent
    assert all(PLACES[fact.target].seat == told.paid_to for fact in paid)
    assert told.may_gain or sum(fact.count for fact in gained) == told.gold_gained + lent
    assert told.may_gain or all(PLACES[fact.source].seat == move.seat for fact in gained)
    left = state.at(state.seat).gold - told.gold_paid + in_cards
    assert taxed == min(told.tax, left) or after.table  # the Magistrate has yet to answer
    waiting = after.steps[-1] if after.steps else None
    assert told.gold_at_risk == (left if getattr(waiting, "kind", "") == "reveal" else 0)


def check_cards(state, move, told, facts, after):
    mover, moves = state.at(state.seat), [f for f in facts if isinstance(f, CardsMoved) and f.cards]
    hand, city, museum = (f"{zone} {mover.number}" for zone in ("hand", "city", "museum"))

    def cards(among, side, place):
        return sorted(c for fact in among if getattr(fact, side) == place for c in fact.cards)

    built = [f for f in moves if f.source == hand and f.target in (city, "table")]
    lost = [f for f in moves if f.source in (hand, city, museum) and f not in built]
    announced = (*told.cards_lost, *move.items * told.items_lost, *mover.hand * told.hand_lost)
    assert cards(lost, "source", hand) == sorted(announced)
    assert cards(lost, "source", city) == sorted(told.districts_lost)
    assert len(cards(lost, "source", museum)) == told.museum_cards_lost
    assert bool(lost) == bool(told.lost_to)
    for fact in lost:
        if fact.target != "table":  # the Graveyard has yet to answer
            assert PLACES[fact.target].seat == told.lost_to.seat
            assert fact.source == museum or PLACES[fact.target] == told.lost_to
    entered = cards(moves, "target", city) + cards(built, "target", "table")
    assert entered == list(told.districts_gained)
    rivals = [f for f in moves if PLACES[f.source].zone == "city" and f.source != city]
    assert cards(rivals, "source", f"city {move.seat}") == list(told.rival_loses)
    assert len(rivals) == len(told.rival_loses)

    waiting = Counter(getattr(step, "kind", "") for step in after.steps)
    if told.cards_shown:
        question = after.steps[-1]
        assert len(question.shown(after, after.at(mover.number))) == told.cards_shown
        assert getattr(question, "count", 1) == told.cards_gained
    elif not told.may_gain:
        passing_through = move.verb == "build" and state.question.kind == "take"
        expected = told.cards_gained + told.cards_per_item * len(move.items) + passing_through
        assert len(cards(moves, "target", hand)) == expected
        assert move.verb == "keep" or not (waiting["keep"] or waiting["take"])
    assert move.verb == "give" or waiting["give"] == told.cards_owed


def fillings(offer, rng):
    if not (blank := offer.blank):
        return [offer.move]
    return [fill(offer, rng.sample(blank.candidates, size)) for size in {blank.min, blank.max}]


def check(state, move, told):
    outcome = answer(state, move)
    check_gold(state, move, told, *outcome)
    check_cards(state, move, told, *outcome)


def test_making_an_offer_does_what_its_terms_say():
    rng = random.Random(0)
    for state, offer, told in situations():
        for move in fillings(offer, rng):
            try:
                check(state, move, told)
            except AssertionError as failure:
                failure.add_note(f"{move}: {told}")
                raise


def test_those_offers_cover_every_verb_and_every_field():
    assert {offer.move.verb for _, offer, _ in situations()} == set(VERBS)
    for name in Terms.__struct_fields__:
        assert any(getattr(told, name) for _, _, told in situations()), name


@pytest.mark.parametrize("name", [n for n in Terms.__struct_fields__ if n != "may_gain"])
def test_the_check_notices_a_term_that_is_left_out(name):
    state, offer, told = next(each for each in situations() if getattr(each[2], name))
    with pytest.raises(AssertionError):
        check(
            state,
            fillings(offer, random.Random(0))[0],
            replace(told, **{name: asdict(Terms())[name]}),
        )


def test_the_terms_are_the_same_for_a_viewer_who_knows_every_secret():
    for state, offer, told in situations()[::7]:
        assert terms(offer, view(state, OPEN)) == told


def test_a_finished_game_has_no_terms():
    *_, game = playout(0)
    with pytest.raises(ValueError, match="The game is over"):
        terms(Offer(Move("end")), game.view())
