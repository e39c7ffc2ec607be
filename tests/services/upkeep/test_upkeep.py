"""Pruning, daily backups, and what `citadels status` finds."""

import os
import re
import sys
from datetime import UTC, datetime, timedelta

import pytest

from citadels.services.node.status import findings
from citadels.services.upkeep import backups
from citadels.services.upkeep.settings import UpkeepSettings
from tests.postgres import sql
from tests.services.callers import refused
from tests.services.ratings.results import all_counted
from tests.services.stages import RATED, lobby, resigned
from tests.services.tournaments.test_running import Cup
from tests.waiting import until

A_MOMENT = 1e-8  # days
PRUNED = "SELECT 1 FROM jobs WHERE kind = 'retention' AND run_at > now() + interval '1 hour'"


def column(url, query):
    return {value for (value,) in sql(url, query)}


async def test_retention_deletes_only_what_it_is_asked_to(node, database_url):
    async def prune(**settings):
        await until(lambda: all_counted(database_url))
        sql(database_url, "DELETE FROM jobs WHERE kind = 'retention'")
        async with node(**settings):
            await until(lambda: sql(database_url, PRUNED))
        streams = column(database_url, "SELECT game_id FROM events")
        return streams, column(database_url, "SELECT name FROM players")

    async with node() as anyone:
        names = "Ann", "Ben", "Host", "Talker", "Member", "Idle"
        ann, ben, host, talker, member, _ = [await anyone.player(name) for name in names]
        await member.Register(username="member", password="correct horse")
        casual, rated = await resigned(ann, ben), await resigned(ann, ben, **RATED)
        waiting = await lobby(host)
        await talker.Say(game_id=waiting, text="Hello")
        cup, coming = await Cup.of(ann, ann, ben, rounds=1), await Cup.of(ann)
        await cup.start()
        [table] = (await cup.round(1)).game_ids
        await ben.Resign(game_id=table)
        await cup.until(lambda now: now.finished)
        await until(lambda: all_counted(database_url))
    ended, planned = (f"tournament:{one.named['tournament_id']}" for one in (cup, coming))
    everything, kept = {casual, rated, waiting, table, ended, planned}, set(names) - {"Idle"}

    assert await prune() == await prune(keep_days=1) == (everything, set(names))
    spared = await prune(keep_days=A_MOMENT, keep_rated=True, keep_tournaments=True)
    assert spared == (everything - {casual}, kept)
    assert await prune(keep_days=A_MOMENT) == ({waiting, planned}, kept)
    assert await prune(keep_days=A_MOMENT) == ({waiting, planned}, kept)  # Ben has played
    assert len(sql(database_url, "TABLE tournament_members")) == 1
    async with node() as anyone:
        with refused("TOURNAMENT_NOT_FOUND"):
            await anyone.GetTournament(**cup.named)


def backing_up(folder, program="open(sys.argv[1], 'x')"):
    command = sys.executable, "-Sc", f"import sys; {program}"
    return UpkeepSettings(backup_dir=folder, backup_command=command)


async def test_a_backup_is_taken_daily_and_only_a_good_one_pushes_out_the_oldest(tmp_path):
    times = [datetime.now(UTC) - timedelta(days=days) for days in range(1, backups.KEPT + 1)]
    old = {time.strftime("citadels-%Y-%m-%dT%H%M%SZ.dump") for time in times}
    others = {"before.dump", "citadels-mine.dump", "citadels-2999-01-01T000000Z.dump"}
    for name in old | others:
        (tmp_path / name).touch()
    (tmp_path / ".citadels-killed.part").mkdir()
    os.utime(tmp_path / ".citadels-killed.part", (0, 0))

    def present():
        return {path.name for path in tmp_path.iterdir()}

    before = present()
    with pytest.raises(backups.BackupFailed):
        await backups.back_up_if_due(backing_up(tmp_path, "sys.exit('No space')"))
    assert present() == before
    for _ in range(2):
        await backups.back_up_if_due(backing_up(tmp_path))
        assert before - present() == {min(old), ".citadels-killed.part"}
        assert len(present() - before) == 1


@pytest.mark.parametrize(
    ("damage", "topic", "words"),
    [
        ("UPDATE node_beats SET at = at - interval '3 hours'", "Nodes", "for 3 hours"),
        ("INSERT INTO games VALUES ('stuck', 1, 0)", "Clocks", "1 overdue"),
        (
            "INSERT INTO jobs VALUES ('a', '', 'null', now() - interval '1 day')",
            "Jobs",
            "a day late",
        ),
        (
            "INSERT INTO jobs VALUES ('backup', '', '1', now(), '', NULL, 3)",
            "Jobs",
            "backup is fail",
        ),
        ("INSERT INTO outbox VALUES ('game', 'ended', 0, 1, 0, '{}')", "Feed", "publishing is 1"),
        (
            "INSERT INTO feed (position, game_id, kind, at_ms, payload)"
            " VALUES (1, '', '', 0, '{}')",
            "Feed",
            "ratings is 1 behind",
        ),
    ],
)
async def test_status_finds_each_fault_and_no_other(database, database_url, damage, topic, words):
    sql(database_url, "INSERT INTO node_beats (node, at) VALUES ('a', now() + interval '1 minute')")
    assert all(finding.well for finding in await findings(database))
    sql(database_url, damage)
    [fault] = [finding for finding in await findings(database) if not finding.well]
    assert fault.topic == topic
    assert words in fault.text


async def test_status_tells_the_growth_of_the_last_week(database, database_url):
    for days, less in (30, 9_000_000), (6, 3_000_000), (1, 1_000_000):
        size = f"pg_database_size(current_database()) - {less}"
        sql(
            database_url,
            f"INSERT INTO upkeep_log VALUES ('size', now() - '{days} days'::interval, {size})",
        )
    [size] = [finding.text for finding in await findings(database) if finding.topic == "Database"]
    assert re.fullmatch(r"[\d.]+ MB, up 3\.\d MB in 6 days", size)
