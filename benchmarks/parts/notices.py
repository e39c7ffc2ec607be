"""An ordinary player, while many notices fall due together."""

import asyncio
import base64
import os
import time

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from benchmarks import stock
from benchmarks.figures import Figure, percentile
from benchmarks.matches import lay, lay_watched
from benchmarks.rig import Miscount, Rig
from benchmarks.scripts import long_script, script
from benchmarks.wires import Wires, bearer, in_batches
from citadels.v1.account_pb2 import SubscribePushRequest
from citadels.v1.account_pb2_grpc import AccountServiceStub

_NOTICES = int(os.environ.get("CITADELS_BENCH_NOTICES", 1000))
_REPLY_SECONDS = 0.2  # that the push service takes
_PAUSE, _PATIENCE = 0.05, 180


async def measure(rig: Rig) -> list[Figure]:
    received: list[bytes] = []

    async def push_service(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
        await asyncio.sleep(_REPLY_SECONDS)
        received.append(head.split()[1])
        writer.write(b"HTTP/1.1 201 Created\r\ncontent-length: 0\r\nconnection: close\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(push_service, "127.0.0.1", 0, backlog=1000) as service:
        origin = f"http://127.0.0.1:{service.sockets[0].getsockname()[1]}"
        with rig.node(f"--push-hosts={origin}") as node:
            async with Wires(node.address) as wires:
                game_ids = await _waiting_games(rig, wires, origin)
                player = await lay_watched(wires, long_script())
                meter, began, delays = node.meter(), time.perf_counter(), []
                rig.sql("UPDATE games SET due_ms = 0 WHERE game_id = ANY(%s)", game_ids)
                with rig.profiled(node):
                    while len(received) < _NOTICES and time.perf_counter() < began + _PATIENCE:
                        sent = await player.move()
                        delays.append(time.perf_counter() - sent)
                        await asyncio.sleep(_PAUSE)
                used = meter.read()
    if not len(received) == len(set(received)) == _NOTICES:
        raise Miscount(f"{len(received)} notices went to {len(set(received))} of {_NOTICES}.")
    p99 = 1000 * percentile(delays, 99)
    return [
        Figure("notices_s", f"Sending {_NOTICES:,} that fall due together", used.wall, "s", 60),
        Figure("notices_p99_ms", "A move meanwhile, p99", p99, "ms", 100),
        Figure("notice_cpu_ms", "CPU for each", 1000 * used.cpu / _NOTICES, "ms", detail=True),
    ]


async def _waiting_games(rig: Rig, wires: Wires, origin: str) -> list[str]:
    """Games that no node has in memory, whose players have each subscribed a device."""
    match = await lay(wires, script(0))
    await match.play(len(match.script.moves) // 2)
    copies = stock.copies_with_own_players(rig, match, _NOTICES)
    rig.sql("UPDATE games SET due_ms = NULL")
    key = ec.generate_private_key(ec.SECP256R1()).public_key()
    point = key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    p256dh, auth = (base64.urlsafe_b64encode(one).decode() for one in (point, os.urandom(16)))
    accounts = AccountServiceStub(wires.connect().channel)

    async def subscribe(token: str, number: int) -> None:
        request = SubscribePushRequest(endpoint=f"{origin}/{number}", p256dh=p256dh, auth=auth)
        await accounts.SubscribePush(request, metadata=bearer(token))

    tokens = [player.token for copy in copies for player in copy.players]
    await in_batches(subscribe(token, number) for number, token in enumerate(tokens))
    stock.tidy(rig)
    return [copy.game_id for copy in copies]
