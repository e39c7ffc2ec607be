import pickle
import pkgutil
import random
import re
import runpy
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import get_args

import msgspec
import pytest

from citadels import engine
from citadels.engine import (
    OPEN,
    Game,
    InconsistentEvent,
    SeededChance,
    decide,
    evolve,
    fold,
    offers,
    reshuffle,
    seen,
    view,
)
from citadels.engine.history import events
from citadels.engine.model import board, facts, moves, origins
from citadels.engine.model.hooks import Card
from citadels.engine.model.state import Question, Step, Task
from citadels.engine.rules.rounds import Pick
from citadels.v1 import board_pb2, setup_pb2
from tests.engine.playouts import filled, playout
from tests.engine.scenarios import Run, load, stored
from tests.engine.test_scenarios import CASES

PROTO = (Path(__file__).parents[2] / "proto/citadels/v1/board.proto").read_text()


@cache
def histories():
    played = [Run(scenario).to_end().history for path in CASES for scenario in load(path)]
    return [*played, [(game.events[-1], game.state) for game in playout(0)]]


def all_events():
    return [event for history in histories() for event, _ in history]


def test_the_cases_store_every_kind_of_fact_and_step():
    assert {type(f) for event in all_events() for f in event.facts} == set(get_args(events.AnyFact))
    assert {type(s) for event in all_events() for s in event.steps} == set(get_args(events.AnyStep))


def below(kind):
    return [kind, *(each for subclass in kind.__subclasses__() for each in below(subclass))]


def test_every_kind_of_fact_and_step_that_the_engine_defines_is_stored():
    for module in pkgutil.walk_packages(engine.__path__, "citadels.engine."):
        import_module(module.name)
    for base, listed in ((facts.Fact, events.STORED_FACTS), (Step, events.STORED_STEPS)):
        defined = {kind for kind in below(base) if kind.__module__.startswith("citadels.engine")}
        assert defined - {base, Task, Question} == set(listed)


def test_subclassing_a_step_leaves_it_readable():
    class SlowPick(Pick, frozen=True, tag="slow_pick"):
        pass

    fresh = runpy.run_path(events.__file__)  # as if the subclass had been there at start-up
    assert Pick in get_args(fresh["AnyStep"])
    assert SlowPick not in get_args(fresh["AnyStep"])


def test_a_state_and_its_views_pickle_at_any_point_and_play_on_alike():
    for history in histories():
        for _, state in history[::3]:
            copied, board = pickle.loads(pickle.dumps((state, view(state, OPEN))))
            assert (copied, view(copied, OPEN)) == (state, board)
            assert offers(copied) == offers(state)
            if not state.over:
                move, seat = filled(offers(state)[0], random.Random(0)), state.seat
                outcomes = [decide(s, seat, move, SeededChance(b"", 0)) for s in (state, copied)]
                assert outcomes[0] == outcomes[1]


def test_folding_runs_no_rule(monkeypatch):
    played = histories()
    for kind in (*below(Card), *below(Question), *below(Task)):
        for name, hook in list(vars(kind).items()):
            if callable(hook) and not name.startswith("__"):
                monkeypatch.setattr(kind, name, None)
    for history in played:
        assert fold(stored(event) for event, _ in history) == history[-1][1]


@pytest.mark.parametrize(
    "fact",
    [
        facts.GoldMoved("purse 1", "bank", 3, "build"),
        facts.GoldMoved("bank", "purse 1", -1, "gather"),
        facts.GoldMoved("bank", "purse 5", 1, "gather"),
        facts.GoldMoved("bank", "hand 1", 1, "gather"),
        facts.CardsMoved("hand 1", "deck", ("university",), "magician"),
        facts.CardsMoved("bank", "deck", ("manor",), "magician"),
        facts.CardsMoved("deck", "tax", ("manor",), "magician"),
        facts.Shuffled(("manor",), "scholar"),
        facts.Picked(1, "queen"),
        facts.Revealed(1, "king", "call"),
        facts.Crowned(0, "king"),
    ],
    ids=repr,
)
def test_a_fact_that_does_not_fit_is_refused_and_harms_no_state(fact):
    game = Game.create()
    with pytest.raises(InconsistentEvent):
        evolve(game.state, events.Event(1, facts=(fact,)))
    assert game.state == fold(game.events)


def test_a_game_begins_exactly_once():
    game = Game.create()
    first, second = game.events[0], game.play(game.offers()[0])
    for history in ([], [second], [first, first]):
        with pytest.raises(InconsistentEvent):
            fold(history)


def test_a_reshuffle_changes_only_the_order_of_the_deck_at_any_point():
    history = histories()[-1]
    for _, state in history[::7]:
        event, after = reshuffle(state, SeededChance(b"fork", state.events))
        assert evolve(state, stored(event)) == after
        assert msgspec.structs.replace(view(after, OPEN), deck=state.deck) == view(state, OPEN)
        assert sorted(after.deck) == sorted(state.deck)
        assert after.deck != state.deck or len(state.deck) < 5


def test_every_stored_fact_is_shown_somehow():
    for event in all_events():
        assert len(seen(event, OPEN)) >= len(event.facts)
        assert seen(event, OPEN)


def test_the_api_lists_every_verb_prompt_fact_and_cause():
    assert all(f'"{verb}"' in PROTO for verb in moves.VERBS)
    assert {event.move.verb for event in all_events() if event.move} == set(moves.VERBS)
    for event in all_events():
        assert not event.steps or f'"{event.steps[-1].kind}"' in PROTO
        for fact in seen(event, OPEN):
            causes = re.search(rf'- "{fact.kind}" \((.*?)\)', PROTO)[1]
            assert f'"{fact.cause}"' in causes or "or a card" in causes, fact


@pytest.mark.parametrize(
    "message",
    [
        *board_pb2.DESCRIPTOR.message_types_by_name.values(),
        *setup_pb2.DESCRIPTOR.message_types_by_name.values(),
    ],
    ids=lambda message: message.name,
)
def test_each_type_mirrors_its_message(message):
    name = "SeenFact" if message.name == "Fact" else message.name
    mirror = next(vars(module)[name] for module in (board, moves, origins) if name in vars(module))
    by_server = {"text", "label", "notation", "revision", "deadline", "terms"}
    by_server |= {"take_back_revision"}
    assert set(mirror.__struct_fields__) == {field.name for field in message.fields} - by_server
