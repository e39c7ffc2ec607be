import pytest

from citadels.tables import clock, play, seating
from citadels.tables.events import Extended, Left, Moved, Stopped
from tests.tables.tables import TIMING, act, choose, laid, run, sample


def test_nothing_happens_before_its_time():
    history = laid(time_limit=60_000)
    assert act(history, 59_999) == []
    assert [event.mover for event in act(history, 60_000)] == ["clock"]


def test_a_bot_waits_the_same_for_every_move():
    tables = [table for table in sample() if clock.bot_to_move(table)]
    assert {clock.due(table, TIMING) - table.prompt_at for table in tables} == {500}


def test_only_time_outs_in_a_row_give_a_seat_to_a_bot():
    history, events = laid(time_limit=1000), []
    for mover in ["clock", "clock", "player", "clock", "clock", "clock"]:
        assert not any(isinstance(event, Left) for event in events)
        while history[-1].waiting_on != 1:
            act(history)
        if mover == "clock":
            events = act(history)
        else:
            move = choose("greedy", history[-1])
            run(history, 0, lambda change, move=move: play.make_move(change, move, "player"))
    assert [type(event) for event in events] == [Moved, Left]


def test_leaving_and_returning_buy_no_time():
    history = laid(time_limit=60_000)
    run(history, 50_000, lambda change: seating.leave(change, "ann"))
    run(history, 50_001, lambda change: seating.join(change, "ann"))
    assert clock.due(history[-1], TIMING) == 60_000


@pytest.mark.parametrize(
    ("outages", "now", "deadline"),
    [
        ([(10_000, 30_000)], 60_000, 80_000),
        ([(50_000, 500_000)], 500_000, 510_000),
        ([(-9000, 5000)], 60_000, 65_000),
        ([(10_000, 30_000), (70_000, 90_000)], 90_000, 110_000),
    ],
)
def test_an_outage_is_made_good_once(outages, now, deadline):
    history = laid(time_limit=60_000)
    assert act(history, now, outages) == [Extended(deadline + clock.GRACE)]
    assert [event.mover for event in act(history, outages=outages)] == ["clock"]


@pytest.mark.parametrize("outage", [(-19_000, -10_000), (60_000, 90_000)])
def test_an_outage_outside_the_wait_changes_nothing(outage):
    assert [event.mover for event in act(laid(time_limit=60_000), 90_000, [outage])] == ["clock"]


def test_a_prompt_that_a_bot_opens_just_after_an_outage_gets_the_grace_too():
    history, outages = laid(time_limit=5000), [(100, 60_000)]
    move = choose("greedy", history[-1])
    run(history, 50, lambda change: play.make_move(change, move, "player"))
    while history[-1].waiting_on != 1:
        act(history, max(60_000, clock.due(history[-1], TIMING)), outages)

    assert act(history, outages=outages) == [Extended(history[-1].at + clock.GRACE)]
    assert [event.mover for event in act(history, outages=outages)] == ["clock"]


def test_an_untimed_game_is_abandoned_after_its_idle_time_but_not_for_an_outage():
    history, outages = laid(), [(500_000, 2_000_000)]
    assert act(history, 999_999) == []
    assert isinstance(*act(history, 2_000_000, outages), Extended)
    assert act(history, 2_499_999, outages) == []
    assert act(history, outages=outages) == [Stopped("abandoned")]
    assert clock.due(history[-1], TIMING) is None


def test_time_never_runs_back_between_nodes():
    history = laid()
    run(history, 900, lambda change: seating.leave(change, "ann"))
    run(history, 800, lambda change: seating.join(change, "ann"))
    assert history[-1].at == 900
