"""The backup, restore and upgrade commands of docs/operations.md, run as they are written there."""

import asyncio
import os
import re
import shlex
import subprocess
from pathlib import Path

import psycopg
import pytest

from citadels.cli.postgres import PrivatePostgres, binaries
from citadels.cli.postgres.restoring import load
from tests.operations.processes import Command, fails, running, succeeds
from tests.operations.test_manual import MANUAL
from tests.postgres import fresh_database, sql
from tests.programs import require
from tests.replicas import program
from tests.servers import CITADELS
from tests.services.stages import abandoned_duel, duel, first_move


def documented(start):
    [line] = re.findall(f"^{start} .*", MANUAL.split("## Backup and restore")[1], re.MULTILINE)
    return line


@pytest.fixture
def newer_tools():
    """The programs of PostgreSQL 18, which `.ci/run` installs."""
    return Path(require(str(Path(__file__).parents[2] / ".tools/postgresql/bin/pg_dump"))).parent


async def run_documented(name, folder, url, variable, tools=None):
    """Runs the line for that program, by default with the tools of the database's server."""
    tools = tools or program(url, name).parent
    settings = os.environ | {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}", variable: url}
    line = documented(name)
    await asyncio.to_thread(subprocess.run, line, shell=True, check=True, cwd=folder, env=settings)


async def play_a_little(anyone):
    """Returns a check that another node has all of it, and goes on from there."""
    ann, ben = await anyone.player("Ann"), await anyone.player("Ben")
    ended, live = await abandoned_duel(ann, ben), await duel(ann, ben, private=True)
    made = await ann.CreateGame(request_id="once")
    record, game = await ann.ExportGame(game_id=ended), await ann.GetGame(game_id=live)
    games = await ann.ListGames(mine=True)

    async def check(other):
        same = ann.at(other)
        assert await same.ExportGame(game_id=ended) == record
        assert await same.GetGame(invite_code=game.invite_code) == game
        assert await same.CreateGame(request_id="once") == made
        assert await same.ListGames(mine=True) == games
        await same.answer(game.update, first_move(game.update))

    return check


async def test_pg_dump_saves_an_external_database(database_url, empty_database_url, tmp_path):
    async with running(database_url) as (_, anyone):
        check = await play_a_little(anyone)
        await run_documented("pg_dump", tmp_path, database_url, "CITADELS_DATABASE_URL")
    await run_documented("pg_restore", tmp_path, empty_database_url, "NEW_DATABASE_URL")
    async with running(empty_database_url) as (_, anyone):
        await check(anyone)
    with pytest.raises(psycopg.IntegrityError, match="append-only"):
        sql(empty_database_url, "DELETE FROM events")


async def test_newer_tools_backup_restores_on_an_older_server(
    newer_tools, postgres_url, database_url, empty_database_url, tmp_path, monkeypatch
):
    sql(database_url, "INSERT INTO invites VALUES ('game', '王')")
    await run_documented("pg_dump", tmp_path, database_url, "CITADELS_DATABASE_URL", newer_tools)
    await run_documented(
        "pg_restore", tmp_path, empty_database_url, "NEW_DATABASE_URL", newer_tools
    )
    monkeypatch.setattr(binaries, "_installed", lambda: [newer_tools])
    with fresh_database(postgres_url) as private:
        load(tmp_path / "citadels.dump", private, program(postgres_url, "psql").parent)
        for url in empty_database_url, private:
            assert sql(url, "SELECT game_id, code FROM invites") == [("game", "王")]


async def test_db_backup_saves_the_private_database(empty_database_url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for_another_server = {"PGCHANNELBINDING": "require", "PGSERVICE": "absent", "PGOPTIONS": "-c x"}
    usual = {"env": {"CITADELS_DATA_DIR": "usual", **for_another_server}}
    _, *backup = shlex.split(documented("citadels db backup"))
    _, *restore = shlex.split(documented("citadels db restore"))
    file, folder = backup[-1], restore[-1]

    assert "There is no database in" in await fails(*backup, **usual)
    async with running(None, **usual) as (_, anyone):
        check = await play_a_little(anyone)
        assert await succeeds(*backup, **usual) == "The backup is written.\n"
        saved = (tmp_path / file).read_bytes()
        assert "exists already" in await fails(*backup, **usual)
        assert (tmp_path / file).read_bytes() == saved
        await succeeds(*backup, "--overwrite", **usual)
        assert "Cannot write" in await fails("db", "backup", "nowhere/file", **usual)
        assert "already holds a database" in await fails("db", "restore", file, **usual)
        assert await succeeds("db", "check", **usual) == "Games that fold: 3.\n"
    assert (tmp_path / file).stat().st_mode & 0o077 == 0

    (tmp_path / "cut").write_bytes((tmp_path / file).read_bytes()[:-200])
    assert "pg_restore failed" in await fails("db", "restore", "cut", "--data-dir", folder)
    assert await succeeds(*restore, **usual) == "The backup is restored.\n"
    async with running(None, "--data-dir", folder) as (_, anyone):
        await check(anyone)
    await run_documented("pg_restore", tmp_path, empty_database_url, "NEW_DATABASE_URL")
    async with running(empty_database_url) as (_, anyone):
        await check(anyone)


def test_a_backup_goes_through_a_pipe(tmp_path):
    with PrivatePostgres(tmp_path / "one") as one:
        sql(one.url, "CREATE TABLE kept AS SELECT 7")
        command = shlex.join([*CITADELS, "db"])
        line = f"{command} backup - --data-dir one | {command} restore - --data-dir other"
        subprocess.run(line, shell=True, check=True, cwd=tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["one", "other"]
    with PrivatePostgres(tmp_path / "other") as other:
        assert sql(other.url, "TABLE kept") == [(7,)]


async def test_the_recipe_upgrades_the_last_releases_database(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    recipe = MANUAL.split("## Upgrade")[1].split("```")[1].splitlines()[1:]
    usual = {"CITADELS_DATA_DIR": "usual"}
    with PrivatePostgres(tmp_path / "usual") as serving:
        serving.restore(Path(__file__).parents[1] / "released/format-1/database.dump")
        shown = []
        for line in recipe:
            with Command(*shlex.split(line)[1:], env=usual) as command:
                assert await command.exited() == 0, command.err
                progress = r"(Upgrading \w+: \d+ to go\.\n)+" if " migrate" in line else ""
                assert re.fullmatch(progress, command.err), command.err
                shown.append(command.out)
        assert "Games that fold: 36.\n" in shown
        assert await succeeds("db", "rebuild", "lists", env=usual) == "Games rebuilt: 36.\n"


@pytest.mark.parametrize(("command", "program"), [("backup", "pg_dump"), ("restore", "pg_restore")])
async def test_a_database_url_is_not_passed_over(command, program, database_url, tmp_path):
    (file := tmp_path / "file").touch()
    settings = {"CITADELS_DATABASE_URL": database_url, "CITADELS_DATA_DIR": str(tmp_path / "data")}
    assert f"use {program}." in await fails("db", command, file, env=settings)
    assert not (tmp_path / "data").exists()
