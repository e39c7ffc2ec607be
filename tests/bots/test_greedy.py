"""What a sensible player would do, whatever its whims."""

from collections import Counter

import pytest

from citadels.bots import load
from citadels.engine import Game, Position, SeatPosition

DECK = ("prison", "docks", "church", "harbor", "barracks", "market", "castle", "monastery")
SIX = "temple church tavern manor prison docks"


def seat(characters="", gold=0, hand="", city=""):
    words = [tuple(text.split()) for text in (hand, city, characters)]
    return SeatPosition(gold, words[0], words[1], characters=words[2])


def start(*seats, seed=0, deck=DECK, **position):
    seats += (seat(),) * (4 - len(seats))
    return Game.create(Position(seats=seats, deck=deck, **position), seed)


def moves(*seats, after=(), seed=0, **position):
    """Greedy's moves until another seat is asked, or the round ends."""
    game = start(*seats, seed=seed, **position)
    for move in after:
        game.play(move)
    bot, asked, made = load("greedy", seed), game.seat, []
    while game.seat == asked and game.state.round == 1 and "end" not in made:
        made.append(str(game.play(bot.choose(game.view(asked))).move))
    return made


@pytest.fixture(params=range(4))
def turn(request):
    return lambda *seats, **position: moves(*seats, seed=request.param, **position)


def test_it_takes_gold_for_a_card_in_hand_and_builds_the_dearest(turn):
    assert turn(seat("king", 3, "temple cathedral")) == ["take_gold", "build cathedral", "end"]


def test_it_draws_when_it_holds_only_what_it_has_built_and_keeps_what_is_new(turn):
    assert turn(seat("king", 0, "temple", "temple prison"))[:2] == ["draw", "keep docks"]


def test_income_comes_after_a_build_of_its_type_unless_it_pays_for_it(turn):
    assert turn(seat("king", 2, "castle", "manor"))[:3] == ["take_gold", "build castle", "income"]
    assert turn(seat("king", 1, "castle", "manor"))[:3] == ["income", "take_gold", "build castle"]


def test_it_prefers_the_fifth_type(turn):
    assert "build prison" in turn(seat("king", 2, "harbor prison", "temple tavern manor keep"))


def test_it_does_not_spoil_its_ivory_tower(turn):
    assert "build manor" in turn(seat("king", 2, "manor observatory", "ivory_tower"))


def test_the_architect_completes_its_city_with_cheap_districts(turn):
    architect = seat("architect", 3, "palace watchtower market", "temple church tavern manor docks")
    assert {"build watchtower", "build market"} < set(turn(architect, deck=()))


def test_it_sacrifices_a_framework_for_a_dear_district_only(turn):
    assert "build library sacrificing framework" in turn(seat("king", 0, "library", "framework"))
    assert turn(seat("king", 0, "docks", "framework")) == ["take_gold", "end"]


def test_it_pays_for_the_thieves_den_with_cards_that_it_cannot_build(turn):
    made = turn(seat("king", 2, "thieves_den palace temple temple", "temple"))
    assert "build thieves_den cards temple temple" in made


def test_the_cardinal_gives_his_useless_card_for_gold(turn):
    made = turn(seat("cardinal", 2, "palace tavern castle", "tavern"), seat(gold=3))
    assert "build palace from 2 cards tavern" in made


def test_the_magician_builds_before_swapping_for_the_fullest_hand(turn):
    made = turn(seat("magician", 0, "church"), seat(hand="manor"), seat(hand="manor manor castle"))
    assert made == ["take_gold", "build church", "swap_hands 3", "end"]


def test_the_magician_redraws_what_he_cannot_build(turn):
    assert turn(seat("magician", 0, "temple palace", "temple"))[0] == "redraw temple"


def test_the_wizard_builds_from_the_hand_that_he_looks_at(turn):
    made = turn(seat("wizard", 3), seat(hand="temple palace"))
    assert made[:3] == ["take_gold", "look 2", "build palace"]


def test_the_seer_gives_back_her_worst_card(turn):
    assert "give 2 temple" in turn(seat("seer", 2, "temple", "temple"), seat(hand="castle"))


def test_the_navigator_takes_what_she_lacks(turn):
    assert "navigate cards" in turn(seat("navigator", 5))
    assert "navigate gold" in turn(seat("navigator", 0, "palace castle"))


def test_the_abbot_takes_a_card_when_he_has_none(turn):
    assert turn(seat("abbot", 0, "", "temple church"))[0] == "income cards 1"


def test_the_warlord_stops_a_seat_that_is_about_to_win(turn):
    made = turn(seat("warlord", 0, "library"), seat(city="watchtower"), seat(city=SIX))
    assert made[1].startswith("destroy 3")


def test_the_warlord_spares_his_own_city(turn):
    assert turn(seat("warlord", 0, "library", "temple")) == ["take_gold", "end"]


def test_a_classic_warlord_takes_his_income_before_destroying_ends_his_turn(turn):
    made = turn(seat("warlord", 0, "library", "prison"), seat(city="temple"), edition="classic")
    assert made == ["take_gold", "income", "destroy 2 temple"]


def test_the_diplomat_trades_up_and_the_marshal_seizes(turn):
    rival = seat(city="docks")
    assert "exchange 2 docks for tavern" in turn(seat("diplomat", 0, "library", "tavern"), rival)
    assert "seize 2 docks" in turn(seat("marshal", 1, "library"), rival)


def test_the_armory_is_spent_only_on_a_rival_worth_it(turn):
    owner = seat("king", 0, "library", "armory")
    assert "armory 2 palace" in turn(owner, seat(city="palace temple church tavern manor prison"))
    assert turn(owner, seat(city="temple")) == ["take_gold", "end"]


def test_the_artist_spends_only_gold_that_no_card_needs(turn):
    assert "beautify temple" in turn(seat("artist", 6, "manor", "temple"))
    assert turn(seat("artist", 0, "library", "temple")) == ["take_gold", "end"]


@pytest.mark.parametrize("district", ["laboratory", "museum"])
def test_it_parts_with_a_useless_card_but_not_with_its_plan(turn, district):
    assert f"{district} temple" in turn(seat("king", 0, "library temple", f"temple {district}"))
    assert turn(seat("king", 0, "library", district)) == ["take_gold", "end"]


def test_it_uses_the_smithy_when_out_of_cards(turn):
    assert "smithy" in turn(seat("king", 3, "manor", "smithy"))
    assert "smithy" not in turn(seat("king", 0, "library", "smithy"))


def test_it_pays_a_bribe_that_costs_nothing(turn):
    made = turn(
        seat("blackmailer"),
        seat("king"),
        after=["threaten king bishop", "take_gold", "end", "draw", "keep docks"],
    )
    assert made[0] == "bribe"


@pytest.mark.parametrize(("marks", "answer"), [("king bishop", "reveal"), ("bishop king", "pass")])
def test_the_blackmailer_reveals_only_the_real_threat(turn, marks, answer):
    before = [f"threaten {marks}", "take_gold", "end", "take_gold", "pass"]
    assert turn(seat("blackmailer"), seat("king"), after=before)[0] == answer


@pytest.mark.parametrize(
    ("city", "answer"), [("graveyard", "recover"), ("graveyard manor", "pass")]
)
def test_the_graveyard_recovers_only_what_it_could_build(turn, city, answer):
    seats = seat("warlord"), seat(city="manor"), seat(gold=2, city=city)
    assert turn(*seats, after=["take_gold", "destroy 2 manor"], edition="classic")[0] == answer


@pytest.mark.parametrize("character", ["assassin", "thief", "witch", "magistrate", "blackmailer"])
def test_it_never_marks_its_own_other_character(character):
    position = Position(seats=(seat(f"{character} king"), seat("bishop", 9, "", "manor castle")))
    for seed in range(10):
        game, bot = Game.create(position), load("greedy", seed)
        while not (move := game.play(bot.choose(game.view(1))).move).character:
            pass
        assert "king" not in (move.character, *move.items)


def test_the_thief_goes_for_the_likely_character_of_the_richest_seat():
    rich = seat("merchant", 9, "temple manor", "tavern market docks")
    poor = seat("king", 0, "temple manor", "manor castle palace")
    assert moves(seat("thief"), rich, poor)[0] == "rob merchant"


def test_it_usually_picks_its_best_income_but_not_always():
    game = start(seat(gold=2, hand="palace library", city="manor"), seed=1)
    picks = Counter(load("greedy", seed).choose(game.view(1)).character for seed in range(100))
    ((favourite, times),) = picks.most_common(1)
    assert favourite == "king"
    assert times < 90
