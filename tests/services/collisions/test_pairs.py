"""Meetings of features that the two grids have no cell for."""

import asyncio
import random
from functools import partial

from citadels.eventstore import Hints
from citadels.services.feed import memberships
from citadels.services.games import access
from citadels.services.node.maintenance import Maintenance
from citadels.services.players import departures, directory
from citadels.services.players.former_players import FormerPlayers
from citadels.services.tournaments.pruning import OldTournaments
from tests.postgres import sql
from tests.replicas import back_up, restore
from tests.services.callers import Caller, choose, refused
from tests.services.chat.test_chat import changes
from tests.services.feed.test_player_stream import following
from tests.services.ratings.results import RATED, all_counted
from tests.services.stages import abandoned_duel, duel, lobby
from tests.services.tournaments.test_running import Cup
from tests.waiting import until

SLOW_BOTS = {"bot_pace": {"seconds": 60}}
SECRET = "correct horse"


async def held(caller, game_id):
    """The players whose seats bots hold."""
    seats = (await caller.now(game_id)).game.seats
    return [seat.player_id for seat in seats if seat.player_id and seat.bot]


def everything_in(url):
    tables = sql(url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    rows = " UNION ALL ".join(f'SELECT CAST(t AS text) FROM "{name}" AS t' for (name,) in tables)
    return str(sql(url, rows)).lower()


async def test_an_organiser_neither_gains_nor_dodges_a_loss_by_removing_a_rated_opponent(
    ann, ben, eve
):
    cup = await Cup.of(ann, ann, eve, rated=True)
    [game_id] = (await cup.start()).game_ids
    await ann.RemoveEntrant(**cup.named, player_id=eve.id)
    results = {one.forfeit: one.rating_change for one in (await ann.now(game_id)).game.results}
    assert results[True] < 0 == results[False]

    cup = await Cup.of(ann, ann, ben, rated=True)
    [game_id] = (await cup.start()).game_ids
    while (now := await ann.now(game_id)).view.round < 2:
        mover = ann if now.view.prompt.offers else ben
        asked = await mover.now(game_id)
        await mover.answer(asked, choose(asked, random.Random(0)))
    await ann.RemoveEntrant(**cup.named, player_id=ben.id)
    assert await held(ann, game_id) == []


async def test_a_removed_entrants_stream_of_another_table_ends_on_another_node(
    node, anyone, ann, ben, monkeypatch
):
    monkeypatch.setattr(access, "_TOURNAMENT_SECONDS", 0)
    others = {one.id: one for one in [await anyone.player(name) for name in "ABC"]}
    cup = await Cup.of(ann, ben, *others.values(), private=True)
    [table] = [one for one in (await cup.start()).tables if ben.id not in one.player_ids]
    async with node() as other:
        stream = ben.at(other).updates(table.game_id, invite_code=cup.code)
        await anext(stream)
        await ann.RemoveEntrant(**cup.named, player_id=ben.id)
        await others[table.player_ids[0]].LeaveGame(game_id=table.game_id)
        with refused("GAME_NOT_FOUND"):
            await anext(stream)


async def test_nobody_hosts_a_tournaments_table_and_its_rematch_is_no_part_of_it(mod, ann, ben):
    cup = await Cup.of(ann, ann, ben, rounds=1, private=True)
    [game_id] = (await cup.start()).game_ids
    for call in ann.CancelGame, ann.ReplaceWithBot, ann.ClearSeat, ann.BarPlayer, ann.AddBot:
        with refused("NOT_HOST"):
            await call(game_id=game_id)
    await mod.AbortGame(game_id=game_id)
    await cup.until(lambda now: now.finished)

    record = (await ann.ExportGame(game_id=game_id)).record
    for game in (
        (await ben.RematchGame(game_id=game_id)).game,
        (await ben.ForkGame(game_id=game_id, revision=4)).game,
        (await ben.ImportGame(record=record)).game,
    ):
        assert (game.tournament_id, game.private) == ("", True)
        with refused("GAME_NOT_FOUND"):
            await mod.GetGame(game_id=game.id, invite_code=cup.code)


async def test_a_moderator_has_no_edge_in_its_own_rated_game(mod, ann, ben, eve):
    own, other = await duel(mod, ann, seed="", **RATED), await duel(ann, ben, seed="", **RATED)
    await eve.Say(game_id=own, text="Take the King")
    assert not (await mod.InspectChat(game_id=own)).messages
    with refused("STILL_SECRET"):
        await mod.now(own, perspective={"seat": 2})
    with refused("RATED_GAME", "another moderator"):
        await mod.AbortGame(game_id=own)
    await mod.AbortGame(game_id=other)
    assert [act.game_id for act in (await mod.ListActs()).acts] == [other, ""]


async def test_a_moderator_has_no_edge_in_their_own_tournament(anyone, mod, ann, ben, eve):
    cup = await Cup.of(ann, mod, ann, ben, eve)
    tables = (await cup.start()).tables
    own, other = sorted(tables, key=lambda table: mod.id not in table.player_ids)
    [rival] = set(own.player_ids) - {mod.id}
    with refused("RATED_GAME", "entered this tournament"):
        await mod.AbortGame(game_id=other.game_id)
    for entrant in rival, *other.player_ids:
        with refused("RATED_GAME", "running tournament"):
            await mod.SetBanned(player=entrant, banned=True)
    await mod.SetMuted(player=rival, muted=True)
    await mod.LeaveTournament(**cup.named)  # they could join again
    with refused("RATED_GAME", "running tournament"):
        await mod.SetBanned(player=rival, banned=True)
    await ann.CancelTournament(**cup.named)
    await mod.SetBanned(player=rival, banned=True)


async def test_a_moderator_bans_an_opponent_only_after_their_rated_game(mod, ann, ben, eve):
    await Cup.of(ben, mod, ann)  # not started
    await (await Cup.of(ann, mod, eve)).start()  # Ann only organises it
    await (await Cup.of(mod, ann, ben)).start()  # and the moderator this one
    game_id = await duel(mod, ann, seed="", **RATED)
    with refused("RATED_GAME", "against this player"):
        await mod.SetBanned(player=ann.id, banned=True)
    await mod.Resign(game_id=game_id)
    await mod.SetBanned(player=ann.id, banned=True)


async def test_voiding_a_player_does_not_undo_the_moderators_own_loss(mod, ann, ben, settled):
    games = []
    for loser in mod, ben:
        games.append(await duel(ann, loser, seed="", **RATED))
        await loser.Resign(game_id=games[-1])
    await mod.VoidPlayer(player=ann.id)
    await settled()
    assert [(await ann.now(one)).game.voided for one in games] == [False, True]


async def test_a_pruned_games_void_does_not_pass_to_the_same_request_made_again(
    mod, ann, ben, operator, settled
):
    async def lost():
        options = {"start_when_full": True, **RATED}
        request = {"setup": {"seats": 2}, "options": options, "request_id": "daily"}
        [game_id] = {(await ann.CreateGame(**request)).game.id for _ in range(2)}
        await ben.JoinGame(game_id=game_id)
        return (await ann.Resign(game_id=game_id)).game

    await mod.VoidGame(game_id=(await lost()).id)
    await settled()
    assert await operator.prune(-60_000, dry_run=False) == 1
    await lost()
    await settled()
    assert (await ann.GetProfile()).profile.games == 1


async def test_a_tournament_made_again_after_a_prune_takes_no_old_result(ann, ben, database):
    tables = set()
    for _ in range(2):
        cup = await Cup.of(ann, ann, ben, rounds=1, request_id="weekly")
        [game_id] = (await cup.start()).game_ids
        tables.add(game_id)
        await ben.Resign(game_id=game_id)
        await cup.until(lambda now: now.finished)
        assert await OldTournaments(database).prune(2**45) == 1
    assert len(tables) == 2


async def test_a_players_stream_tells_once_of_a_brief_game_on_a_node_that_sent_no_hint(
    node, monkeypatch
):
    monkeypatch.setattr(Hints, "_heard", lambda *_: None)
    monkeypatch.setattr(memberships.Memberships, "_refresh", lambda *_: asyncio.sleep(0))
    monkeypatch.setattr(memberships, "SWEEP_SECONDS", 0.05)
    async with node() as one, node() as other:
        ann, ben = await one.player("Ann"), await one.player("Ben")
        await abandoned_duel(ann, ben)
        async with following(ben.at(other)) as seen:
            for host in ann.at(other), ann:
                game_id = await abandoned_duel(host, ben.at(host))
                await seen.until(partial(seen.ended, game_id))
                assert [*seen.games] == [game_id]
                seen.games.clear()


async def test_a_ban_gives_up_seeks_and_invitations_and_keeps_the_player_out(mod, ann, ben):
    invited = await lobby(ann, invited=[ben.id])
    sought = (await ben.FindGame()).game.id
    await ann.FindGame()
    await mod.SetBanned(player=ben.id, banned=True)
    for game_id in invited, sought:
        assert ben.id not in str((await ann.now(game_id)).game)
    with refused("PLAYER_NOT_FOUND"):
        await ann.InvitePlayer(game_id=invited, player_id=ben.id)


async def test_an_imposed_name_shows_in_standings_invitations_chat_and_profiles(mod, ann, ben):
    await ben.RenamePlayer(name="Insult")
    cup, game_id = await Cup.of(ben, ben), await lobby(ann, invited=[ben.id])
    await ben.Say(game_id=game_id, text="Hello")

    async def shown():
        return [
            str(await cup.now()),
            str(await ann.ListTournaments()),
            str(await ann.now(game_id)),
            str(await mod.ListMessages(game_id=game_id)),
            str(await ann.GetProfile(player_id=ben.id)),
            str([one async for one in ann.WatchFeed(no_follow=True)]),
        ]

    assert all("Insult" in text for text in await shown())
    await mod.ImposeName(player=ben.id, name="Guest")
    assert all("Guest" in text and "Insult" not in text for text in await shown())


async def test_erasure_leaves_no_word_of_the_player_in_any_table(
    anyone, mod, ann, push, database_url
):
    gone = await anyone.player("Zyxname")
    await gone.Register(username="Zyxuser", password=SECRET)
    with refused("WRONG_PASSWORD"):
        await anyone.SignIn(username="Zyxuser", password="Zyxguess")
    await anyone.SignIn(username="Zyxuser", password=SECRET)
    await gone.FindGame(request_id="Zyxrequest")
    await gone.Report(player_id=ann.id, text="Zyxname complains")
    await gone.SubscribePush(**push.browser().keys, label="Zyxphone")
    await lobby(ann, invited=[gone.id])
    ended = await Cup.of(gone, name="Zyxover")
    await gone.CancelTournament(**ended.named)
    [game_id] = (await (await Cup.of(gone, gone, ann, name="Zyxcup")).start()).game_ids
    await gone.Say(game_id=game_id, text="Zyxsaid")
    rude = (await gone.Say(game_id=game_id, text="Zyxrude")).message
    await mod.DeleteMessage(message_id=rude.id, reason="Zyxname again")
    await mod.ImposeName(player=gone.id, name="Zyxnew")
    await mod.AbortGame(game_id=game_id)
    await ann.ImportGame(record=(await ann.ExportGame(game_id=game_id)).record)
    assert "zyxsaid" in everything_in(database_url)

    await gone.ErasePlayer()
    assert "zyx" not in everything_in(database_url)


async def test_what_another_device_does_during_an_erasure_is_undone(ann, ben, monkeypatch, node):
    erase, made = FormerPlayers.remember, []

    async def meanwhile(self, player):
        if not made:
            await ben.JoinGame(game_id=game_id)  # as a daemon does
            made.append(await Cup.of(ben))
        await erase(self, player)

    monkeypatch.setattr(FormerPlayers, "remember", meanwhile)
    game_id = await duel(ann, ben, **SLOW_BOTS)
    async with node() as other:
        await ben.at(other).ErasePlayer()
    assert await held(ann, game_id) == [ben.id]
    [cup] = (await ann.ListTournaments()).tournaments
    assert (cup.name, cup.finished) == ("", True)


async def test_another_node_finishes_an_erasure_that_was_cut_short(node, database_url, monkeypatch):
    async def die(*_):
        raise ConnectionError

    with monkeypatch.context() as patched:
        patched.setattr(departures.Departures, "_erase", die)
        async with node() as one:
            ann, ben = await one.player("Ann"), await one.player("Ben")
            game_id = await duel(ann, ben, **SLOW_BOTS)
            await ben.Say(game_id=game_id, text="Hello")
            with refused("INTERNAL"):
                await ben.ErasePlayer()
            assert await held(ann, game_id) == []
    sql(database_url, "UPDATE jobs SET run_at = now()")
    async with node() as other:
        await until(lambda: not sql(database_url, "SELECT 1 FROM jobs WHERE kind = 'erasure'"))
        assert sql(database_url, "SELECT name FROM players") == [("Ann",)]
        assert not sql(database_url, "SELECT 1 FROM chat_messages")
        assert await held(other, game_id) == [ben.id]


async def test_a_mute_reaches_a_stream_on_a_node_that_gets_no_hint(node, monkeypatch):
    monkeypatch.setattr(Hints, "_heard", lambda *_: None)
    monkeypatch.setattr(directory, "POLL_SECONDS", 0.05)
    async with node() as one, node() as other:
        ann, ben = await one.player("Ann"), await one.player("Ben")
        game_id = await duel(ann, ben)
        rude = (await ben.Say(game_id=game_id, text="Rude")).message
        stream = changes(ann, game_id)
        await anext(stream)

        await ann.at(other).MutePlayer(player_id=ben.id)
        assert (await anext(stream)).removed_ids == [rude.id]
        await ann.at(other).MutePlayer(player_id=ben.id, unmute=True)
        assert [*(await anext(stream)).messages] == [rude]


async def test_a_devices_streams_end_with_its_own_token_and_no_other(anyone, ann, ben):
    await ann.Register(username="Annie", password=SECRET)
    game_id = await duel(ann, ben)
    first = changes(ann, game_id)

    async def hears(stream):
        said = (await ben.Say(game_id=game_id, text="Still there?")).message
        while said not in (await anext(stream)).messages:
            pass

    await hears(first)
    for end in "SignOut", "ReplaceToken":
        device = Caller(ann.channel, (await anyone.SignIn(username="Annie", password=SECRET)).token)
        own = changes(device, game_id)
        await hears(own)
        await getattr(device, end)()
        with refused("TOKEN_INVALID"):
            await hears(own)
        await hears(first)


async def test_a_private_rated_tournament_survives_a_rebuild_a_prune_and_a_restore(
    anyone, ann, ben, eve, database, database_url, tmp_path
):
    async def forfeit(paired):
        await asyncio.gather(*(one.LeaveGame(game_id=paired.game_ids[0]) for one in (ann, ben)))

    async def games_rated():
        await until(lambda: all_counted(database_url))
        return (await eve.GetProfile(player_id=ann.id)).profile.games

    rules = {"bot_pace": {}, "private": True, "rated": True}
    cup = await Cup.of(ann, ann, ben, **rules)
    first = await cup.start()
    await back_up(database_url, tmp_path / "dump")
    await forfeit(first)
    await cup.round(2)
    await restore(database_url, tmp_path / "dump")
    assert (len((await cup.now()).rounds), await games_rated()) == (1, 0)

    await forfeit(first)
    second = await cup.round(2)
    operator = await Maintenance.of(database)
    assert await operator.prune(-60_000, dry_run=False) == 1
    assert [fault async for *_, fault in operator.check(rebuild=True)] == ["", ""]
    await asyncio.gather(operator.rebuild("ratings"), forfeit(second))
    end = await cup.until(lambda now: now.finished)
    assert ([row.games for row in end.standings], await games_rated()) == ([2, 2], 2)

    public = [
        await eve.GetProfile(player_id=ann.id),
        await eve.ListGames(player_id=ann.id),
        await eve.ListTournaments(),
        [one async for one in anyone.WatchFeed(no_follow=True)],
    ]
    assert not [one for one in (end.id, ben.id, *second.game_ids) if one in str(public)]
