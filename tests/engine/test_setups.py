from collections import Counter

import pytest

from citadels.engine import (
    CHARACTERS,
    DISTRICTS,
    EDITIONS,
    OPEN,
    PRESETS,
    Game,
    IllegalSetup,
    Setup,
    check,
)

CAST, UNIQUES = PRESETS["first_game"].cast[:8], PRESETS["first_game"].uniques


def cast_of(setup, seed=0):
    return [character.id for character in Game.create(setup, seed).view().cast]


def test_the_default_is_a_first_game_for_four():
    board = Game.create().view(OPEN)
    assert (board.edition, board.round, board.phase, board.city_size) == ("2016", 1, "draft", 7)
    assert tuple(character.id for character in board.cast) == CAST
    assert board.uniques == UNIQUES
    assert [(seat.gold, seat.hand_size) for seat in board.seats] == [(2, 4)] * 4
    assert board.prompt.seat == board.crown


@pytest.mark.parametrize(("edition", "uniques", "keeps"), [("2016", 14, 1), ("classic", 12, 2)])
def test_the_deck_is_54_basic_districts_and_the_unique_ones(edition, uniques, keeps):
    board = Game.create(Setup(edition=edition)).view(OPEN)
    cards = [*board.deck, *(card for seat in board.secrets for card in seat.hand)]
    assert Counter(DISTRICTS[card].type for card in cards) == {
        "noble": 12,
        "religious": 11,
        "trade": 20,
        "military": 11,
        "unique": uniques,
    }
    assert cards.count("keep") == keeps


def test_the_catalogue_has_27_characters_and_30_unique_districts_in_2016():
    assert Counter(card.rank for card in CHARACTERS.values()) == dict.fromkeys(range(1, 10), 3)
    assert sum(card.type == "unique" for card in EDITIONS["2016"].districts.values()) == 30
    assert DISTRICTS.keys() - EDITIONS["2016"].districts.keys() == {"graveyard", "university"}


@pytest.mark.parametrize("preset", PRESETS.values(), ids=PRESETS)
def test_every_preset_is_legal_at_every_table(preset):
    for seats in range(2, 9):
        cast = cast_of(Setup(seats=seats, preset=preset.id))
        check(Setup(seats=seats, cast=tuple(cast), uniques=preset.uniques))
        assert len(cast) == (9 if seats in (3, 8) else 8)
    assert cast == list(preset.cast)


def test_a_preset_adapts_to_a_small_table():
    assert "king" in cast_of(Setup(seats=2, preset="cunning_agents"))
    assert cast_of(Setup(seats=4, preset="devious_dignitaries", rank_nine=True))[8] == "artist"
    assert cast_of(Setup(seats=5, preset="devious_dignitaries", rank_nine=True))[8] == "queen"


@pytest.mark.parametrize(("seats", "barred"), [(2, 4), (3, 1), (8, 0)])
def test_a_random_setup_is_legal_and_can_bring_any_allowed_card(seats, barred):
    boards = [Game.create(Setup(seats=seats, random=True), seed).view() for seed in range(30)]
    casts = [tuple(character.id for character in board.cast) for board in boards]
    for cast, board in zip(casts, boards, strict=True):
        check(Setup(seats=seats, cast=cast, uniques=board.uniques))
    assert len(set().union(*casts)) == 27 - barred
    assert len(set().union(*(board.uniques for board in boards))) == 30


def test_chance_chooses_only_what_the_host_left_open():
    assert cast_of(Setup(random=True, cast=CAST[::-1])) == list(CAST)
    assert Game.create(Setup(random=True, uniques=UNIQUES)).view().uniques == UNIQUES
    assert {Game.create(Setup(crown=3), seed).seat for seed in range(20)} == {3}
    assert {Game.create(Setup(), seed).seat for seed in range(20)} == {1, 2, 3, 4}


@pytest.mark.parametrize(
    ("setup", "size"),
    [
        (Setup(seats=3), 8),
        (Setup(seats=4), 7),
        (Setup(edition="classic", seats=7), 8),
        (Setup(seats=2, city_size=7), 7),
        (Setup(seats=8, city_size=8), 8),
    ],
)
def test_the_city_size_follows_the_rules_unless_the_host_sets_it(setup, size):
    assert Game.create(setup).view().city_size == size
    assert check(check(setup)) == check(setup)


@pytest.mark.parametrize(
    ("setup", "rule"),
    [
        (Setup(edition="deluxe"), 'There is no edition "deluxe". Choose from: 2016, classic.'),
        (Setup(seats=1), "takes 2 to 8 seats, not 1"),
        (Setup(seats=-4), "takes 2 to 8 seats, not -4"),
        (Setup(edition="classic", seats=8), "takes 2 to 7 seats, not 8"),
        (Setup(edition="classic", preset="first_game"), "has a fixed cast and deck"),
        (Setup(edition="classic", rank_nine=True), 'leave out "rank_nine"'),
        (Setup(preset="last_game"), 'There is no preset "last_game"'),
        (Setup(city_size=6), "7 or 8, not 6"),
        (Setup(crown=5), "from 1 to 4, not 5"),
        (Setup(seats=2, rank_nine=True), "A rank 9 is not allowed with 2 seats"),
        (Setup(seats=2, cast=(*CAST, "artist")), "A rank 9 is not allowed with 2 seats"),
        (Setup(seats=3, cast=CAST), "A rank 9 is required with 3 seats"),
        (Setup(seats=8, cast=CAST), "A rank 9 is required with 8 seats"),
        (Setup(cast=CAST, rank_nine=True), "the cast has none"),
        (Setup(cast=(*CAST, "queen")), "The Queen needs at least 5 seats"),
        (Setup(seats=2, cast=(*CAST[:3], "emperor", *CAST[4:])), "Emperor needs at least 3 seats"),
        (Setup(cast=CAST[1:]), "no character of rank 1"),
        (Setup(cast=(*CAST, "witch")), "the Assassin and the Witch both have rank 1"),
        (Setup(cast=(*CAST, "king")), "The King is in the cast more than once"),
        (Setup(cast=(*CAST, "jester")), 'has no character "jester"'),
        (Setup(uniques=UNIQUES[1:]), "takes 14 unique districts, not 13"),
        (Setup(uniques=("keep", *UNIQUES[1:])), "The Keep is chosen more than once"),
        (Setup(uniques=("manor", *UNIQUES[1:])), "The Manor is not a unique district"),
        (Setup(uniques=("graveyard", *UNIQUES[1:])), '2016 edition has no district "graveyard"'),
    ],
)
def test_an_illegal_setup_is_refused_with_the_rule_it_breaks(setup, rule):
    with pytest.raises(IllegalSetup) as refusal:
        Game.create(setup)
    assert rule in str(refusal.value)
