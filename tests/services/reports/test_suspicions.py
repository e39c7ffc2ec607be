"""The patterns of traded wins, on made-up results."""

import random
from collections import defaultdict

import pytest

from citadels.competition.suspicions import RatedGame, Showing, suspicions

WON, CLOSE, ROUTED = Showing(30, won=True), Showing(27, won=False), Showing(4, won=False)
QUIT = Showing(0, won=False, forfeited=True, forfeited_early=True)


def noticed(results):
    """What the server reports, if it looks at each player after each game."""
    histories, found = defaultdict(list), set()
    for number, people in enumerate(results):
        for player in people:
            games = histories[player]
            games.insert(0, RatedGame(str(number), people))
            found |= {one[:3] for one in suspicions(player, games[:50], whole=len(games) < 50)}
    return found


def honest_games(members, seats, games, chooser):
    """The best member beats the worst in 9 duels of 10, and any seat is left in 1 game of 20."""
    skills = {f"p{number}": 18 + 11 * number / (members - 1) for number in range(members)}
    for _ in range(games):
        table = chooser.sample(sorted(skills), chooser.choice(seats))
        left = {one for one in table[1:] if chooser.random() < 0.05}
        scores = {one: 0 if one in left else round(chooser.gauss(skills[one], 6)) for one in table}
        best = max(scores.values())
        yield {
            one: QUIT if one in left else Showing(own, own == best) for one, own in scores.items()
        }


@pytest.mark.parametrize(("members", "seats"), [(6, [2]), (6, [4]), (20, [2, 3, 4, 5, 6])])
def test_an_honest_club_is_never_reported(members, seats):
    assert noticed(honest_games(members, seats, 2000, random.Random(members))) == set()


def test_each_way_of_trading_wins_is_reported():
    veteran = [{"friend": WON, "other": CLOSE}]
    routs = [{"cheat": WON, "friend": ROUTED}] * 6
    assert noticed(veteran + routs) == {("same_pair", "cheat", "friend")}
    assert noticed(veteran + routs[1:]) == set()

    in_turn = [{"cheat": WON, "friend": ROUTED}, {"cheat": ROUTED, "friend": WON}] * 3
    assert noticed(in_turn) == {("same_pair", "friend", "cheat")}

    narrow = [{"cheat": WON, "friend": CLOSE}]
    assert noticed(veteran + narrow * 25) == {("same_pair", "cheat", "friend")}
    assert noticed(narrow * 10) == {("only_loses", "cheat", "friend")}

    guests = [{"cheat": WON, f"guest{number}": QUIT} for number in range(6)]
    assert noticed(guests) == {("early_forfeits", "cheat", "")}
