import copy
import pickle

import pytest

from citadels.engine import OPEN, Game, Setup, fold
from tests.engine.playouts import playout


def test_a_seed_fixes_the_game():
    assert Game.create(seed=7).events == Game.create(Setup(), seed="7").events
    assert Game.create(seed=7).view(OPEN).deck != Game.create(seed=8).view(OPEN).deck


@pytest.mark.parametrize(
    "duplicate", [Game.copy, copy.copy, copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))]
)
def test_a_copy_goes_on_alone_with_the_same_luck(duplicate):
    moves = playout(3)
    game = next(moves)
    twin, began = duplicate(game), game.state
    list(moves)
    assert (twin.state, len(twin.events)) == (began, 1)
    for event in game.events[1:]:
        twin.play(event.move)
    assert twin.state == game.state == fold(twin.events)


def test_a_repr_tells_where_the_game_stands_and_no_secret():
    game = Game.create(Setup(crown=2))
    assert repr(game) == "<Game: round 1, seat 2 to move>"
    assert repr(game.state) == "<State: round 1, seat 2 to move>"


def test_a_state_that_was_handed_out_stays_as_it_is_when_the_game_goes_on():
    game, kept = Game.create(seed=1), []
    for number in range(60):
        if number % 3 == 0:
            kept.append((game.copy() if number % 2 else game).state)
        game.play(next(offer for offer in reversed(game.offers()) if not offer.blank))
    assert kept == [fold(game.events[: number + 1]) for number in range(0, 60, 3)]
