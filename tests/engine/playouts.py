"""Seeded random games, over every edition and seat count."""

import random

from citadels.engine import PRESETS, Game, Setup, fill

TABLES = [("2016", seats) for seats in range(2, 9)] * 3 + [("classic", n) for n in range(2, 8)]


def random_setup(number):
    """Each run of `len(TABLES)` numbers covers every edition and seat count."""
    rng = random.Random(number)
    edition, seats = TABLES[number % len(TABLES)]
    options = {"city_size": rng.choice([0, 0, 7, 8]), "crown": rng.randint(0, seats)}
    if edition == "2016":
        options["rank_nine"] = seats > 2 and rng.random() < 0.5
        options |= {"preset": rng.choice([*PRESETS])} if rng.random() < 0.3 else {"random": True}
    return Setup(edition=edition, seats=seats, **options)


def filled(offer, rng):
    blank = offer.blank
    return fill(
        offer, rng.sample(blank.candidates, rng.randint(blank.min, blank.max)) if blank else ()
    )


def playout(number):
    """Yields the same `Game` after its start and after each random move."""
    rng = random.Random(number)
    game = Game.create(random_setup(number), seed=number)
    yield game
    while not game.over:
        game.play(filled(rng.choice(game.offers()), rng))
        yield game
