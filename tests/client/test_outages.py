import asyncio
import logging
import ssl

import grpc
import pytest
import trustme
from grpc import StatusCode

from citadels.client import CitadelsError, Client
from citadels.v1.table_pb2 import END_REASON_FINISHED
from tests.client.tables import against_a_bot, answer, finished
from tests.postgres import free_port
from tests.relay import Relay
from tests.servers import serving


async def test_a_game_goes_on_through_a_killed_server(database_url, caplog):
    caplog.set_level(logging.INFO, "citadels.client")
    seen, outage = [], asyncio.Event()

    async def play(client, game_id):
        async for update in client.watch_game(game_id, after_revision=0):
            seen.append(update)
            if update.revision == 20:
                first.kill()
                asyncio.get_running_loop().call_later(0.3, outage.set)
            await answer(client, update)

    with serving(database_url) as first:
        async with Client(first.address) as client:
            playing = asyncio.create_task(play(client, (await against_a_bot(client)).game_id))
            await outage.wait()
            with serving(database_url, port=first.port):
                await playing
                assert seen == [update async for update in client.replay_game(seen[0].game_id)]
    assert seen[-1].game.end_reason == END_REASON_FINISHED
    assert caplog.messages[-1].endswith("is back.")


async def test_a_game_whose_reply_was_lost_is_made_once(relay, relayed):
    player = await relayed.create_player("Ada")
    relay.lose_reply(holding=player.id)
    created = await relayed.create_game()
    assert relay.lost_replies == 1
    assert [game.id async for game in relayed.list_games(mine=True)] == [created.game.id]


async def test_a_move_whose_reply_was_lost_is_made_once(relay, relayed):
    update = await against_a_bot(relayed)
    relay.lose_reply(holding="picked")
    made = await relayed.make_move(update, update.view.prompt.offers[0].move)
    assert relay.lost_replies == 1
    assert made.revision == update.revision + 1


async def test_a_call_that_is_unsafe_to_repeat_is_sent_once(relay, relayed):
    await relayed.create_player("Ada")
    game_id = (await relayed.create_game()).game.id
    relay.lose_reply(holding="greedy")
    with pytest.raises(CitadelsError, match="may or may not have been made"):
        await relayed.add_bot(game_id)
    seats = (await relayed.get_game(game_id)).update.game.seats
    assert [seat.bot for seat in seats if seat.bot] == ["greedy"]


async def test_a_cut_replay_has_no_gap_or_repeat(relay, relayed):
    last = await finished(relayed)
    relay.lose_reply(holding="first_complete")
    revisions = [update.revision async for update in relayed.replay_game(last.game_id)]
    assert relay.lost_replies == 1
    assert revisions == list(range(1, last.revision + 1))


async def test_a_silent_connection_is_replaced(relay, client):
    await client.create_player("Ada")
    game_id = (await client.create_game()).game.id
    async with Client(relay.address, timeout=1) as spectator:
        updates = spectator.watch_game(game_id)
        first = await anext(updates)
        relay.freeze()
        await client.cancel_game(game_id)
        assert [update.revision async for update in updates] == [first.revision + 1]


async def test_patience_ends(relay):
    async with Client(relay.address, patience=0.2) as client:
        await client.get_catalog()
        relay.refusing = True
        relay.cut()
        with pytest.raises(CitadelsError, match=r"has not answered for 0\.2 seconds") as lost:
            await client.get_catalog()
    assert (lost.value.code, lost.value.reason) == (StatusCode.UNAVAILABLE, "UNREACHABLE")


async def test_a_server_that_was_never_reached_is_not_waited_for():
    address = f"127.0.0.1:{free_port()}"
    async with Client(address, patience=1e6) as client:
        with pytest.raises(
            CitadelsError, match=f"{address}. Check that it runs.*Connection refused"
        ):
            await anext(client.watch_game("any"))


async def test_the_web_port_is_named_as_a_likely_mistake(server):
    async with Client(f"127.0.0.1:{server.http_port}") as client:
        with pytest.raises(CitadelsError, match="that this is its gRPC port"):
            await client.get_catalog()


async def test_a_server_that_lacks_a_call_is_named_as_an_older_one():
    bare = grpc.aio.server()
    port = bare.add_insecure_port("127.0.0.1:0")
    await bare.start()
    try:
        async with Client(f"127.0.0.1:{port}") as client:
            with pytest.raises(CitadelsError, match="an older release"):
                await client.get_best_game()
    finally:
        await bare.stop(0)


async def test_tls_trusts_only_the_given_authority(server, tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("localhost").configure_cert(context)
    context.set_alpn_protocols(["h2"])
    authority.cert_pem.write_to_path(pem := tmp_path / "ca.pem")
    (empty := tmp_path / "empty.pem").write_text("nothing")
    async with Relay(server.address, tls=context) as relay:
        async with Client(f"localhost:{relay.port}", ca_file=pem) as client:
            assert (await client.get_catalog()).language == "en"
        for address, settings, cause in [
            (
                f"localhost:{relay.port}",
                {"tls": True},
                "CERTIFICATE_VERIFY_FAILED|certificate verify failed",
            ),
            (relay.address, {"ca_file": pem}, "(?i)peer name|hostname"),
            (relay.address, {"ca_file": empty}, "security"),
            (relay.address, {}, "whether it takes TLS"),
            (server.address, {"tls": True}, "(?i)handshake"),
        ]:
            async with Client(address, **settings) as client:
                with pytest.raises(CitadelsError, match=cause):
                    await client.get_catalog()
