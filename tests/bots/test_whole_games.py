from random import Random
from statistics import fmean

import pytest

from citadels.bots import BOTS, THINKING_BOTS, load
from citadels.engine import EDITIONS, PRESETS, Game, IllegalSetup, Position, SeatPosition, Setup

QUICK_BOTS = [name for name in BOTS if name not in THINKING_BOTS]  # test_expert.py has the others


def played(origin, names, seed):
    """Plays as the server does, with a new bot for each move."""
    game = Game.create(origin, seed)
    while seat := game.seat:
        game.play(load(names[seat - 1], seed * 10_000 + len(game.events)).choose(game.view(seat)))
    return game


@pytest.mark.parametrize(
    "setups",
    [
        pytest.param([Setup(edition="classic")] * 40, id="classic"),
        pytest.param([Setup()] * 40, id="first_game"),
        pytest.param([Setup(preset=p) for p in PRESETS if p != "first_game"] * 12, id="the others"),
    ],
)
def test_greedy_wins_nine_in_ten_against_three_random(setups):
    wins = 0
    for seed, setup in enumerate(setups):
        names = ["random"] * 3
        names.insert(seed % 4, "greedy")
        wins += seed % 4 + 1 in played(setup, names, seed).result.winners
    assert wins >= 0.9 * len(setups)


def test_greedy_bots_complete_a_city_in_a_usual_number_of_rounds():
    setups = [Setup(seats=seats, random=True) for seats in range(2, 9)] * 2
    setups += [Setup("classic", seats) for seats in range(2, 8)]
    games = [played(setup, ["greedy"] * 8, seed) for seed, setup in enumerate(setups)]
    rounds = [game.state.round for game in games]
    assert 6 <= fmean(rounds) <= 11
    assert max(rounds) <= 18


@pytest.mark.parametrize("name", QUICK_BOTS)
def test_a_game_that_nobody_can_complete_still_ends(name):
    no_cards = Position(seats=(SeatPosition(),) * 2, round=90)
    assert played(no_cards, [name] * 2, 0).state.round == 100


def odd_position(random):
    """Any cards anywhere, repeated or not, with purses and decks from empty to huge."""
    edition = EDITIONS[random.choice(["2016"] * 5 + ["classic"])]
    seats = random.randint(edition.min_seats, edition.max_seats)
    ranks = {}
    for character in random.sample(list(edition.characters.values()), len(edition.characters)):
        ranks[character.rank] = character.id
    cards = list(edition.districts)
    cards += [card for card in cards if edition.districts[card].type != "unique"] * 3
    random.shuffle(cards)

    def some(*sizes):
        return [cards.pop() for _ in range(min(len(cards), random.choice(sizes)))]

    def seat():
        city = [card + random.choice(["", "", "+"]) for card in some(0, 2, 4, 5)]
        gold = random.choice([0, 0, 1, 3, 8, 1000])
        return SeatPosition(gold, tuple(some(0, 0, 1, 4, 15)), tuple(city))

    return Position(
        edition.id,
        cast=tuple(name for rank, name in ranks.items() if rank < 9 or seats > 2),
        seats=tuple(seat() for _ in range(seats)),
        deck=tuple(some(0, 1, 30)),
        round=98,
    )


def test_every_bot_has_a_legal_move_throughout_odd_positions():
    random, finished = Random(0), 0
    bots = [load(name, 0) for name in QUICK_BOTS]
    while finished < 60:
        try:
            game = Game.create(odd_position(random), finished)
        except IllegalSetup:
            continue
        while seat := game.seat:
            view = game.view(seat)
            outcomes = [game.copy() for _ in bots]
            for bot, outcome in zip(bots, outcomes, strict=True):
                outcome.play(bot.choose(view))
            game = random.choice(outcomes)
        assert game.result.winners
        finished += 1
