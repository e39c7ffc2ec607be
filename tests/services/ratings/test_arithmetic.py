"""How one game changes ratings, and what many games come to."""

from benchmarks.rating_order import simulate
from citadels.competition.ratings import Finish, Rating, final_places, rate


def test_the_numbers_are_those_that_stored_ratings_came_from():
    """If this changes, with openskill or with our constants, `db rebuild` changes every rating."""
    before = {"a": Rating(1400, 80), "b": Rating(1700, 200)}
    seats = [Finish("a", 1), Finish("b", 2), Finish("c", 2), Finish("d", 4)]
    assert rate(before, seats) == {
        "a": (1429.702, 79.866),
        "b": (1646.209, 192.173),
        "c": (1489.511, 267.065),
        "d": (1214.777, 267.065),
    }


def test_forfeits_share_last_place_and_the_others_move_up():
    seats = [Finish("a", 1, True), Finish("b", 2), Finish("c", 2), Finish("d", 4, True)]
    assert final_places([*seats, Finish("e", 5)]) == [5, 1, 1, 5, 3]


def test_a_forfeit_gains_nothing_from_a_stronger_players_forfeit():
    before = {"weak": Rating(1200, 100), "strong": Rating(1900, 100)}
    after = rate(before, [Finish("weak", 1, True), Finish("strong", 2, True)])
    assert after["weak"].value == 1200
    assert after["strong"].value < 1900


def test_a_bot_in_several_seats_is_rated_only_against_the_others():
    def after(*order):
        return rate({}, [Finish(entrant, place) for place, entrant in enumerate(order, 1)])

    duel, crowd = after("ann", "bot"), after("ann", "bot", "bot", "bot")
    assert crowd["bot"].value == duel["bot"].value < 1500
    assert crowd["ann"].value > duel["ann"].value > 1500
    assert after("bot", "ann", "bot")["bot"].value == 1500
    assert after("bot", "bot") == {}


def test_ratings_put_bots_of_known_strength_in_order():
    ratings = simulate(slips=(0, 40, 100), games=24, seed=0)
    assert sorted(ratings, key=ratings.get, reverse=True) == [0, 40, 100]
