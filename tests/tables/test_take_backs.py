"""Take-backs, at every state of the rule cases and of random games, which cover every card."""

import random
from functools import cache, partial

import msgspec
import pytest
from msgspec.structs import replace

from citadels import engine
from citadels.engine.serving import is_reversible
from citadels.services.games import pool_jobs
from citadels.services.review.thinking import moments_of
from citadels.tables import clock, events, forks, rows, seating, take_backs
from citadels.tables.change import Change
from citadels.tables.events import TakenBack
from citadels.tables.play import make_move
from citadels.tables.plays import plays_of
from citadels.tables.records import BadRecord
from citadels.tables.refusal import Refusal
from citadels.tables.table import Occupant, evolve
from citadels.tables.take_backs import revision_to_take_back, take_back
from citadels.tables.verify import verified
from tests.engine.playouts import TABLES, filled, playout
from tests.engine.secrecy import lookalike, twin
from tests.engine.test_secrecy import states
from tests.tables.tables import TIMING, act, choose, record_of, run, seeded

KING = {
    "seats": [
        {"characters": ["king"], "gold": 3, "hand": ["temple"], "city": ["manor"]},
        {"characters": ["merchant"]},
    ]
}


class NoChance:
    def pick(self, candidates):
        raise AssertionError("it used chance")

    shuffle = pick


@cache
def moments():
    """States, each with a move of every verb that it offers, its event and the state after it."""
    rng, found = random.Random(1), []
    played = [
        game.state.copy()
        for number in range(0, len(TABLES), 3)
        for game in playout(number)
        if not game.over and rng.random() < 0.1
    ]
    for edition in engine.EDITIONS.values():
        for card in sorted(edition.districts.keys() - {"secret_vault"}):
            king = {"characters": ["king"], "gold": 9, "hand": ["temple", "tavern"], "city": [card]}
            position = {"edition": edition.id, "seats": [king, {"characters": ["merchant"]}]}
            game = engine.Game.create(msgspec.convert(position, engine.Position), seed=1)
            played.append(game.state.copy())
            game.play("take_gold")
            played.append(game.state)
    for state in [*states(), *played]:
        offers = rng.sample(engine.offers(state), len(engine.offers(state)))
        for offer in {offer.move.verb: offer for offer in offers}.values():
            move = filled(offer, rng)
            found.append(
                (state, *engine.decide(state, state.seat, move, engine.SeededChance(b"", 0)))
            )
    return found


def started(origin=KING, **options):
    if isinstance(origin, dict):
        created = replace(
            seeded(**options), position=engine.check(msgspec.convert(origin, engine.Position))
        )
    else:
        created = replace(seeded(**options), setup=engine.check(origin))
    history = [evolve(None, created, 0)]
    seats = [Occupant(f"p{seat}") for seat in range(1, len(history[0].outline.seats) + 1)]
    run(history, 0, partial(seating.start_with, seats=seats))
    return history


def move(history, line, now=0):
    made = engine.parse_move(line) if isinstance(line, str) else line
    run(history, now, partial(make_move, move=made, mover="player"))
    return history[-1].revision


def undo(history, now=0, revision=None, player=None):
    last = history[-1]
    revision = revision or revision_to_take_back(last)
    run(history, now, partial(take_back, player=player or f"p{last.waiting_on}", revision=revision))


def test_the_moments_have_every_card_of_both_editions():
    for edition in engine.EDITIONS.values():
        own = [state for state, *_ in moments() if state.edition is edition]
        assert {state.turn.character for state in own} >= set(edition.characters)
        held = {card for state in own for seat in state.seats for card in seat.hand}
        built = {card for state in own for seat in state.seats for card in seat.city.names}
        assert built | (held & {"secret_vault"}) >= set(edition.districts)  # which is never built


def test_after_a_take_back_the_state_is_the_earlier_one():
    tables, verbs = {}, {True: set(), False: set()}
    for state, event, _ in moments():
        seats = len(state.seats)
        if seats not in tables:
            tables[seats] = started(engine.Setup(seats=seats))[-1]
        before = state.copy()
        history = [replace(tables[seats], state=state)]
        move(history, event.move)
        offered = bool(revision_to_take_back(history[-1]))
        verbs[offered].add(event.move.verb)
        if offered:
            undo(history)
            assert history[-1].state == before
            assert engine.offers(history[-1].state) == engine.offers(before)
    assert verbs[True] >= {
        "take_gold",
        "income",
        "keep",
        "kill",
        "rob",
        "warrant",
        "destroy",
        "pick",
    }
    assert not verbs[True] & {"end", "draw", "build", "look", "smithy", "foresee", "give", "redraw"}


def test_a_move_that_can_be_taken_back_uses_no_chance_and_tells_no_viewer_anything():
    rng, compared = random.Random(2), 0
    for state, event, after in moments():
        if not is_reversible(state, event):
            continue
        assert engine.decide(state, state.seat, event.move, NoChance())[1] == after
        for viewer in {state.seat, state.seat % len(state.seats) + 1, engine.SPECTATOR}:
            other = twin(state, viewer, rng)
            if match := event.move if viewer == state.seat else lookalike(event.move, other, rng):
                played, other = engine.decide(other, state.seat, match, NoChance())
                if event.move.verb != "take" or viewer == state.seat:  # the Wizard's own choice
                    assert engine.view(other, viewer) == engine.view(after, viewer), event.move
                    assert engine.seen(played, viewer) == engine.seen(event, viewer), event.move
                compared += 1
    assert compared > 1000


def test_whether_a_take_back_is_offered_tells_nothing_hidden():
    rng, compared = random.Random(3), 0
    for state, event, _ in moments():
        viewer = rng.choice([state.seat, engine.SPECTATOR])
        other = twin(state, viewer, rng)
        if match := event.move if viewer == state.seat else lookalike(event.move, other, rng):
            played, _ = engine.decide(other, state.seat, match, engine.SeededChance(b"", 0))
            assert is_reversible(other, played) == is_reversible(state, event), event.move
            compared += 1
    assert compared > 1000


def test_take_backs_repeat_back_to_the_last_move_that_showed_something():
    history = started()
    gathered, built, income = (
        move(history, line) for line in ("take_gold", "build temple", "income")
    )
    for player, revision in ("p2", income), ("p1", built), ("p1", gathered), ("p1", 999):
        with pytest.raises(Refusal, match="only your own last move"):
            undo(history, revision=revision, player=player)
    undo(history)
    with pytest.raises(Refusal, match="showed a hidden card"):
        undo(history, revision=built)

    history = started()
    first = history[-1].state
    move(history, "take_gold")
    move(history, "income")
    undo(history)
    undo(history)
    assert (history[-1].state, revision_to_take_back(history[-1])) == (first, 0)


def test_neither_a_bots_move_nor_a_held_seats_can_be_taken_back():
    history = started(time_limit=1000)
    gathered = move(history, "take_gold")
    run(history, 0, partial(seating.leave, player="p1"))
    with pytest.raises(Refusal, match="holds"):
        undo(history, revision=gathered)
    history = started(time_limit=1000)
    act(history)
    assert (history[-1].waiting_on, revision_to_take_back(history[-1])) == (1, 0)


def test_take_backs_have_a_limit_and_win_no_time():
    history = started(time_limit=60_000)
    move(history, "take_gold", 1000)
    for second in range(take_backs.MOST_TAKE_BACKS):
        undo(history, 2000 + 1000 * second)
        last = move(history, ("income", "take_gold")[second % 2], 2500 + 1000 * second)
        assert clock.due(history[-2], TIMING) == clock.due(history[-1], TIMING) == 61_000
    assert revision_to_take_back(history[-1]) == 0
    with pytest.raises(Refusal, match="30 moves"):
        undo(history, revision=last)
    move(history, "income", 50_000)
    assert clock.due(history[-1], TIMING) == 110_000


@cache
def hesitant():
    """A whole game whose players now and then try a move and take it back, and the same without."""
    rng = random.Random(4)
    history, plain = (started(engine.Setup(seats=2)) for _ in range(2))
    while not (last := history[-1]).ended:
        tried = Change(last, 0)
        make_move(tried, filled(rng.choice(engine.offers(last.state)), rng), "player")
        if revision_to_take_back(tried.table):
            history += tried.added
            undo(history)
        chosen = choose("greedy", plain[-1])
        move(history, chosen)
        move(plain, chosen)
    assert len(history[-1].undone) > 10
    return history, plain


def line_of(history):
    return [play for _, play in plays_of(history)]


def test_a_record_keeps_its_take_backs_and_verifies_only_fair_ones():
    history, plain = hesitant()
    read = verified(record_of(history)).history
    assert [table.state for table in read] == [table.state for table in history]
    assert line_of(read) == line_of(plain)

    built = next(
        table for table in history if table.last_move and table.last_move.play.move.verb == "build"
    )
    forged = [*history[: built.revision], evolve(built, TakenBack(built.revision), 0)]
    with pytest.raises(BadRecord, match=f"revision {built.revision + 1}"):
        verified(record_of(forged))


def test_datasets_forks_reviews_and_bots_see_the_line_without_undone_moves(monkeypatch):
    history, plain = hesitant()
    ours, theirs = (rows.VerifiedRecord("game", {}, one) for one in (history, plain))
    assert rows.game(ours) == rows.game(theirs)
    assert [replace(row, revision=0) for row in rows.decisions(ours)] == [
        replace(row, revision=0) for row in rows.decisions(theirs)
    ]

    undone = history[-1].undone[0]
    part = history[: undone.revision]
    line = line_of(part)
    assert forks.fork("game", part, seeded()).fork.chapters[0].plays == tuple(line)
    assert line == line_of(plain)[: len(line)]
    reviewed = [moment.revision for moment in moments_of(part, seat=1)]
    assert reviewed == [*(revision for revision, _ in plays_of(part)), part[-1].revision]

    seen = {}
    monkeypatch.setattr(
        engine.Knowledge, "observe", lambda own, view, facts: seen.setdefault(own, []).append(view)
    )
    stored = [(table.at, events.FORMAT, events.encode(table.event)) for table in part]
    for length in undone.move, undone.revision:
        knowledge = pool_jobs.knowledge_of(pool_jobs.StoredGame("undone", stored[:length]), 1)
    assert len(seen[knowledge]) == len(line)
    assert seen[knowledge][-1] == engine.view(part[-1].state, 1)
