import asyncio
import re
from functools import partial
from ipaddress import ip_network

import pytest

from citadels.services.api.service import Service, limits_of
from citadels.services.players.caller import Caller as Origin
from citadels.services.runtime.fairness import FairQueue, Party
from citadels.services.runtime.limits import BOT_MOVES, CALLS, IMPORTS, TABLE, Limits
from citadels.services.runtime.rates import Meter
from citadels.tables import seating
from citadels.tables.refusal import Refusal
from tests.postgres import sql
from tests.services.callers import Caller, Refused, WebCaller, refused
from tests.services.stages import abandoned_duel, lobby
from tests.waiting import until

PROXIES = (ip_network("127.0.0.0/8"), ip_network("10.0.0.0/8"))


def behind_proxy(caller, address):
    return type(caller)(caller.channel, caller.token, caller.id, [("x-forwarded-for", address)])


async def test_sizes_are_limited_on_both_ports(node):
    limits = {"message_bytes": 200, "record_bytes": 300, "name_length": 3, "page_size": 1}
    async with node(limits=limits) as anyone:
        for port in anyone, WebCaller(anyone.node.http_url):
            ann = await port.player("Ann")
            with refused("BAD_NAME", "3 characters"):
                await port.player("Anna")
            with refused("TOO_LARGE", "200 bytes"):
                await ann.CreateGame(seed="x" * 200)
            with refused("TOO_LARGE", "300 bytes"):
                await ann.ImportGame(record=b"x" * 300)
            with pytest.raises(Refused, match="RESOURCE_EXHAUSTED"):
                await ann.CreateGame(seed="x" * 5000)
            await lobby(ann), await lobby(ann)
            assert len((await ann.ListGames(page_size=50)).games) == 1


async def test_unfinished_games_are_limited_for_a_player_and_for_an_address(node):
    async with node(limits={"games_per_player": 1, "games_per_address": 2}) as anyone:
        ann, ben, eve = [await anyone.player(name) for name in ("Ann", "Ben", "Eve")]
        first, bens = await ann.CreateGame(request_id="r"), await lobby(ben)

        with refused("TOO_MANY_GAMES", "1 unfinished games for one player"):
            await lobby(ann)
        with refused("TOO_MANY_GAMES", "one player"):
            await ann.JoinGame(game_id=bens)
        with refused("TOO_MANY_GAMES", "2 unfinished games for one address"):
            await lobby(eve)
        assert await ann.CreateGame(request_id="r") == first
        await ann.CancelGame(game_id=first.game.id)
        assert await lobby(ann)


async def test_matched_tables_count_for_the_address_until_they_end(node, database_url):
    async with node(limits={"games_per_address": 2}) as anyone:
        ann, ben = await anyone.player("Ann"), await anyone.player("Ben")
        first = await ann.FindGame(time_limit={"seconds": 61})
        await ben.FindGame(time_limit={"seconds": 62})
        with refused("TOO_MANY_GAMES", "2 unfinished games for one address"):
            await ben.FindGame(time_limit={"seconds": 63})
        await ann.LeaveGame(game_id=first.game.id)
        await until(lambda: len(sql(database_url, "SELECT * FROM charges")) == 1)

        lost = "INSERT INTO charges SELECT %s, address, player FROM charges"  # as by a crash
        sql(database_url, lost, [first.game.id])
        assert await ben.FindGame(time_limit={"seconds": 63})
    assert "127.0.0.1" not in str(sql(database_url, "SELECT * FROM charges"))


async def test_what_a_player_stores_has_a_daily_allowance_on_all_nodes(node, database_url):
    limits = {"kilobytes_per_player": 100}
    async with node(limits=limits) as anyone:
        ann, ben = await anyone.player("Ann"), await anyone.player("Ben")
        game_id = await abandoned_duel(ben, ann)
        record = (await ann.ExportGame(game_id=game_id)).record
        for year in range(2100, 2200):
            try:
                await ann.ImportGame(record=re.sub(rb'"time":"\d+', b'"time":"%d' % year, record))
            except Refused:
                break
        assert 2105 < year < 2199
        with refused("RATE_LIMITED", "100 kB of games and messages a day for one player"):
            await lobby(ann)
        assert await lobby(ben)
        spent = "SELECT * FROM allowances WHERE full_at > now() + interval '23 hours 50 minutes'"
        await until(lambda: len(sql(database_url, spent)) == 2)

    async with node(limits=limits) as restarted:

        async def is_refused():
            say = ann.at(restarted).Say(game_id=game_id, text="Hi")
            [said] = await asyncio.gather(say, return_exceptions=True)
            await asyncio.sleep(0.2)
            return "100 kB" in str(said)

        await until(is_refused)


async def test_the_bots_of_all_an_organisers_tournaments_take_the_organisers_turns(
    node, monkeypatch
):
    parties, enter = set(), FairQueue.enter

    def noting(queue, party):
        if queue._each == BOT_MOVES.player:
            parties.add(party)
        return enter(queue, party)

    monkeypatch.setattr(FairQueue, "enter", noting)
    async with node(limits={"kilobytes_per_player": 100}) as anyone:
        ann, ben = await anyone.player("Ann"), await anyone.player("Ben")
        for _ in range(2):
            named = {"tournament_id": (await ann.CreateTournament(name="Cup")).tournament.id}
            await ann.JoinTournament(**named), await ben.JoinTournament(**named)
            await ann.StartTournament(**named)
            await ben.LeaveTournament(**named), await ann.LeaveTournament(**named)
        await until(lambda: parties)
        assert [party.player for party in parties] == [ann.id]
        with refused("RATE_LIMITED", "100 kB"):
            await ann.CreateTournament(name="Cup")


async def test_streams_are_limited_for_a_player_and_for_an_address(node):
    async with node(limits={"streams_per_player": 1, "streams_per_address": 2}) as anyone:
        ann = await anyone.player("Ann")
        game_id = await lobby(ann)
        await anext(anns := ann.updates(game_id))
        with refused("TOO_MANY_STREAMS", "1 open streams for one player"):
            await ann.replay(game_id)
        await anext(web := WebCaller(anyone.node.http_url).updates(game_id))
        with refused("TOO_MANY_STREAMS", "2 open streams for one address"):
            await anext(anyone.updates(game_id))

        await anns.aclose(), await web.aclose()
        while True:  # until the node has noticed both
            streams = [ann.updates(game_id), anyone.updates(game_id)]
            firsts = await asyncio.gather(*map(anext, streams), return_exceptions=True)
            await asyncio.gather(*(stream.aclose() for stream in streams))
            if not any(isinstance(first, Exception) for first in firsts):
                break


async def test_creating_and_importing_are_limited_for_each_address(node):
    limits = {"creations_per_minute": 3, "imports_per_minute": 1}
    async with node(limits=limits, trusted_proxies=PROXIES) as anyone:
        ann, ben = await anyone.player("Ann"), await anyone.player("Ben")
        record = (await ann.ExportGame(game_id=await abandoned_duel(ann, ben))).record
        await ann.ImportGame(record=record)

        for port in anyone, WebCaller(anyone.node.http_url):
            with refused("RATE_LIMITED", "3 new players and games a minute"):
                await port.player("Eve")
            with refused("RATE_LIMITED", "3 new players and games a minute"):
                await lobby(ann.at(port))
            with refused("RATE_LIMITED", "1 imports a minute"):
                await ann.at(port).ImportGame(record=record)
            assert await lobby(behind_proxy(ann.at(port), "192.0.2.7"))


async def test_after_too_many_wrong_codes_even_the_right_one_is_refused(node):
    async with node(limits={"guesses_per_minute": 2}) as anyone:
        ann = await anyone.player("Ann")
        made = await ann.CreateGame(options={"private": True})
        for _ in range(5):
            await anyone.GetGame(invite_code=made.invite_code)
        guesses = [anyone.GetGame(invite_code=f"BCDF-GHJ{digit}") for digit in range(2, 9)]
        reasons = [one.reason for one in await asyncio.gather(*guesses, return_exceptions=True)]

        assert reasons.count("GAME_NOT_FOUND") == 2
        with refused("RATE_LIMITED", "2 wrong invite codes"):  # nor is this proxy trusted
            await behind_proxy(anyone, "192.0.2.7").GetGame(invite_code=made.invite_code)
        assert await ann.GetGame(game_id=made.game.id, invite_code=made.invite_code)


async def test_coming_and_going_cannot_grow_a_game_for_ever(ann, ben, monkeypatch):
    monkeypatch.setattr(seating, "MAX_SEATINGS", 2)
    game_id = await lobby(ann)
    await ben.JoinGame(game_id=game_id)
    await ben.LeaveGame(game_id=game_id)
    with refused("TOO_LARGE", "2 times"):
        await ben.JoinGame(game_id=game_id)


async def test_games_and_players_that_fall_out_of_the_caches_play_on(node):
    async with node(limits={"cached_games": 1, "cached_players": 1}) as anyone:
        players = [await anyone.player(name) for name in ("Ann", "Ben")]
        games = [await lobby(one, bots=["greedy"], start_when_full=True) for one in players]
        seen = await asyncio.gather(*map(Caller.play, players, games))
        assert [updates[-1].game.seats[0].name for updates in seen] == ["Ann", "Ben"]
        assert seen[0] == await players[0].replay(games[0])


def test_a_rate_refills_evenly(monkeypatch):
    now = [1000.0]
    monkeypatch.setattr("citadels.services.runtime.rates.time", lambda: now[0])
    spend = partial(
        Meter(Limits.named({"imports_per_address": 7}), b"").spend, IMPORTS, Party("here")
    )
    for _ in range(7):
        spend()
    with pytest.raises(Refusal, match="Try again in 9 s"):
        spend()
    now[0] += 9
    spend()
    with pytest.raises(Refusal):
        spend()


def test_every_call_names_a_limit_and_one_that_stores_names_a_rate():
    services = Service.__subclasses__()
    assert len(services) > 10
    for service in services:
        for method in service.DESCRIPTOR.methods:
            named = limits_of(service.handler(service, method))
            assert named, f"{method.name} needs @limit"
            if not method.GetOptions().idempotency_level:  # it is not NO_SIDE_EFFECTS
                assert named != (CALLS,), f"{method.name} needs a Rate"


def test_every_limit_leaves_room_for_others_at_a_players_address():
    assert [name for name, limit in TABLE.items() if limit.address < 2 * limit.player] == []


def test_raising_one_figure_raises_the_other_and_lowering_one_does_not():
    assert Limits.named({"imports_per_minute": 1200}).of(IMPORTS) == (600, 1200)
    assert Limits.named({"imports_per_player": 1}).of(IMPORTS) == (1, 120)


async def test_chat_is_limited_for_a_player_and_for_the_guests_of_an_address(node):
    limits = {"chats_per_player": 2, "chats_per_address": 3}
    async with node(limits=limits, trusted_proxies=PROXIES) as anyone:
        ann, ben = await anyone.player("Ann"), await anyone.player("Ben")
        said = {"game_id": await lobby(ann), "text": "Hello"}
        await ann.Say(**said), await ann.Say(**said)
        with refused("RATE_LIMITED", "2 messages a minute for one player"):
            await behind_proxy(ann, "192.0.2.7").Say(**said)
        await ben.Say(**said)
        with refused("RATE_LIMITED", "3 messages a minute from one address"):
            await ben.Say(**said)
        assert await behind_proxy(ben, "192.0.2.7").Say(**said)


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "address"),
    [
        ("192.0.2.1:5", "198.51.100.1", "192.0.2.1"),
        ("127.0.0.1:5", "", "127.0.0.1"),
        ("127.0.0.1:5", "nonsense", "127.0.0.1"),
        ("127.0.0.1:5", "192.0.2.9, nonsense", "127.0.0.1"),
        ("127.0.0.1:5", "192.0.2.9, 198.51.100.1, 10.0.0.2", "198.51.100.1"),
        ("[::ffff:127.0.0.1]:5", "198.51.100.1", "198.51.100.1"),
        ("127.0.0.1:5", "198.51.100.1:4711, 10.0.0.2:80", "198.51.100.1"),
        ("127.0.0.1:5", "[2001:db8::1]:4711", "2001:db8::/64"),
        ("127.0.0.1:5", "2001:db8:0:7::1:2", "2001:db8:0:7::/64"),
        ("[2001:db8::1:2]:5", "", "2001:db8::/64"),
    ],
)
def test_an_address_is_the_nearest_hop_that_is_not_trusted(peer, forwarded_for, address):
    assert Origin(None, peer, PROXIES, forwarded_for).address == address
