"""The games that training plays."""

from random import Random

from citadels.bots._expert.playout import Luck, Playout
from citadels.bots.habits import Habit
from citadels.engine import PRESETS, Setup, start


def new_game(random: Random, setup: Setup | None = None) -> Playout:
    luck = Luck(random.getrandbits(64))
    return Playout.of_new_game(start(setup or any_setup(random), luck)[1], luck)


def any_setup(random: Random) -> Setup:
    """Any set-up, and most often one that people play most."""
    seats = random.choices(range(2, 9), (14, 5, 55, 18, 4, 2, 2))[0]
    first_game, random_cards = {2: (6, 2), 4: (9, 1), 5: (1, 7)}.get(seats, (2, 4))
    cards = random.choices(
        ("first_game", "random", "preset", "classic"),
        (first_game, random_cards, 6 if seats == 4 else 2, seats < 8),
    )[0]
    if cards == "classic":
        return Setup(edition="classic", seats=seats)
    rank_nine = seats > 3 and random.random() < 0.15
    if cards == "random":
        return Setup(seats=seats, random=True, rank_nine=rank_nine)
    preset = random.choice([*PRESETS][1:]) if cards == "preset" else cards
    return Setup(seats=seats, preset=preset, rank_nine=rank_nine)


def any_rival(random: Random, seats: int) -> Habit:
    """`greedy`, at times with a habit. Habits matter most at two seats."""
    rival = Habit()
    rival.random = Random(random.getrandbits(64))
    if random.random() < (0.6 if seats == 2 else 0.1):
        first = random.choices(range(1, 9), (8, 3, 1, 2, 1, 1, 1, 1))[0]
        rival.picks = (first, random.choice([2, 4, 6, 7, 8, 8, 8]))[: random.choice([1, 2, 2])]
        if random.random() < 0.2:
            rival.targets = tuple(random.sample(range(3, 9), 2))
    return rival
