"""How one game changes ratings, and what many games come to."""

from collections import defaultdict
from itertools import cycle, islice

import pytest

from benchmarks.rating_spread import Site, spread
from citadels import bots
from citadels.competition.ratings import (
    BOT_RATINGS,
    CEILING,
    Career,
    Finish,
    Rating,
    rate,
    rated_as,
)

HARD = BOT_RATINGS["hard"]
REGULAR = Career(Rating(1500, 80), played_out=30)


def changes(*seats, **careers):
    before = defaultdict(lambda: REGULAR, careers)
    after = rate(before, seats)
    return {player: after[player].rating.value - before[player].rating.value for player in after}


def test_the_numbers_are_those_that_stored_ratings_came_from():
    """If this changes, a migration has to compute every stored rating again."""
    before = {"a": Career(Rating(1400, 80)), "b": Career(Rating(1700, 200)), "c": Career()}
    seats = [Finish("a", 1), Finish("b", 2), Finish("c", 2), Finish("", 4, "normal")]
    assert {player: career.rating for player, career in rate(before, seats).items()} == {
        "a": (1425.433, 79.071),
        "b": (1674.222, 183.981),
        "c": (1531.578, 249.984),
    }


def test_every_bot_of_the_server_has_a_fixed_rating():
    assert {*map(rated_as, bots.BOTS)} == {*BOT_RATINGS}
    assert rate({"ann": Career()}, [Finish("ann", 1), Finish("", 2, "expert")]).keys() == {"ann"}


@pytest.mark.parametrize("seats", [2, 4, 8])
@pytest.mark.parametrize(("games", "strength", "trials"), [(0, 1500, 250), (0, None, 150)])
def test_the_stated_deviation_is_within_a_fifth_of_the_real_spread(seats, games, strength, trials):
    real, stated = spread(seats, games, strength, trials)
    assert real == pytest.approx(stated, rel=0.2)


def test_a_first_win_at_eight_seats_moves_a_rating_by_less_than_its_deviation():
    site = Site(0)
    site.finish("abcdefgh")
    assert 1600 < site.careers["a"].rating.value < 1800


def test_a_forfeit_always_costs_and_staying_longer_costs_no_more():
    early, late = Finish("early", 3, "", 3), Finish("late", 2, "", 9)
    moved = changes(Finish("", 1, "hard"), late, early, late=Career(Rating(500, 60), 9))
    assert moved["late"] == -1
    moved = changes(Finish("stays", 1), late, early)
    assert moved["early"] < moved["late"] < 0 < moved["stays"]


@pytest.mark.parametrize(
    ("leaver", "round_number", "earns"),
    [(REGULAR, 3, True), (REGULAR, 2, False), (Career(), 9, False)],
)
def test_a_forfeit_earns_nothing_if_it_is_early_or_a_newcomers(leaver, round_number, earns):
    moved = changes(Finish("stays", 1), Finish("leaves", 2, "", round_number), leaves=leaver)
    assert moved["leaves"] < 0 <= moved["stays"]
    assert bool(moved["stays"]) == earns


def test_a_friend_who_leaves_saves_nobody_from_a_loss():
    duel = changes(Finish("wins", 1), Finish("loses", 2))
    assert (
        changes(Finish("wins", 1), Finish("loses", 2), Finish("x", 3, "", 1)).items() > duel.items()
    )


@pytest.mark.parametrize("seed", range(5))
def test_a_new_club_of_six_is_ranked_after_twelve_games_of_four(seed):
    site = Site(seed)
    turns = cycle(club := [site.newcomer() for _ in range(6)])
    for _ in range(12):
        assert any(site.careers[member].provisional for member in club)
        site.play(islice(turns, 4))
    assert not any(site.careers[member].provisional for member in club)


def test_a_provisional_rating_says_what_it_lacks():
    site = Site(0)
    lacks = [(site.careers["ann"].games_lacking, site.careers["ann"].opponents_lacking)]
    for bot in "easy", "easy", "hard":
        site.finish(["ann", bot])
        lacks.append((site.careers["ann"].games_lacking, site.careers["ann"].opponents_lacking))
    assert lacks == [(8, 3), (11, 2), (10, 2), (9, 1)]


def fresh(site, count):
    return [site.newcomer() for _ in range(count)]


def guests_who_leave_at_once(site):
    guests = fresh(site, 7)
    site.finish(["cheat", *guests], **dict.fromkeys(guests, 1))


def guests_who_leave_late(site):
    guests = fresh(site, 7)
    site.finish(["cheat", *guests], **dict.fromkeys(guests, 5))


def guests_who_first_win_by_a_forfeit(site):
    one, other = fresh(site, 2)
    site.finish([one, other], **{other: 5})
    site.finish(["cheat", one], **{one: 5})


def guests_who_never_build(site):
    site.finish(["cheat", *fresh(site, 7)])


def one_friend_who_never_builds(site):
    site.finish(["cheat", "friend"])


def the_weakest_bot(site):
    site.finish(["cheat", *["random"] * 7])


def seven_friends_who_never_build(site):
    site.finish(["cheat", *site.random.sample("abcdefg", 7)])


def friends_who_are_fed_in_turn(site):
    for friend in "abc":
        site.finish([friend, *fresh(site, 7)])
    site.finish(["cheat", *"abc"])


def two_who_trade_wins_and_refill(site):
    site.finish(["friend", *fresh(site, 7)])
    site.finish(["cheat", "friend"])


def friends_who_gang_up_on_hard(site):
    site.finish(["cheat", "hard", *"abc"])


def all_the_weaker_bots(site):
    site.finish(["cheat", "normal", "greedy", "easy"])


def lucky_wins_over_hard_with_losses_refilled(site):
    site.strengths["cheat"] = 1600
    site.play(["cheat", "hard"])
    seven_friends_who_never_build(site)


def leaving_hard_whenever_behind(site):
    if site.random.random() < 0.2:
        site.finish(["cheat", "hard"])
    else:
        site.finish(["hard", "cheat"], cheat=1)
    seven_friends_who_never_build(site)


WORTHLESS = [guests_who_leave_at_once, guests_who_leave_late, guests_who_first_win_by_a_forfeit]
UNRANKED = [*WORTHLESS, guests_who_never_build, one_friend_who_never_builds, the_weakest_bot]
TRICKS = [
    *UNRANKED,
    seven_friends_who_never_build,
    friends_who_are_fed_in_turn,
    two_who_trade_wins_and_refill,
    friends_who_gang_up_on_hard,
    all_the_weaker_bots,
    lucky_wins_over_hard_with_losses_refilled,
    leaving_hard_whenever_behind,
]


@pytest.mark.parametrize("trick", TRICKS)
def test_no_cheap_trick_rates_a_player_above_hard(trick):
    site = Site(0)
    for _ in range(100):
        trick(site)
        assert site.careers["cheat"].rating.value < HARD
    assert site.careers["cheat"].provisional or trick not in UNRANKED
    assert (site.careers["cheat"] == Career()) == (trick in WORTHLESS)


def test_a_player_who_really_beats_hard_passes_it_for_good():
    site = Site(0)
    for _ in range(4):
        site.finish(["ace", "hard", "hard", "hard"])
    assert (site.careers["ace"].rating.value, site.careers["ace"].lead_lacking) == (CEILING, 1)
    site.finish(["ace", "hard"])
    assert site.careers["ace"].rating.value > HARD
    site.finish(["hard", "ace"])
    assert not site.careers["ace"].lead_lacking
