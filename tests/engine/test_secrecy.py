import random
from functools import cache

import pytest
from msgspec.structs import replace

from citadels.engine import OPEN, view
from citadels.engine.cards.characters.rank1 import Magistrate
from citadels.engine.cards.characters.rank2 import Blackmailer
from citadels.engine.knowledge import redaction, views
from citadels.engine.model import facts
from citadels.engine.model.play import Play
from citadels.engine.rules import scoring
from citadels.engine.rules.turn import TakeTurn
from tests.engine.scenarios import Run, load
from tests.engine.secrecy import CHANGES, twin, walk
from tests.engine.test_scenarios import CASES

VAULT = {
    "seats": [{"characters": ["king"], "hand": ["secret_vault"]}, {"hand": ["manor"]}],
    "deck": ["temple", "tavern"],
    "script": "1 take_gold",
}


@cache
def states():
    """Every running state of the rule cases, which between them reach every kind of question."""
    scenarios = [VAULT, *(scenario for path in CASES for scenario in load(path))]
    runs = [Run(scenario).to_end() for scenario in scenarios]
    return [state for run in runs for _, state in run.history if not state.over]


def walk_everywhere(rounds, among=None):
    rng = random.Random(1)
    return sum(
        walk(state, rng.randint(0, len(state.seats)), rng, moves=4)
        for _ in range(rounds)
        for state in among or states()
    )


def test_no_viewer_can_tell_a_game_from_its_twin():
    assert walk_everywhere(rounds=4) > 2000


@pytest.mark.parametrize("change", CHANGES)
def test_each_kind_of_secret_really_differs_in_some_twin(change):
    rng = random.Random(1)
    assert any(view(twin(s, 0, rng, [change]), OPEN) != view(s, OPEN) for s in states())


def hands_in_the_view(patch):
    public = views.public_view
    patch.setattr(views, "public_view", lambda state: views._opened(state, public(state)))


def vault_in_the_running_score(patch):
    describe = views._seat

    def leaky(state, seat):
        shown = describe(state, seat)
        return replace(
            shown,
            points=shown.points + scoring.total(scoring.hidden_lines(state.edition, seat.hand)),
        )

    patch.setattr(views, "_seat", leaky)


def holder_of_the_killed(patch):
    cast = views._cast

    def leaky(state):
        holders = state.holders()
        return tuple(
            replace(each, holder=holders[each.id].number)
            if each.killed and each.id in holders
            else each
            for each in cast(state)
        )

    patch.setattr(views, "_cast", leaky)


def drawn_cards_in_the_facts(patch):
    patch.setattr(redaction, "_face_up", lambda fact: True)


def picks_told_to_the_next_seat(patch):
    insiders = redaction._insiders

    def leaky(fact):
        return [fact.seat, fact.seat + 1] if isinstance(fact, facts.Picked) else insiders(fact)

    patch.setattr(redaction, "_insiders", leaky)


def real_marker_listed_first(patch):
    def leaky(play, seat, mark, cause, real, *decoys):
        play.record(facts.Marked(seat.number, mark, (real, *decoys), cause, real if decoys else ""))

    patch.setattr(Play, "mark", leaky)


def magistrate_not_asked_about_a_decoy(patch):
    ask = Magistrate.intercepts_build

    def leaky(self, play, *details):
        return play.state.really_marked("warranted") and ask(self, play, *details)

    patch.setattr(Magistrate, "intercepts_build", leaky)


def decoy_threat_ignored(patch):
    divert = Blackmailer.diverts_turn

    def leaky(self, play, *details):
        return play.state.really_marked("threatened") and divert(self, play, *details)

    patch.setattr(Blackmailer, "diverts_turn", leaky)


def refusal_that_says_where_a_card_is(patch):
    def leaky(self, state, seat, move):
        return "It is in the deck." if move.district in state.deck else ""

    patch.setattr(TakeTurn, "why_not", leaky)


@pytest.mark.parametrize(
    "plant",
    [
        hands_in_the_view,
        vault_in_the_running_score,
        holder_of_the_killed,
        drawn_cards_in_the_facts,
        picks_told_to_the_next_seat,
        real_marker_listed_first,
        magistrate_not_asked_about_a_decoy,
        decoy_threat_ignored,
        refusal_that_says_where_a_card_is,
    ],
)
def test_a_planted_leak_is_caught(plant, monkeypatch):
    marked = [state for state in states() if any(mark.real for mark in state.marks)]
    plant(monkeypatch)
    with pytest.raises(AssertionError, match="leaks"):
        walk_everywhere(rounds=10, among=marked * 4 + states())
