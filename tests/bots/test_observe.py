import pytest

from citadels.bots import Bot, BotError, load, play
from citadels.engine import Game, Setup, evolve, seen, view


class Diarist(Bot):
    def __init__(self):
        self.seen = []

    def observe(self, view, facts):
        self.seen.append((view, facts))

    def choose(self, view):
        assert view == self.seen[-1][0]
        return load("greedy", 1).choose(view)


def test_a_bot_observes_every_event_through_its_own_eyes():
    game = Game.create(Setup(seats=2), seed=1)
    game.play(game.offers()[0])
    diarist = Diarist()
    play(game, [load("random", 1), diarist])
    state = None
    states = [state := evolve(state, event) for event in game.events]
    assert diarist.seen == [
        (view(state, 2), seen(event, 2)) for event, state in zip(game.events, states, strict=True)
    ]


def test_a_method_named_observe_that_takes_no_facts_is_left_alone(write_module):
    write_module(
        "older",
        """
        from citadels.bots import Bot, load

        class Older(Bot):
            def observe(self, view):
                return load("greedy", 1).choose(view)

            choose = observe
        """,
    )
    assert play(Game.create(Setup(seats=2)), [load("older:Older"), load("greedy", 1)]).over


def test_a_failure_in_observe_names_its_line(write_module):
    write_module(
        "clumsy",
        """
        class Clumsy:
            def observe(self, view, facts):
                1 / 0

            def choose(self, view): ...
        """,
    )
    with pytest.raises(BotError, match=r"raised ZeroDivisionError at clumsy.py:4"):
        play(Game.create(Setup(seats=2)), [load("clumsy:Clumsy"), load("greedy")])
