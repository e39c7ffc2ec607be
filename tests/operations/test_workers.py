"""`citadels serve --workers`."""

import asyncio
import contextlib
import os
import platform
import signal
import socket

import grpc
import psutil

from citadels.cli.postgres import PrivatePostgres
from citadels.services.node import totals
from tests.operations.processes import Node, fails, get
from tests.postgres import sql
from tests.services.callers import Caller
from tests.services.stages import duel, first_move
from tests.waiting import until

TWO = "--workers", 2
SERVE = "serve", "--port", 0, "--http-port", 0


def workers_of(node):
    children = psutil.Process(node.process.pid).children()
    return [child for child in children if "citadels.cli.operating.worker" in command_of(child)]


def command_of(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.cmdline()  # which is empty once it has ended
    return []


async def callers_of_each(node, stack):
    """A caller of each worker. The kernel picks the worker of each new connection."""

    def connections():
        ours = int(node.port)
        return {
            worker: sum(one.laddr.port == ours for one in worker.net_connections())
            for worker in workers
        }

    workers, callers = workers_of(node), {}
    while len(callers) < len(workers):
        before = connections()
        channel = grpc.aio.insecure_channel(node.address, [("grpc.use_local_subchannel_pool", 1)])
        await (await stack.enter_async_context(channel)).channel_ready()
        [worker] = [worker for worker, count in connections().items() if count > before[worker]]
        callers[worker] = Caller(channel)
    return callers


async def test_workers_share_games_and_metrics_are_replaced_and_stop_at_ctrl_c(tmp_path):
    async def adds_up(expected, name, **labels):
        async def matches():
            return await node.metric(name, **labels) == expected

        await until(matches)

    async with contextlib.AsyncExitStack() as stack:
        node = stack.enter_context(Node(None, *TWO, "--data-dir", tmp_path, patch=os.setsid))
        await node.ready()
        (first, one), (second, other) = (await callers_of_each(node, stack)).items()
        ann, ben = await one.player("Ann"), await other.player("Ben")
        game_id = await duel(ann, ben)
        hers, his = ann.updates(game_id), ben.updates(game_id)
        prompt, _ = await anext(hers), await anext(his)
        await ann.answer(prompt, first_move(prompt))
        assert (await anext(his)).revision == prompt.revision + 1

        await adds_up(2, "citadels_call_seconds_count", call="CreatePlayer")
        await adds_up(2, "citadels_streams")
        await adds_up(2, "citadels_workers")
        await adds_up(1, "citadels_database_up")

        await hers.aclose()
        first.kill()
        await until(lambda: node.err.count('"serving"') == 3)
        assert [entry["cause"][9:] for entry in node.errors] == ["ended with signal 9."]
        assert second in workers_of(node)
        await adds_up(2, "citadels_workers")
        await adds_up(1, "citadels_streams")
        await adds_up(2, "citadels_call_seconds_count", call="CreatePlayer")

        with PrivatePostgres(tmp_path, attach=True) as postgres:
            postgres.stop(immediate=True)
        await until(lambda: node.err.count("database available") == 2)

        family = psutil.Process(node.process.pid).children(recursive=True)
        os.killpg(node.process.pid, signal.SIGINT)
        assert await node.exited() == 0
        await until(lambda: not any(map(command_of, family)))
        drained = [entry["worker"] for entry in node.logs if entry["event"] == "draining"]
        assert sorted(drained) == [1, 2]


async def test_workers_keep_their_ports_to_themselves_and_end_with_a_killed_supervisor(
    database_url,
):
    with Node(database_url, *TWO, "--host", "0.0.0.0") as node:
        await node.ready()
        assert (await get(f"http://127.0.0.1:{node.http_port}/healthz"))[0] == 200
        workers = workers_of(node)
        for worker in workers:
            listening = [one for one in worker.net_connections() if one.status == "LISTEN"]
            assert {str(one.laddr.port) for one in listening} == {node.port, node.http_port}
            assert "::" not in {one.laddr.ip for one in listening}

        for flag, port in ("--port", node.port), ("--http-port", node.http_port):
            said = await fails(*SERVE, *TWO, flag, port, "--database-url", database_url)
            assert f"address already in use. Try another {flag} " in said

        node.process.kill()
        assert len(workers) == 2
        await until(lambda: not any(map(command_of, workers)))


async def test_a_port_is_refused_even_if_its_holder_would_share_it(database_url):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as taken:
        port = taken.getsockname()[1]
        said = await fails(*SERVE, *TWO, "--port", port, "--database-url", database_url)
    assert "address already in use" in said


async def test_workers_that_cannot_start_say_why_once(database_url):
    said = await fails(*SERVE, *TWO, "--database-url", database_url, "--nats-url", "nonsense")
    assert "nats://HOST:PORT" in said


def pretend_to_be_windows():
    platform.system = lambda: "Windows"


async def test_other_systems_are_told_why_they_have_one_worker(tmp_path):
    said = await fails(*SERVE, *TWO, "--data-dir", tmp_path / "data", patch=pretend_to_be_windows)
    assert "More than one worker needs Linux" in said
    assert not (tmp_path / "data").exists()


async def test_the_private_database_makes_room_for_many_workers(tmp_path):
    def limit():
        with PrivatePostgres(tmp_path, connections=160) as postgres:
            return sql(postgres.url, "SHOW max_connections")

    assert await asyncio.to_thread(limit) == [("180",)]


def test_totals_add_what_adds_and_keep_only_counts_of_the_dead():
    def text(calls, lag):
        return (
            f'# TYPE calls_total counter\ncalls_total{{call="Say"}} {calls}\n'
            f"# TYPE citadels_projection_lag gauge\ncitadels_projection_lag {lag}\n"
        ).encode()

    total = totals.totals([text(1, 5), text(2, 7), totals.counts(text(4, 100))]).decode()
    assert [line for line in total.splitlines() if not line.startswith("#")] == [
        'calls_total{call="Say"} 7.0',
        "citadels_projection_lag 7.0",
    ]
