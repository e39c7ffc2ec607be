from itertools import pairwise

import pytest
from msgspec.structs import replace

from citadels.engine import ScoreLine, SeededChance, Setup, start
from citadels.engine.history.audit import check_chance, scores_hold
from citadels.engine.model import facts
from tests.engine.scenarios import ScriptedChance
from tests.engine.test_events import histories


class LastPick(ScriptedChance):
    def pick(self, candidates):
        return max(candidates)


def test_a_start_checks_out_only_with_its_own_chance():
    event, _ = start(Setup(random=True), SeededChance(b"key", 0))
    assert check_chance(None, event, SeededChance(b"key", 0))
    assert not check_chance(None, event, SeededChance(b"key", 1))
    assert not check_chance(None, event, SeededChance(b"other", 0))


@pytest.mark.parametrize("field", ["cast_from", "uniques_from"])
def test_a_random_setup_is_checked(field):
    event, _ = start(Setup(random=True), SeededChance(b"key", 0))
    began, *rest = event.facts
    forged = replace(event, facts=(replace(began, **{field: getattr(began, field)[::-1]}), *rest))
    assert not check_chance(None, forged, SeededChance(b"key", 0))


def test_each_kind_of_random_pick_is_checked():
    caught = set()
    for history in histories():
        for (_, before), (event, _) in pairwise(history):
            random = [
                f for f in event.facts if getattr(f, "random", 0) or type(f) is facts.SetAside
            ]
            verdicts = {check_chance(before, event, c) for c in (ScriptedChance(), LastPick())}
            if random and verdicts == {True, False}:
                caught.add(type(random[0]))
    assert caught == {facts.SetAside, facts.Swapped, facts.CardsMoved}


def test_a_crown_that_chance_did_not_give_is_caught():
    class OtherCrown(ScriptedChance):
        def pick(self, candidates):
            return 2 if isinstance(candidates, range) else min(candidates)

    event, _ = start(Setup(), ScriptedChance())
    assert check_chance(None, event, ScriptedChance())
    assert not check_chance(None, event, OtherCrown())


def test_a_draw_from_the_middle_of_the_deck_is_caught():
    event, state = start(Setup(), ScriptedChance())
    for card, honest in ((state.deck[0], True), (state.deck[20], False), ("nowhere", False)):
        draw = facts.CardsMoved("deck", "hand 1", (card,), "gather")
        assert check_chance(state, replace(event, facts=(draw,)), ScriptedChance()) is honest


def test_an_event_that_does_not_fit_the_game_fails_the_check():
    event, state = start(Setup(), ScriptedChance())
    assert not check_chance(state, event, ScriptedChance())


def test_forged_scores_are_caught():
    *_, (_, before), (event, state) = histories()[-1]
    result = state.result
    loser = min(result.scores, key=lambda score: score.total)

    def with_line(cause):
        padded = replace(loser, total=loser.total + 1, lines=(*loser.lines, ScoreLine(cause, 1)))
        return with_score(padded)

    def with_score(forged):
        return replace(result, scores=tuple(forged if s is loser else s for s in result.scores))

    assert scores_hold(before, event)
    for forged in (
        replace(result, winners=(loser.seat,)),
        replace(result, winners=()),
        replace(result, scores=result.scores[1:]),
        replace(result, scores=()),
        with_score(replace(loser, total=loser.total + 1)),
        with_line("districts"),
        with_line("university"),
        with_line("first_complete"),
    ):
        assert not scores_hold(
            before, replace(event, facts=(*event.facts[:-1], facts.Scored(forged)))
        )
