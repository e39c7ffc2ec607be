import asyncio
import re
import uuid

import pytest

from citadels.eventstore import Database, Hints
from citadels.services.games.access import Access
from citadels.services.players import directory
from tests.postgres import sql
from tests.services.callers import Caller, refused
from tests.services.stages import duel, first_move, lobby
from tests.waiting import until


@pytest.fixture
def player_queries(monkeypatch):
    """The queries of players and devices, without the background's writes that consult them."""
    seen, execute = [], Database.execute

    async def counted(self, statement, *more, **options):
        if re.match(r"(?s)SELECT .*FROM (players|devices)", str(statement)):
            seen.append(statement)
        return await execute(self, statement, *more, **options)

    monkeypatch.setattr(Database, "execute", counted)
    return seen


async def test_a_lost_reply_to_a_new_token_is_had_again_with_the_same_request(anyone, ann):
    request_id = str(uuid.uuid4())
    first, *again = await asyncio.gather(
        *[ann.ReplaceToken(request_id=request_id) for _ in range(3)]
    )
    assert again == [first, first]
    assert await ann.ReplaceToken(request_id=request_id) == first
    renewed = Caller(anyone.channel, first.token)
    assert (await renewed.GetPlayer()).player.id == ann.id

    for guess in "", str(uuid.uuid4()):
        with refused("TOKEN_INVALID"):
            await ann.ReplaceToken(request_id=guess)
    with refused("BAD_REQUEST", "16"):
        await renewed.ReplaceToken(request_id="1")
    with refused("TOKEN_MISSING"):
        await anyone.ReplaceToken(request_id=request_id)
    await renewed.ReplaceToken()
    with refused("TOKEN_INVALID"):
        await ann.ReplaceToken(request_id=request_id)


async def test_of_two_replacements_that_race_one_wins(ann):
    calls = [ann.ReplaceToken(request_id=str(uuid.uuid4())) for _ in range(2)]
    outcomes = await asyncio.gather(*calls, return_exceptions=True)
    [token] = [outcome.token for outcome in outcomes if not isinstance(outcome, Exception)]
    assert (await Caller(ann.channel, token).GetPlayer()).player.id == ann.id


@pytest.mark.parametrize("call", ["WatchGame", "ReplayGame"])
async def test_a_token_replaced_as_its_stream_opens_gets_nothing(ann, ben, monkeypatch, call):
    game_id, find = await duel(ann, ben), Access.game

    async def slow_find(*arguments):
        await ann.ReplaceToken()
        return await find(*arguments)

    monkeypatch.setattr(Access, "game", slow_find)
    with refused("TOKEN_INVALID"):
        await anext(getattr(ann, call)(game_id=game_id))


async def test_a_replaced_token_ends_on_another_node_with_no_hint(node, monkeypatch, database_url):
    monkeypatch.setattr(Hints, "_heard", lambda *_: None)
    monkeypatch.setattr(directory, "POLL_SECONDS", 0.05)
    async with node() as one, node() as other:
        ann, ben = await one.player("Ann"), await one.player("Ben")
        stream = ann.at(other).updates(await duel(ann, ben))
        asked = await anext(stream)
        renewed = Caller(other.channel, (await ann.ReplaceToken()).token)

        with refused("TOKEN_INVALID"):
            await anext(stream)
        with refused("TOKEN_INVALID"):
            await ann.at(other).answer(asked, first_move(asked))
        assert (await renewed.answer(asked, first_move(asked))).seat == 1

        monkeypatch.setattr(directory, "_KEPT_SECONDS", 0)
        await until(lambda: not sql(database_url, "SELECT * FROM player_changes"))


async def test_a_new_token_works_at_once_on_a_node_that_has_not_heard_of_it(node, monkeypatch):
    monkeypatch.setattr(Hints, "_heard", lambda *_: None)
    monkeypatch.setattr(directory, "POLL_SECONDS", 3600)
    async with node() as one, node() as other:
        ann = await one.player("Ann")
        await ann.at(other).GetPlayer()
        renewed = Caller(other.channel, (await ann.ReplaceToken()).token)
        assert (await renewed.GetPlayer()).player.id == ann.id


async def test_a_new_name_reaches_open_streams_for_a_few_queries(anyone, ann, ben, player_queries):
    game_id = await duel(ann, ben)
    watchers = [await anyone.player(f"Watcher {n}") for n in range(30)]
    streams = [watcher.WatchGame(game_id=game_id) for watcher in watchers]
    await asyncio.gather(*map(anext, streams))
    asked = await ann.now(game_id)
    player_queries.clear()

    await ben.RenamePlayer(name="Benedict")
    told = await asyncio.gather(*map(anext, streams))
    await ann.answer(asked, first_move(asked))
    shown = await asyncio.gather(*map(anext, streams))

    assert {one.game.seats[1].name for one in told} == {"Benedict"}
    assert {one.update.game.seats[1].name for one in shown} == {"Benedict"}
    assert len(player_queries) <= 5


async def test_meeting_another_node_checks_no_token_again(node, player_queries):
    async with node() as one:
        ann, ben = await one.player("Ann"), await one.player("Ben")
        game_id = await lobby(ann)
        stream = ann.updates(game_id)
        await anext(stream)
        async with node() as other:
            await ben.at(other).JoinGame(game_id=game_id)
            await anext(stream)
            player_queries.clear()
            async with node():
                await ben.at(other).LeaveGame(game_id=game_id)
                await anext(stream)
    assert len(player_queries) == 1  # Ben's token, for his call
