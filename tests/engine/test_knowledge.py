"""`Knowledge`, on random games of every edition and seat count."""

import os
import pickle
from collections import Counter
from itertools import product
from random import Random

import pytest

from citadels.engine import (
    OPEN,
    SPECTATOR,
    Game,
    Knowledge,
    Position,
    SeatPosition,
    SeededChance,
    Setup,
    reshuffle,
    seen,
    view,
)
from citadels.engine.history.events import STORED_STEPS
from citadels.engine.knowledge.piles import KEPT_MOVES
from citadels.engine.model.state import Question
from tests.engine.playouts import filled, playout

FEW = (0, 21, 38, 68, 71, 96)
GAMES = int(os.environ.get("KNOWLEDGE_GAMES", "0"))
"""Set it to check that many games, in place of a few that reach every kind of prompt."""


def cards_of(state):
    piles = [state.deck, state.table]
    for seat in state.seats:
        piles += [seat.hand, seat.drawn, seat.museum, [card.id for card in seat.city.cards]]
    return Counter(card for pile in piles for card in pile)


def finish(game, rng):
    while not game.over:
        game.play(filled(rng.choice(game.offers()), rng))


def check_game(number, rate, kinds):
    """Samples a game at each rare prompt, and at that share of the others."""
    rng, viewers = Random(number), {}
    for game in playout(number):
        if game.over:
            return
        state = game.state
        viewers = viewers or {v: Knowledge() for v in (SPECTATOR, 1, len(state.seats))}
        for viewer, knowledge in viewers.items():
            knowledge.observe(game.view(viewer), seen(game.events[-1], viewer))
        kinds[state.question.kind] += 1
        if kinds[state.question.kind] > 5 and rng.random() > rate:
            continue
        for viewer in {game.seat, rng.choice([*viewers])} & viewers.keys():
            sample = viewers[viewer].sample(rng)
            assert sample.view(viewer) == game.view(viewer), (number, state.events)
            assert (sample.state.turn, sample.state.steps) == (state.turn, state.steps)
            assert cards_of(sample.state) == cards_of(state), (number, state.events)
            latecomer = Knowledge()
            latecomer.observe(game.view(viewer))
            guess = latecomer.sample(rng)
            assert guess.view(viewer) == game.view(viewer), (number, state.events)
            if rng.random() < 0.02:
                finish(rng.choice([sample, guess]), rng)


def test_a_sample_looks_like_the_game_at_every_prompt_and_can_be_played_to_the_end():
    kinds = Counter()
    for number in range(GAMES) or FEW:
        check_game(number, 0.05, kinds)
    questions = [step for step in STORED_STEPS if issubclass(step, Question)]
    assert set(kinds) == {step.__struct_config__.tag for step in questions}


def played(position, *moves, seed=0):
    game = Game.create(position, seed)
    for move in moves:
        game.play(move)
    return game


def samples(game, viewer, count=40):
    knowledge, rng = Knowledge.of(game.events, viewer), Random(1)
    return [knowledge.sample(rng).state for _ in range(count)]


def table(*seats, deck=("manor", "docks", "prison", "church", "market", "castle"), cast=()):
    given = [SeatPosition(characters=(c,), hand=tuple(hand.split())) for c, hand in seats]
    return Position(seats=(*given, *[SeatPosition()] * (4 - len(given))), deck=deck, cast=cast)


def test_later_seats_hold_what_the_seat_passed_on_and_earlier_ones_what_it_missed():
    game = Game.create(Setup(seats=4, crown=1), seed=3)
    game.play(game.offers()[0])
    _, *passed = [offer.move.character for offer in game.offers()]
    missed = {*game.state.face_down, *game.state.at(1).characters}
    for _ in range(3):
        game.play(game.offers()[0])
    hidden = missed - set(game.state.revealed)
    held = [[state.at(n).characters[0] for state in samples(game, 2)] for n in (1, 3, 4)]
    assert set(held[0]) <= missed
    assert set(held[0]) & hidden or game.state.at(1).characters[0] in game.state.revealed
    assert set(held[1]) == set(held[2]) == set(passed)


@pytest.mark.parametrize("seats", [2, 3, 7, 8])
def test_every_seat_can_sample_the_draft_that_really_happened(seats):
    game, rng = Game.create(Setup(seats=seats, preset="first_game"), seed=seats), Random(seats)
    while game.state.question.kind != "turn" or len(game.state.revealed) < min(seats, 5):
        game.play(filled(rng.choice(game.offers()), rng))
    truth = [seat.characters for seat in game.state.seats]
    for viewer in range(1, seats + 1):
        knowledge = Knowledge.of(game.events, viewer)
        states = (knowledge.sample(rng).state for _ in range(2000))
        assert any([seat.characters for seat in state.seats] == truth for state in states)


def test_a_spied_hand_is_kept_and_others_keep_the_count():
    game = played(table(("spy", ""), ("king", "palace tavern temple")), "spy 2 noble")
    assert {state.at(2).hand for state in samples(game, 1)} == {("palace", "tavern", "temple")}
    for state in samples(game, SPECTATOR):
        assert [state.edition.districts[c].type for c in state.at(2).hand].count("noble") == 1
    assert len({state.at(2).hand for state in samples(game, SPECTATOR)}) > 10


def test_both_seats_keep_a_swapped_hand():
    game = played(table(("magician", "palace tavern"), ("king", "temple")), "swap_hands 2")
    assert {state.at(2).hand for state in samples(game, 1)} == {("palace", "tavern")}
    assert {state.at(1).hand for state in samples(game, 2)} == {("temple",)}


def test_cards_put_under_the_deck_are_followed_into_the_hand_that_draws_them():
    position = table(("magician", "palace tavern"), ("architect", ""), deck=("manor", "docks"))
    game = played(position, "redraw tavern palace")
    assert {state.deck for state in samples(game, 1)} == {("tavern", "palace")}
    game.play("take_gold")
    game.play("end")
    assert {state.at(2).hand for state in samples(game, 1)} == {("palace", "tavern")}


def test_a_known_card_that_may_have_been_discarded_is_in_the_hand_or_under_the_deck():
    position = table(("spy", ""), ("magician", "tavern temple"))
    game = played(position, "spy 2 noble", "take_gold", "end", "redraw temple")
    ways = {(state.deck[-1], *state.at(2).hand) for state in samples(game, 1)}
    assert {way[0] for way in ways} == {"tavern", "temple"}
    assert all({"tavern", "temple"} <= set(way) for way in ways)


def test_a_look_late_in_a_game_of_many_unseen_moves_is_kept():
    game = Game.create(Setup(seats=4, preset="illustrious_emissaries"), seed=2)
    rng, knowledge, checked, moves = Random(2), Knowledge.of(game.events, 1), 0, 0
    while not game.over:
        facts = seen(game.play(filled(rng.choice(game.offers()), rng)), 1)
        knowledge.observe(game.view(1), facts)
        moves += sum(fact.kind == "cards" for fact in facts)
        looked = [f for f in facts if f.kind == "looked" and f.seat == 1]
        if looked and moves > KEPT_MOVES:
            assert knowledge.sample(rng).state.at(looked[0].source.seat).hand == looked[0].cards
            checked += 1
    assert checked


def test_a_shuffle_keeps_a_card_in_the_deck_but_not_its_place():
    game = played(
        table(("magician", "dragon_gate"), ("king", "temple temple")), "redraw dragon_gate"
    )
    knowledge, rng = Knowledge.of(game.events, 1), Random(1)
    event, state = reshuffle(game.state, SeededChance(b"fork", 0))
    knowledge.observe(view(state, 1), seen(event, 1))
    places = {knowledge.sample(rng).state.deck.index("dragon_gate") for _ in range(60)}
    assert places == set(range(6))


def test_twins_that_the_viewer_cannot_tell_apart_give_the_same_samples():
    hands, rivals = ("palace tavern", "docks temple"), ("king", "warlord")
    twins = [
        played(table(("thief", "manor"), (rival, hand)), "rob bishop", seed=len(hand))
        for hand, rival in product(hands, rivals)
    ]
    for viewer in (1, SPECTATOR):
        first, *others = [samples(twin, viewer, 5) for twin in twins]
        assert all(other == first for other in others)
    assert samples(twins[0], 2, 5) != samples(twins[2], 2, 5)


def test_it_samples_alike_after_pickling():
    games = playout(4)
    game = [next(games) for _ in range(150)][-1]
    knowledge = Knowledge.of(game.events, 1)
    sample = knowledge.sample(Random(1))
    assert pickle.loads(pickle.dumps(knowledge)).sample(Random(1)).state == sample.state


@pytest.mark.parametrize("number", [0, 1, 5, 22])
def test_it_goes_on_after_missed_events(number):
    rng, knowledge = Random(number), Knowledge()
    for game in playout(number):
        if game.over or game.state.events > 250 or rng.random() < 0.1:
            continue
        knowledge.observe(game.view(1), seen(game.events[-1], 1))
        assert knowledge.sample(rng).view(1) == game.view(1)


def test_it_says_why_it_cannot_sample():
    game, knowledge = Game.create(), Knowledge()
    with pytest.raises(ValueError, match="No view has been observed"):
        knowledge.sample(Random())
    with pytest.raises(ValueError, match="not open ones"):
        knowledge.observe(game.view(OPEN))
    finish(game, Random(1))
    with pytest.raises(ValueError, match="The game is over"):
        Knowledge.of(game.events, 1).sample(Random())
