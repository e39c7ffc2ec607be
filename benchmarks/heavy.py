"""Callers that ask too much of a node, and ignore its retry delays. Each runs as a process."""

import asyncio
import base64
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import grpc

from benchmarks import hoarders
from benchmarks.target import Target, Work
from benchmarks.wires import Wires
from citadels.client import Client
from citadels.v1 import game_pb2, lobby_pb2, replay_pb2
from citadels.v1.setup_pb2 import Position, SeatPosition
from citadels.v1.table_pb2 import TableOptions

_LIFETIME = 60  # seconds, should nothing end the process
_IMPORT = "/citadels.v1.ReplayService/ImportGame"
_MOVE = "/citadels.v1.GameService/MakeMove"


async def past_revisions(node: Target) -> list[Work]:
    last = (await node.client.get_game(node.long_game)).update.revision
    request = game_pb2.GetGameRequest(game_id=node.long_game, revision=last - 1)
    return [node.call("/citadels.v1.GameService/GetGame", request.SerializeToString())] * 400


async def wordy_json(node: Target) -> list[Work]:
    text = b'{"record": "%b"}' % base64.b64encode(b"x" * 6_000_000)
    lists = b'{"record": [%b0]}' % (b"[]," * 2_700_000)
    tokens = "", node.client.token
    return [node.post(_IMPORT, body, t, zipped=True) for body in (text, lists) for t in tokens]


async def huge_requests(node: Target, *, zipped: bool) -> list[Work]:
    body, token = b" " * 15_000_000, node.client.token
    ways = [
        send(path, body, sender, zipped=zipped)
        for send in (node.call, node.post)
        for path, sender in [(_IMPORT, ""), (_IMPORT, token), (_MOVE, ""), (_MOVE, token)]
    ]
    return (ways * 13)[:100]


async def costly_bots(node: Target) -> list[Work]:
    cards = ["palace", "cathedral", "fortress", "town_hall", "castle"] * 86
    rich = SeatPosition(gold=1000)
    position = Position(seats=[SeatPosition(characters=["cardinal"], hand=cards), rich, rich, rich])
    for seat, character in zip(position.seats[1:], ["king", "merchant", "warlord"], strict=True):
        seat.characters.append(character)
    options = TableOptions(bots=["greedy"] * 4, host_only=True, start_when_full=True)
    options.bot_pace.SetInParent()
    request = lobby_pb2.CreateGameRequest(position=position, options=options)
    create = partial(node.ask, "LobbyService/CreateGame", request, node.client.token)
    await create()

    async def start_another() -> None:
        with suppress(grpc.aio.AioRpcError):
            await create()
        await asyncio.sleep(1)

    return [start_another] * 200


async def idle_connections(node: Target) -> list[Work]:
    half = f"POST {_MOVE} HTTP/1.1\r\nhost: node\r\ncontent-length: 100\r\n\r\n{{".encode()
    return [partial(node.send, b""), partial(node.send, half)] * 400


async def large_imports(node: Target) -> list[Work]:
    record = await node.client.export_game(node.long_game)
    records = [record] * 60 + [record.replace(b"\n", b"\n" * 3_000_000, 1)]
    imports = []
    for one in records:  # a player's record is stored only once
        await node.client.create_player("Importer")
        request = replay_pb2.ImportGameRequest(record=one).SerializeToString()
        imports.append(node.call(_IMPORT, request, node.client.token))
    return imports[::-1]


CALLERS: dict[str, tuple[str, Callable[[Target], Awaitable[list[Work]]]]] = {
    "history": ("400 calls for a past revision of a long game", past_revisions),
    "json": ("Imports of 8 MB of gzipped JSON", wordy_json),
    "huge": ("100 requests of 15 MB, on both ports", partial(huge_requests, zipped=False)),
    "zipped": ("The same, gzipped", partial(huge_requests, zipped=True)),
    "bots": ("200 bot games at pace 0, with a hand of 430 cards", costly_bots),
    "idle": ("800 HTTP connections with no request, or half of one", idle_connections),
    "imports": ("60 imports of a long game, and one of blank lines", large_imports),
    "redated": ("One record imported again and again, with other dates", hoarders.redated_imports),
    "rooms": ("1,000 unread streams of a game with full chat rooms", hoarders.unread_chat),
    "feed": ("2,000 unread streams at different places in the feed", hoarders.unread_feed),
    "talk": ("Ten people who chat before 1,000 spectators", hoarders.talkers),
    "guests": ("400 guests who chat as fast as they may", hoarders.chatting_guests),
    "tournaments": ("600 tournaments of bots at pace 0", hoarders.bot_tournaments),
    "matched": ("500 guests who each wait at five matched tables", hoarders.matched_tables),
}


async def _repeat(work: Work) -> None:
    while True:
        with suppress(grpc.aio.AioRpcError, OSError):
            await work()


async def _main(name: str, address: str, http: str, long_game: str) -> None:
    async with Wires(address) as wires, Client(address) as client:
        await client.create_player("Heavy")
        works = await CALLERS[name][1](
            Target(wires, wires.connect().channel, http, long_game, client)
        )
        print("ready", flush=True)
        await asyncio.wait_for(asyncio.gather(*map(_repeat, works)), _LIFETIME)


if __name__ == "__main__":
    asyncio.run(_main(*sys.argv[1:]))
