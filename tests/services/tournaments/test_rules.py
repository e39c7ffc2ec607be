"""The fold, the standings and the commands, with no server."""

import pytest

from citadels import engine
from citadels.competition.standings import result_of, standings
from citadels.competition.tournament import evolve
from citadels.competition.tournament_events import (
    Ended,
    Joined,
    Paired,
    TableScored,
    TournamentCreated,
    Withdrew,
    decode,
    encode,
)
from citadels.services.tournaments import commands
from citadels.tables.refusal import Refusal


def derive(*parts):
    return "-".join(parts)


def after(*events, rounds=3, **rules):
    created = TournamentCreated("org", rounds, engine.check(engine.Setup(seats=2)), 1000, **rules)
    tournament = None
    for event in created, *events:
        tournament = evolve(tournament, decode(encode(event)), 0)
    return tournament


def duels(*games):
    """A round in which each game, such as "ab", is won by its first player, by 20 to 10."""
    results = result_of(2, 1, 20), result_of(2, 2, 10)
    tables = tuple((game, tuple(game)) for game in games)
    return [Paired(tables), *(TableScored(game, results) for game in games)]


def reason_of(command, *arguments):
    with pytest.raises(Refusal) as refusal:
        command(*arguments)
    return refusal.value.reason


def test_places_give_points_and_a_held_seat_none():
    assert [result_of(4, place, 0).points for place in (1, 2, 3, 4)] == [4, 3, 2, 1]
    assert [result_of(seats, 0, 0).points for seats in (2, 4, 5)] == [1, 2, 3]
    assert {result_of(4, place, 30, "left").points for place in (0, 1)} == {0}


def test_ties_go_to_wins_then_to_opponents_then_to_score():
    events = [*map(Joined, "abcdef"), *duels("ab", "cd", "ef"), *duels("ca", "fd", "be")]
    rows = standings(after(*events))
    assert [(row.player, row.rank, row.points, row.opponent_points) for row in rows] == [
        ("c", 1, 4, 5),
        ("a", 2, 3, 7),
        ("b", 3, 3, 6),
        ("e", 3, 3, 6),
        ("f", 5, 3, 5),
        ("d", 6, 2, 7),
    ]
    late = standings(after(*events, Joined("g"), Joined("h"), *duels("gh")))
    assert [row.player for row in late if row.points == 2] == ["g", "d"]

    narrow = TableScored("ab", (result_of(2, 1, 11), result_of(2, 2, 11)))
    paired, _, other = duels("ab", "cd")
    rows = standings(after(*map(Joined, "abcd"), paired, narrow, other))
    assert [row.player for row in rows] == [*"cabd"]


def test_the_next_round_waits_for_every_table_and_the_break():
    events = [*map(Joined, "abcd"), *duels("ab", "cd")]
    assert commands.go_on(after(*events[:-1]), 10**9, derive) == []
    resting = after(*events, round_break=500)
    assert commands.go_on(resting, 499, derive) == []
    [paired] = commands.go_on(resting, 500, derive)
    assert [{*players} for _, players in paired.tables] == [{"a", "c"}, {"b", "d"}]
    assert commands.go_on(after(*events, rounds=1, round_break=500), 0, derive) == [
        Ended("finished")
    ]


def test_a_step_from_a_history_that_a_restore_lost_is_not_noted():
    restored = after(Joined("a"), Joined("b"))
    assert commands.note_carried_out(restored, restored.revision)
    assert not commands.note_carried_out(restored, restored.revision + 1)


def test_one_that_is_never_started_is_abandoned():
    assert commands.go_on(after(), commands.OPEN_FOR - 1, derive) == []
    assert commands.go_on(after(), commands.OPEN_FOR, derive) == [Ended("abandoned")]


def test_joining_has_its_limits():
    crowd = [Joined(str(number)) for number in range(commands.MAX_ENTRANTS)]
    assert reason_of(commands.join, after(*crowd), "a") == "TOURNAMENT_FULL"
    assert commands.join(after(*crowd, Withdrew("7")), "a") == [Joined("a")]
    fickle = [Joined("a"), Withdrew("a")] * commands.MAX_JOININGS
    assert reason_of(commands.join, after(*fickle), "a") == "TOO_LARGE"
    last = after(Joined("a"), Joined("b"), duels("ab")[0], rounds=1)
    assert reason_of(commands.join, last, "c") == "TOURNAMENT_ENDED"
    assert commands.join(last, "a") == []


def test_one_with_a_start_time_starts_then_or_ends_with_too_few():
    timed = after(Joined("a"), Joined("b"), start_at=5000)
    assert commands.go_on(timed, 4999, derive) == []
    assert [type(event) for event in commands.go_on(timed, 5000, derive)] == [Paired]
    assert commands.go_on(after(Joined("a"), start_at=5000), 5000, derive) == [Ended("too_few")]


def test_a_final_of_the_top_players_decides_the_first_places():
    def table(*events):
        rows = standings(after(*played, *events, rounds=2, final=True))
        return [(row.player, row.rank, row.points) for row in rows[:3]]

    played = [*map(Joined, "abcd"), *duels("ab", "cd"), *duels("ac", "bd"), Withdrew("b")]
    before = after(*played, rounds=2, final=True)
    assert reason_of(commands.join, before, "late") == "TOURNAMENT_ENDED"
    [final] = commands.go_on(before, 0, derive)
    [(game_id, players)] = final.tables
    assert players == ("a", "c")
    upset = TableScored(game_id, (result_of(2, 2, 10), result_of(2, 1, 20)))
    assert table(final, upset) == [("c", 1, 3), ("a", 2, 4), ("b", 3, 3)]
    aborted = TableScored(game_id, (result_of(2, 0, 0),) * 2)
    assert table(final, aborted) == [("a", 1, 4), ("c", 2, 3), ("b", 3, 3)]
    ended = after(*played, final, upset, rounds=2, final=True, round_break=500)
    assert commands.go_on(ended, 0, derive) == [Ended("finished")]
