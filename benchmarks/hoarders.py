"""Heavy callers that make a node hold, send or store much, with calls that are each cheap."""

import asyncio
import re
from datetime import timedelta
from functools import partial
from itertools import count
from typing import Any

from google.protobuf.duration_pb2 import Duration

from benchmarks.target import Target, Work
from benchmarks.wires import UPDATE_TAG, bearer, in_batches
from citadels.v1 import chat_pb2, feed_pb2, game_pb2, lobby_pb2, replay_pb2, tournament_pb2
from citadels.v1.setup_pb2 import Setup

_LONGEST_MESSAGE = "🏰" * 500
_STREAMS_ON_A_SOCKET = 50
# Otherwise gRPC would take megabytes of a stream that nobody reads, and spare the node.
_SMALL_WINDOW = ("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 4096)
_held: list[Any] = []  # calls that would otherwise be cancelled


async def unread_chat(node: Target) -> list[Work]:
    host, *others = await node.guests(14)
    request = lobby_pb2.CreateGameRequest(setup=Setup(seats=7))
    game_id = (await node.ask("LobbyService/CreateGame", request, host)).game.id
    for token in others[:6]:
        await node.ask("LobbyService/JoinGame", lobby_pb2.JoinGameRequest(game_id=game_id), token)
    said = chat_pb2.SayRequest(game_id=game_id, text=_LONGEST_MESSAGE)
    await in_batches(node.ask("ChatService/Say", said, token) for token in [host, *others] * 29)
    watch = game_pb2.WatchGameRequest(game_id=game_id)
    return [partial(_hold, node, "GameService/WatchGame", [watch] * 1000)]


async def unread_feed(node: Target) -> list[Work]:
    requests = [feed_pb2.WatchFeedRequest(after_position=position) for position in range(2000)]
    return [partial(_hold, node, "FeedService/WatchFeed", requests)]


async def _hold(node: Target, call: str, requests: list[Any]) -> None:
    for number, request in enumerate(requests):
        if number % _STREAMS_ON_A_SOCKET == 0:
            channel = node.wires.connect(*_SMALL_WINDOW).channel
        _held.append(channel.unary_stream(f"/citadels.v1.{call}")(request.SerializeToString()))
    await asyncio.Future()


async def talkers(node: Target) -> list[Work]:
    game_id = (await node.client.create_game()).game.id
    watch = game_pb2.WatchGameRequest(game_id=game_id).SerializeToString()

    async def listen(call: Any) -> None:
        async for _ in call:
            pass

    async def join() -> None:
        call = node.wires.connect().watch_game(watch, metadata=bearer(""))
        assert (await anext(aiter(call))).startswith(UPDATE_TAG)
        _held.append(asyncio.create_task(listen(call)))

    async def talk(token: str, first: float) -> None:
        await asyncio.sleep(first)
        await node.ask("ChatService/Say", chat_pb2.SayRequest(game_id=game_id, text="Hi"), token)
        await asyncio.sleep(2 - first)

    await in_batches(join() for _ in range(1000))
    return [partial(talk, token, n / 5) for n, token in enumerate(await node.guests(10))]


async def bot_tournaments(node: Target) -> list[Work]:
    async def start(organiser: str, entrants: list[str]) -> None:
        request = tournament_pb2.CreateTournamentRequest(
            name="Cup", rounds=20, setup=Setup(seats=7)
        )
        request.bot_pace.FromTimedelta(timedelta())
        made = await node.ask("TournamentService/CreateTournament", request, organiser)
        named = {"tournament_id": made.tournament.id}
        for token in entrants:
            join = tournament_pb2.JoinTournamentRequest(**named)
            await node.ask("TournamentService/JoinTournament", join, token)
        begin = tournament_pb2.StartTournamentRequest(**named)
        await node.ask("TournamentService/StartTournament", begin, organiser)
        for token in entrants:  # which leaves their seats to bots
            leave = tournament_pb2.LeaveTournamentRequest(**named)
            await node.ask("TournamentService/LeaveTournament", leave, token)

    async def start_twenty(pair: list[str]) -> None:
        for _ in range(20):
            await start(pair[0], pair)
        await asyncio.Future()

    return [partial(start_twenty, await node.guests(2)) for _ in range(30)]


async def chatting_guests(node: Target) -> list[Work]:
    async def chat(token: str) -> Work:
        made = await node.ask("LobbyService/CreateGame", lobby_pb2.CreateGameRequest(), token)
        said = chat_pb2.SayRequest(game_id=made.game.id, text=_LONGEST_MESSAGE)
        return partial(node.ask, "ChatService/Say", said, token)

    return await in_batches(map(chat, await node.guests(400)))


async def matched_tables(node: Target) -> list[Work]:
    limits = count(60)

    async def seek(token: str) -> None:
        request = lobby_pb2.FindGameRequest(time_limit=Duration(seconds=next(limits)))
        await node.ask("LobbyService/FindGame", request, token)

    return [partial(seek, token) for token in await node.guests(500)]


async def redated_imports(node: Target) -> list[Work]:
    record, years = await node.client.export_game(node.long_game), count(2100)

    async def import_again() -> None:
        redated = re.sub(rb'"time":"\d+', b'"time":"%d' % next(years), record)
        request = replay_pb2.ImportGameRequest(record=redated)
        await node.ask("ReplayService/ImportGame", request, node.client.token)

    return [import_again] * 2
