"""How a node starts, refuses to, and stops."""

import asyncio
import os
import signal
import socket
import ssl

import psutil
import psycopg
import pytest
import trustme

from citadels.cli.postgres import PrivatePostgres
from citadels.client import CitadelsError, Client
from tests.operations.patches import nohup
from tests.operations.processes import Node, calling, fails, get, running
from tests.postgres import free_port, sql
from tests.servers import CITADELS, serving
from tests.services.callers import WebCaller, refused
from tests.services.stages import duel, first_move
from tests.waiting import until

FREE_PORTS = "--port", 0, "--http-port", 0


async def test_both_ports_speak_tls_and_nothing_else(database_url, tmp_path):
    authority, trusting = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(trusting)
    issued = authority.issue_cert("127.0.0.1")
    authority.cert_pem.write_to_path(ca_file := tmp_path / "ca.pem")
    issued.cert_chain_pems[0].write_to_path(cert := tmp_path / "cert.pem")
    issued.private_key_pem.write_to_path(key := tmp_path / "key.pem")
    for file in ca_file, cert, key:
        file.write_text(file.read_text(), "utf-8-sig", newline="\r\n")  # as Notepad saves it

    with Node(database_url, "--tls-cert", cert, "--tls-key", key) as node:
        await node.ready()
        async with Client(node.address, ca_file=ca_file) as client:
            assert (await client.create_player("Ann")).name == "Ann"
        assert node.http_url.startswith("https://")
        assert await get(f"{node.http_url}/healthz", trusting) == (200, "serving\n")
        async with Client(node.address) as client:
            with pytest.raises(CitadelsError, match="whether it takes TLS"):
                await client.get_catalog()
        with pytest.raises(OSError, match=r"closed connection|reset"):
            await get(f"http://127.0.0.1:{node.http_port}/healthz")

        renewing, trusting_anew = trustme.CA(), ssl.create_default_context()
        renewing.configure_trust(trusting_anew)
        renewed = renewing.issue_cert("127.0.0.1")
        renewed.cert_chain_pems[0].write_to_path(cert)
        async with Client(node.address, ca_file=ca_file) as client:
            await client.get_catalog()  # the old one serves until the new key is there too
        renewed.private_key_pem.write_to_path(key)
        renewing.cert_pem.write_to_path(ca_file)
        async with Client(node.address, ca_file=ca_file) as client:
            await client.get_catalog()
        await until(lambda: node.err.count("certificate renewed") == 2)
        assert (await get(f"{node.http_url}/healthz", trusting_anew))[0] == 200
        assert node.errors == []

    serve = "serve", *FREE_PORTS, "--database-url", database_url, "--tls-cert", cert
    assert "both --tls-cert and --tls-key" in await fails(*serve)
    assert "not a PEM certificate and its key" in await fails(*serve, "--tls-key", ca_file)


@pytest.mark.parametrize("flag", ["--port", "--http-port"])
async def test_a_busy_port_is_named_before_anything_is_made(flag, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        said = await fails("serve", *FREE_PORTS, flag, port, "--data-dir", tmp_path / "data")
    assert f":{port}: address already in use. Try another {flag} " in said
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize("command", [("serve", *FREE_PORTS), ("db", "migrate"), ("db", "check")])
async def test_an_unreachable_database_is_named_without_its_password(command):
    place = f"127.0.0.1:{free_port()}/games"
    said = await fails(*command, "--database-url", f"postgres://ann:hunter2@{place}")
    assert said.startswith(f"citadels: The database at {place} is unavailable: ")
    assert said.endswith("Connection refused.\n")
    assert "hunter2" not in said


@pytest.mark.parametrize("command", [("serve", *FREE_PORTS), ("db", "migrate"), ("db", "rebuild")])
async def test_a_newer_schema_is_refused(command, database_url):
    sql(database_url, "UPDATE citadels_version SET version_num = '9999'")
    said = await fails(*command, env={"CITADELS_DATABASE_URL": database_url})
    assert "schema 9999" in said
    assert "upgrade Citadels" in said


async def test_sigterm_ends_streams_and_lets_a_move_under_way_finish(database_url):
    async with running(database_url) as (node, anyone):
        ann, ben = await anyone.player("Ann"), await anyone.player("Ben")
        game_id = await duel(ann, ben)
        streams = ann.updates(game_id), WebCaller(node.http_url).updates(game_id)
        prompt, _ = [await anext(stream) for stream in streams]
        with psycopg.connect(database_url) as blocker:
            blocker.execute("SELECT FROM games FOR UPDATE")
            move = asyncio.create_task(ann.answer(prompt, first_move(prompt)))
            await until(lambda: sql(database_url, "SELECT 1 FROM pg_locks WHERE NOT granted"))
            node.process.terminate()
            for stream in streams:
                with refused("SHUTTING_DOWN"):
                    await anext(stream)
        assert (await move).revision == prompt.revision + 1
        assert await node.exited() == 0
        assert [entry["event"] for entry in node.logs] == ["serving", "draining"]


async def test_ctrl_c_leaves_no_process_and_the_next_start_has_the_games(tmp_path):
    # A terminal signals a whole process group, so this node leads one, and starts as a user's does.
    with serving(None, "--data-dir", tmp_path, command=["setsid", *CITADELS]) as first:
        async with calling(first.address) as anyone:
            ann, ben = await anyone.player("Ann"), await anyone.player("Ben")
            prompt = await ann.now(await duel(ann, ben, private=True))
        family = psutil.Process(first.process.pid).children(recursive=True)
        assert "postgres" in [process.name() for process in family]
        os.killpg(first.process.pid, signal.SIGINT)
        assert first.process.wait() == 0
        assert [process for process in family if process.is_running()] == []
        assert "Traceback" not in first.log_file.read_text()

    async with running(None, "--data-dir", tmp_path) as (node, anyone):
        assert await ann.at(anyone).now(prompt.game_id) == prompt
        moved = await ann.at(anyone).answer(prompt, first_move(prompt))
        assert "Another service" in await fails("serve", *FREE_PORTS, "--data-dir", tmp_path)
        node.process.kill()

    async with running(None, "--data-dir", tmp_path) as (_, anyone):
        assert await ann.at(anyone).now(prompt.game_id) == moved
    assert not (tmp_path / "postgres" / "postmaster.pid").exists()


async def test_a_node_under_nohup_outlives_its_terminal_and_revives_its_database(tmp_path):
    async with running(None, "--data-dir", tmp_path, patch=nohup) as (node, anyone):
        os.kill(node.process.pid, signal.SIGHUP)
        ann = await anyone.player("Ann")
        with PrivatePostgres(tmp_path, attach=True) as postgres:
            postgres.stop(immediate=True)
        await until(lambda: "database available" in node.err)
        assert (await ann.GetPlayer()).player.name == "Ann"
