"""Pairing, against a search of every possibility where that can be done."""

import random
from collections import Counter
from itertools import combinations

import pytest

from citadels.competition.pairing import pair


def rounds(entrants, seats, count, seed=0):
    """Each round's standings, earlier tables and pairing, with places drawn by chance."""
    chance, past = random.Random(seed), []
    points = dict.fromkeys(map(str, range(entrants)), 0)
    for _ in range(count):
        ranked = sorted(points, key=points.get, reverse=True)
        tables = pair({player: points[player] for player in ranked}, seats, past)
        yield ranked, past, tables
        past = [*past, *tables]
        for table in tables:
            for earned, player in enumerate(chance.sample(table, len(table))):
                points[player] += earned


def meetings(tables):
    return Counter(two for table in tables for two in combinations(sorted(table), 2))


def seatings(players, sizes):
    """Every way to share the players among tables of these sizes."""
    if not players:
        yield []
        return
    first, *rest = sorted(players)
    for size in sizes:
        for others in combinations(rest, size - 1):
            for tables in seatings({*rest} - {*others}, sizes - Counter([size])):
                yield [(first, *others), *tables]


def is_fair(tables, past):
    """Whether nobody sits at a short table who has done so more often than one at a full table."""
    full = max(map(len, tables))
    times = Counter(player for table in past if len(table) < full for player in table)
    at_short = [times[player] for table in tables if len(table) < full for player in table]
    at_full = [times[player] for table in tables if len(table) == full for player in table]
    return max(at_short, default=0) <= min(at_full)


@pytest.mark.parametrize(("entrants", "seats"), [(3, 2), (5, 2), (9, 2), (5, 4), (11, 4), (17, 8)])
def test_nobody_has_a_short_table_twice_before_all_have_had_one(entrants, seats):
    for _, past, tables in rounds(entrants, seats, 5 if seats > 2 else entrants + 1):
        assert is_fair(tables, past)


@pytest.mark.parametrize("seats", [2, 3, 4, 8])
def test_everyone_sits_once_at_the_fewest_tables_of_even_sizes(seats):
    for entrants in range(2, 20):
        [(ranked, _, tables)] = rounds(entrants, seats, 1)
        sizes = [*map(len, tables)]
        assert len(tables) == -(-entrants // seats)
        assert max(sizes) - min(sizes) <= 1
        in_order = [player for table in tables for player in sorted(table, key=ranked.index)]
        assert in_order == ranked


@pytest.mark.parametrize(("entrants", "seats"), [(6, 2), (7, 2), (8, 4), (9, 3), (10, 4)])
def test_no_other_fair_pairing_has_fewer_repeats(entrants, seats):
    for ranked, past, tables in rounds(entrants, seats, 4):
        met = meetings(past)
        assert sorted(player for table in tables for player in table) == sorted(ranked)
        fair = (one for one in seatings(ranked, Counter(map(len, tables))) if is_fair(one, past))
        fewest = min(sum(met[two] for two in meetings(one)) for one in fair)
        assert sum(met[two] for two in meetings(tables)) == fewest


@pytest.mark.parametrize(("entrants", "count"), [(16, 3), (32, 5), (64, 8)])
def test_nobody_meets_twice_where_there_is_room(entrants, count):
    *_, (_, past, tables) = rounds(entrants, 4, count)
    assert {*meetings([*past, *tables]).values()} == {1}


def test_tables_follow_the_standings_despite_past_meetings():
    for ranked, _, tables in rounds(200, 4, 5):
        spans = [max(map(ranked.index, one)) - min(map(ranked.index, one)) for one in tables]
        assert sum(spans) / len(spans) < 10  # it is 120 for tables drawn by chance
        assert ranked[0] in tables[0]


@pytest.mark.parametrize(("entrants", "seats", "count"), [(4, 4, 8), (12, 4, 4), (64, 4, 5)])
def test_the_crown_goes_to_whoever_has_had_it_least(entrants, seats, count):
    crowns = Counter()
    for _, _, tables in rounds(entrants, seats, count):
        for table in tables:
            assert crowns[table[0]] == min(crowns[player] for player in table)
        crowns.update(table[0] for table in tables)
    assert max(crowns.values()) <= count // seats + 1


def test_the_crown_moves_entrants_between_tables_only_on_equal_points():
    past = [("a", "x"), ("b", "y")]
    level = pair(dict.fromkeys("abcd", 1), 2, past)
    assert sorted(table[0] for table in level) == ["c", "d"]
    apart = pair({"a": 2, "b": 2, "c": 1, "d": 1}, 2, past)
    assert [{*table} for table in apart] == [{"a", "b"}, {"c", "d"}]


def test_past_tables_may_hold_players_who_have_gone():
    tables = pair({"a": 2, "b": 1, "c": 1, "new": 0}, 2, [("a", "b"), ("gone", "c")])
    assert [{*table} for table in tables] == [{"a", "c"}, {"b", "new"}]
