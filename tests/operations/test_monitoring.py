"""Logs and metrics: what they tell, and what they never do."""

import re
from datetime import datetime

import pytest

from citadels.engine import CHARACTERS, DISTRICTS
from tests.operations.damage import spoil_event
from tests.operations.processes import get, running
from tests.postgres import free_port, sql
from tests.relay import Relay
from tests.services.callers import Refused, WebCaller, refused
from tests.services.stages import duel, finished, first_move, stored
from tests.waiting import until


async def test_metrics_count_calls_commits_streams_and_games(database_url):
    async with running(database_url) as (node, anyone):
        ann, ben = await anyone.player("Ann"), await WebCaller(node.http_url).player("Ben")
        game_id = await duel(ann, ben)
        stream = ann.updates(game_id)
        prompt = await anext(stream)
        with refused("NOT_YOUR_MOVE"):
            await ben.answer(prompt, first_move(prompt))
        await ann.answer(prompt, first_move(prompt))

        assert await node.metric("citadels_call_seconds_count", call="CreatePlayer") == 2
        assert await node.metric("citadels_call_seconds_count", call="MakeMove") == 2
        refusal = {"call": "MakeMove", "reason": "NOT_YOUR_MOVE"}
        assert await node.metric("citadels_refusals_total", **refusal) == 1
        assert await node.metric("citadels_commit_seconds_count") == 3
        assert await node.metric("citadels_events_total") == stored(database_url)
        assert await node.metric("citadels_games_total", state="running") == 1
        assert await node.metric("citadels_cached_games") == 1
        assert await node.metric("citadels_streams") == 1
        await stream.aclose()

        async def closed():
            return await node.metric("citadels_streams") == 0

        await until(closed)


async def test_debug_logs_are_structured_and_no_secret_reaches_them_metrics_or_errors(database_url):
    errors = []

    async def fail(call):
        with pytest.raises(Refused) as caught:
            await call
        errors.append(caught.value)

    async with Relay(database_url) as relay:
        url = relay.url.replace("citadels@", "citadels:hunter2@")
        nats_url = f"nats://ann:hunter3@127.0.0.1:{free_port()}"
        async with running(url, "--log-level", "debug", "--nats-url", nats_url) as (node, anyone):
            web = WebCaller(node.http_url)
            ann, ben = await anyone.player("Ann"), await web.player("Ben")
            await finished(ann, {"seats": 2})
            game_id = await duel(ann, ben, seed="swordfish", private=True)
            prompt = await ann.now(game_id)
            code = (await ann.GetGame(game_id=game_id)).invite_code
            await fail(ben.answer(prompt, first_move(prompt)))
            for stranger in ann.at(anyone), ann.at(web):
                stranger.token += "x"
                await fail(stranger.GetPlayer())

            # PostgreSQL's own errors quote the row that they refuse.
            sql(database_url, "ALTER TABLE events ADD CONSTRAINT no CHECK (false) NOT VALID")
            await fail(ann.answer(prompt, first_move(prompt)))
            await fail(ben.CreateGame(seed="swordfish"))
            sql(database_url, "ALTER TABLE events DROP CONSTRAINT no")
            spoil_event(database_url, game_id, prompt.revision)
            await fail(ann.replay(game_id))
            relay.cut_replies = True
            await fail(ben.now(game_id))
            await until(lambda: "database unavailable" in node.err and "NATS is" in node.err)

            _, metrics = await get(f"{node.http_url}/metrics")
            node.process.terminate()
            await node.exited()
            logs, told = node.logs, f"{node.out} {node.err} {metrics} {errors}"

    assert [error.reason for error in errors] == [
        "NOT_YOUR_MOVE",
        *["TOKEN_INVALID"] * 2,
        *["INTERNAL"] * 2,
        "GAME_UNREADABLE",
        "DATABASE_UNAVAILABLE",
    ]
    assert {entry["level"] for entry in logs} == {"debug", "info", "warning", "error"}
    assert all(entry["event"] and datetime.fromisoformat(entry["timestamp"]) for entry in logs)
    seeds = sql(database_url, "SELECT payload ->> 'seed' FROM events WHERE revision = 1")
    secrets = ["hunter2", "hunter3", "swordfish", ann.token, ben.token, code, code.replace("-", "")]
    assert [secret for secret in [*secrets, *(seed for (seed,) in seeds)] if secret in told] == []
    assert set(re.findall(r"\w+", told)) & {*DISTRICTS, *CHARACTERS} == set()
