"""One result: forfeits, resignations, claims and ties."""

from functools import partial

import msgspec
import pytest
from msgspec.structs import replace

from citadels import engine
from citadels.tables import forfeits, seating
from citadels.tables.events import Author, Decided, Left
from citadels.tables.play import make_move
from citadels.tables.records import BadRecord
from citadels.tables.refusal import Refusal
from citadels.tables.table import Occupant, evolve
from citadels.tables.verify import verified
from tests.tables.tables import choose, record_of, run, seeded

_SIX = ["manor", "castle", "temple", "tavern", "market", "prison"]


def table(*sitters, position=None, **options):
    """A capital letter is a player, and a dot is a bot."""
    setup = None if position else engine.check(engine.Setup(seats=len(sitters)))
    history = [evolve(None, replace(seeded(**options), setup=setup, position=position), 0)]
    seats = [Occupant(bot="greedy") if one == "." else Occupant(one.lower()) for one in sitters]
    run(history, 0, partial(seating.start_with, seats=seats))
    return history


def do(history, script, now=0):
    commands = {
        "-": seating.leave,
        "+": seating.join,
        "!": forfeits.resign,
        "?": forfeits.claim_win,
    }
    for player, sign in script.split():
        run(history, now, partial(commands[sign], player=player.lower()))


def play_out(history):
    while not (last := history[-1]).ended:
        mover = "bot" if last.outline.seats[last.waiting_on - 1].bot else "player"
        run(history, 0, partial(make_move, move=choose("greedy", last), mover=mover))
    return last.outline.result


@pytest.mark.parametrize(
    ("sitters", "script", "ending", "forfeits_from_last"),
    [
        ("AB", "A!", "resigned", [1]),
        ("AB", "A- B?", "claimed", [1]),
        ("AB", "A- B!", "resigned", [1]),
        ("AB", "A- B- A!", "resigned", [1]),
        ("AB", "A- B- A+ A-", "played_out", [2]),
        ("AB", "A- A+", "played_out", []),
        ("ABC", "B! A!", "resigned", [2, 1]),
        ("ABC", "C! A- B?", "claimed", [3, 1]),
        ("ABC", "C! B-", "played_out", [3, 2]),
        ("AB.", "A! B!", "resigned", [1, 2]),
        ("AB.", "B! A-", "played_out", [2, 1]),
        ("A..", "A!", "resigned", [1]),
    ],
)
def test_forfeits_place_last_in_the_order_of_going(sitters, script, ending, forfeits_from_last):
    history = table(*sitters)
    do(history, script)
    assert history[-1].ended == (ending != "played_out")
    result = play_out(history)

    assert result.ending == ending
    gone = {number: seat.place for number, seat in enumerate(result.seats, 1) if seat.forfeit}
    assert gone == {seat: len(sitters) - order for order, seat in enumerate(forfeits_from_last)}
    stayed = [seat for seat in result.seats if not seat.forfeit]
    assert {result.seats[seat - 1].score for seat in result.winners} == {
        max(seat.score for seat in stayed)
    }
    assert verified(record_of(history)).history[-1].outline.result == result


@pytest.mark.parametrize(
    ("sitters", "script", "last", "reason"),
    [
        ("ABC", "A!", "A+", "RESIGNED"),
        ("ABC", "A! B-", "A?", "RESIGNED"),
        ("AB", "", "A?", "CLAIM_NOT_ALLOWED"),
        ("AB", "B- B+", "A?", "CLAIM_NOT_ALLOWED"),
        ("AB.", "B!", "A?", "CLAIM_NOT_ALLOWED"),
        ("AB", "A- B-", "A?", "SEAT_HELD"),
        ("AB", "A!", "B!", "GAME_ENDED"),
        ("AB", "", "Z!", "NOT_SEATED"),
    ],
)
def test_what_may_not_be_claimed_resigned_or_taken_up_again(sitters, script, last, reason):
    history = table(*sitters)
    do(history, script)
    with pytest.raises(Refusal) as refusal:
        do(history, last)
    assert refusal.value.reason == reason


@pytest.mark.parametrize("script", ["A!", "A- B?"])
def test_a_resignation_or_a_claim_can_be_repeated(script):
    history = table("A", "B")
    do(history, script)
    length = len(history)
    do(history, script[-2:])
    assert len(history) == length


def test_a_rival_who_ran_out_of_time_has_one_more_time_limit_and_any_outage():
    history = table("A", "B", time_limit=60_000)
    run(history, 100_000, lambda change: change.add(Left(1, "greedy", timed_out=True)))
    with pytest.raises(Refusal, match="in 1 second"):
        do(history, "B?", 159_999)
    with pytest.raises(Refusal, match="in 40 seconds"):
        run(history, 160_000, partial(forfeits.claim_win, player="b", outages=[(120_000, 150_000)]))
    do(history, "B?", 160_000)
    assert history[-1].outline.winners == (2,)


def test_a_removal_names_its_author_and_a_record_hides_that_id():
    history = table("A", "B")
    run(history, 0, partial(forfeits.resign, player="a", by=Author("organiser", "olga")))
    assert history[-1].outline.result.seats[0].forfeit.cause == "removed"
    assert b"olga" not in record_of(history)


def test_a_record_cannot_make_up_a_claim_or_its_scores():
    history = table("A", "B")
    do(history, "A- B?")
    claim = history[-1].event
    richer = (claim.scores[0], replace(claim.scores[1], total=9))
    for before, forged in [
        (history[:-2], claim),
        (history[:-1], replace(claim, scores=richer)),
        (history[:-1], Decided(claim.rules, claim.scores)),
    ]:
        with pytest.raises(BadRecord, match=f"revision {len(before) + 1}"):
            verified(record_of([*before, evolve(before[-1], forged, 0)]))


@pytest.mark.parametrize(
    ("edition", "gold", "leaver", "places", "tie_breaks"),
    [
        ("2016", 0, "", [1, 3, 2, 4], ["", "highest_rank", "highest_rank", ""]),
        ("classic", 5, "", [1, 2, 3, 4], ["", "gold", "gold", ""]),
        ("classic", 0, "", [1, 2, 2, 4], [""] * 4),
        ("2016", 0, "C-", [1, 2, 4, 3], [""] * 4),
    ],
)
def test_a_tie_says_what_broke_it(edition, gold, leaver, places, tie_breaks):
    complete = [*_SIX, "palace", "church"][: 8 if edition == "classic" else 7]
    seats = [
        {"city": complete[:-1], "hand": complete[-1:], "gold": 9, "characters": ["assassin"]},
        {"city": ["manor"], "gold": gold, "characters": ["thief"]},
        {"city": ["manor"], "characters": ["magician"]},
        {"characters": ["bishop"]},
    ]
    position = engine.check(msgspec.convert({"edition": edition, "seats": seats}, engine.Position))
    history = table(*"ABCD", position=position)
    for line in ["take_gold", f"build {complete[-1]}", "end", *["take_gold", "end"] * 3]:
        if line == "end":
            do(history, leaver)
        run(history, 0, partial(make_move, move=engine.parse_move(line), mover="player"))
    result = history[-1].outline.result
    assert [seat.place for seat in result.seats] == places
    assert [seat.tie_break for seat in result.seats] == tie_breaks
