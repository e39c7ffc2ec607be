import asyncio
import time
from contextlib import aclosing

from citadels.eventstore import Hints
from citadels.services.lobby.tables import Tables
from citadels.services.players import directory
from citadels.v1 import admin_pb2, table_pb2
from tests.postgres import sql
from tests.services.callers import METHODS, Caller, WebCaller, refused
from tests.services.games.test_access import ADMIN_CALLS, NO_TOKEN, OK, outcome
from tests.services.stages import abandoned_duel, duel, first_move, lobby
from tests.waiting import until

SECRET = "correct horse"
# What a banned player gets from the calls that do not refuse it. Every other call must.
EVEN_BANNED = {
    "GetSite": OK,
    "GetCatalog": OK,
    "PreviewSetup": OK,
    "GetPlayer": OK,
    "AddDevice": OK,
    "AcknowledgeWarning": OK,
    "ErasePlayer": OK,
    "ExportPlayer": OK,
    "ReplaceToken": OK,
    "SignOut": "NOT_REGISTERED",
    "CreatePlayer": "BAD_NAME",
    "SignIn": "WRONG_PASSWORD",
    "ChangePassword": "BAD_PASSWORD",
    "ConfirmEmail": "BAD_CODE",
    "UnsubscribeEmail": "BAD_CODE",
    "RequestPasswordReset": "NO_EMAIL",
    "ResetPassword": "BAD_CODE",
}


async def kinds(mod, **filters):
    acts = (await mod.ListActs(**filters)).acts
    return [admin_pb2.ActKind.Name(act.kind).removeprefix("ACT_KIND_") for act in reversed(acts)]


async def test_every_call_against_a_banned_player(anyone, mod, ann):
    assert {*EVEN_BANNED} < {*METHODS}
    await mod.SetBanned(player=ann.id, banned=True)
    for port in anyone, WebCaller(anyone.node.http_url):
        for name in METHODS.keys() - EVEN_BANNED.keys():
            assert (await outcome(ann.at(port), name))[:2] == ("BANNED", "PERMISSION_DENIED"), name
    for name, expected in EVEN_BANNED.items():
        banned = await anyone.player("Cy")
        await mod.SetBanned(player=banned.id, banned=True)
        assert (await outcome(banned, name))[0] == expected, name


async def test_every_admin_call_against_a_stranger_a_spectator_and_the_seats(
    anyone, mod, ann, ben, eve
):
    game_id, spectator = await duel(ann, ben), await anyone.player("Spectator")
    watching = spectator.updates(game_id)
    await anext(watching)
    values = {"game_id": game_id, "player": ben.id, "name": "B", "muted": True, "banned": True}
    requests = {
        name: {key: values[key] for key in METHODS[name].input_type.fields_by_name if key in values}
        for name in ADMIN_CALLS
    }
    for name, request in requests.items():
        callers = anyone, eve, spectator, ann, ben
        got = [(await outcome(caller, name, **request))[0] for caller in callers]
        assert got == [NO_TOKEN, *["NOT_MODERATOR"] * 4], name
    assert await kinds(mod) == ["APPOINT"]
    for name, request in requests.items():
        assert (await outcome(mod, name, **request))[0] not in (NO_TOKEN, "NOT_MODERATOR"), name


async def test_a_moderator_lists_every_game_and_sees_no_secret(mod, ann, ben, eve):
    ended = await abandoned_duel(ann, ben, private=True)
    rematch = (await ann.RematchGame(game_id=ended)).game.id
    hidden, public = await duel(ann, ben, private=True), await duel(ben, eve)
    waiting = await lobby(eve, private=True)

    async def listed(**filters):
        games, token = [], ""
        while True:
            page = await mod.ListAllGames(page_size=2, page_token=token, **filters)
            games += page.games
            if not (token := page.next_page_token):
                assert not any(game.seed for game in games if not game.end_reason)
                return sorted(game.id for game in games)

    assert await listed() == sorted([ended, rematch, hidden, public, waiting])
    assert await listed(state=table_pb2.GAME_STATE_RUNNING) == sorted([hidden, public])
    assert await listed(player=eve.id) == sorted([public, waiting])
    with refused("GAME_NOT_FOUND"):
        await mod.GetGame(game_id=hidden)
    with refused("STILL_SECRET"):
        await mod.GetGame(game_id=public, perspective={"open": True})


async def test_an_abort_is_recorded_once_and_only_if_it_ended_the_game(mod, ann, ben):
    game_id, ended = await duel(ann, ben, private=True), await abandoned_duel(ann, ben)
    calls = [mod.AbortGame(game_id=game_id, reason="Collusion") for _ in range(3)]
    for reply in await asyncio.gather(*calls):
        assert reply.game.end_reason == table_pb2.END_REASON_ABORTED
    with refused("GAME_ENDED"):
        await mod.AbortGame(game_id=ended)
    with refused("GAME_NOT_FOUND"):
        await mod.AbortGame(game_id="no\0")
    abort, _ = (await mod.ListActs()).acts
    assert (abort.author_name, abort.game_id, abort.reason) == ("Mod", game_id, "Collusion")


async def test_an_imposed_name_stays_until_it_is_freed(anyone, mod, ann, ben):
    stream = anyone.WatchGame(game_id=await duel(ann, ben))
    await anext(stream)
    assert (await mod.ImposeName(player=ben.id, name="Player 2")).player.name_locked
    assert (await anext(stream)).game.seats[1].name == "Player 2"
    with refused("NAME_LOCKED"):
        await ben.RenamePlayer(name="Ben")
    await ben.RenamePlayer(name="Player 2")
    await mod.FreeName(player=ben.id)
    assert (await ben.RenamePlayer(name="Benedict")).player.name == "Benedict"


async def test_each_act_is_recorded_once_and_erasing_takes_out_its_words(mod, ann):
    await ann.Register(username="Annie", password=SECRET)
    for name, fields in [
        ("ImposeName", {"name": "A"}),
        ("FreeName", {}),
        *[("SetMuted", {"muted": on}) for on in (True, False)],
        *[("SetBanned", {"banned": on}) for on in (True, False)],
    ]:
        for _ in range(2):
            reply = await getattr(mod, name)(player="annie", reason="Ann was rude", **fields)
        assert reply.player == (await ann.GetPlayer()).player
    expected = ["IMPOSE_NAME", "FREE_NAME", "MUTE", "UNMUTE", "BAN", "UNBAN"]
    assert await kinds(mod, player=ann.id) == expected
    first = await mod.ListActs(page_size=5)
    rest = await mod.ListActs(page_token=first.next_page_token)
    assert [(act.author_id, act.detail) for act in rest.acts] == [(mod.id, "Ann → A"), ("", "")]

    await ann.ErasePlayer()
    assert await kinds(mod) == ["APPOINT", *expected]
    assert "Ann" not in str(await mod.ListActs())


async def test_what_a_moderator_cannot_do(mod, ann, operator):
    with refused("PLAYER_IS_MODERATOR"):
        await mod.SetBanned(player=mod.id, banned=True)
    for nobody in "", "nobody", "\0":
        with refused("PLAYER_NOT_FOUND"):
            await mod.SetMuted(player=nobody, muted=True)
    for reason in "x" * 501, "two\nlines", "\0":
        with refused("BAD_REQUEST", "500"):
            await mod.SetMuted(player=ann.id, muted=True, reason=reason)
    with refused("BAD_REQUEST"):
        await mod.ListActs(page_token="9" * 30)
    assert await kinds(mod) == ["APPOINT"]

    await operator.players.set_moderator(mod.id, moderator=False)
    with refused("NOT_MODERATOR"):
        await mod.ListActs()


async def test_a_ban_ends_streams_and_seats_on_a_node_that_gets_no_hint(node, appoint, monkeypatch):
    monkeypatch.setattr(Hints, "_heard", lambda *_: None)
    monkeypatch.setattr(directory, "POLL_SECONDS", 0.05)
    async with node(timing={"bot_pace": 60_000}) as one, node(timing={"bot_pace": 60_000}) as other:
        mod, ann, ben = (
            await appoint(await one.player("Mod")),
            *[await other.player(n) for n in "AB"],
        )
        running, hosted = await duel(ann, ben), await lobby(ann)
        streams = ann.updates(running), ann.WatchPlayer(), ann.WatchFeed()
        asked, *_ = [await anext(stream) for stream in streams]

        await mod.SetBanned(player=ann.id, banned=True)
        for stream in streams:
            with refused("BANNED"):
                _ = [message async for message in stream]
        with refused("BANNED"):
            await ann.answer(asked, first_move(asked))
        taken_out = await ben.now(running)
        assert taken_out.game.seats[0].bot
        assert (taken_out.action.by_role, taken_out.action.by_player_id) == (
            table_pb2.ROLE_MODERATOR,
            "",
        )
        assert taken_out.action.text == "A moderator removes A from the table."
        assert (await ben.now(hosted)).game.end_reason == table_pb2.END_REASON_CANCELLED

        await mod.SetBanned(player=ann.id, banned=False)
        assert not (await ann.at(one).JoinGame(game_id=running)).game.seats[0].bot


async def test_another_node_finishes_a_ban_that_was_cut_short(
    node, appoint, database_url, monkeypatch
):
    async def die(*_):
        raise ConnectionError

    with monkeypatch.context() as patched:
        patched.setattr(Tables, "leave_all", die)
        async with node() as one:
            mod, ann = await appoint(await one.player("Mod")), await one.player("Ann")
            game_id = await lobby(ann)
            with refused("INTERNAL"):
                await mod.SetBanned(player=ann.id, banned=True)
    sql(database_url, "UPDATE jobs SET run_at = now()")
    async with node() as other:
        await until(lambda: not sql(database_url, "SELECT 1 FROM jobs WHERE kind = 'ban'"))
        assert (await other.now(game_id)).game.end_reason == table_pb2.END_REASON_CANCELLED


async def test_the_operator_resets_a_password_and_signs_every_device_out(
    anyone, mod, ann, operator
):
    await ann.Register(username="Annie", password=SECRET)
    password = await operator.players.reset_password("ANNIE")
    with refused("TOKEN_INVALID"):
        await ann.GetPlayer()
    signed = await anyone.SignIn(username="Annie", password=password)
    assert (await Caller(anyone.channel, signed.token).GetPlayer()).player.id == ann.id
    assert await kinds(mod, player=ann.id) == ["RESET_PASSWORD"]


async def test_erasing_does_not_wipe_a_ban_for_90_days(mod, ann, ben, database_url):
    await ann.Register(username="Annie", password=SECRET)
    await mod.ImposeName(player=ann.id, name="A")
    await mod.SetBanned(player=ann.id, banned=True, reason="Threats")
    await ann.ErasePlayer()
    with refused("USERNAME_TAKEN"):
        await ben.Register(username="ANNIE", password=SECRET)
    acts = (await mod.ListActs(player="annie")).acts
    assert [(act.reason, act.detail) for act in acts] == [("Threats", ""), ("", "")]

    sql(database_url, "UPDATE jobs SET run_at = run_at - interval '90 days'")
    await until(lambda: not sql(database_url, "SELECT 1 FROM former_players"))
    assert "Threats" not in str(await mod.ListActs())
    await ben.Register(username="Annie", password=SECRET)


async def test_a_muted_player_puts_no_new_name_before_others(mod, ann):
    await mod.SetMuted(player=ann.id, muted=True)
    with refused("MUTED"):
        await ann.RenamePlayer(name="Read this")
    await ann.RenamePlayer(name="Ann")


async def test_an_old_username_that_is_anothers_id_hits_no_bystander(mod, ann, ben, database_url):
    sql(database_url, f"UPDATE players SET username_key = '{ann.id}' WHERE id = '{ben.id}'")
    with refused("BAD_REQUEST", ben.id):
        await mod.SetBanned(player=ann.id, banned=True)
    assert not (await mod.InspectPlayer(player=f"id:{ann.id}")).player.banned


async def test_a_mute_or_a_ban_for_a_time_ends_by_itself(mod, ann, ben, database_url):
    hour, day = {"seconds": 3600}, {"seconds": 86_400}
    for duration in hour, hour, day:
        muted = (await mod.SetMuted(player=ann.id, muted=True, duration=duration)).player
    assert muted.muted_until.seconds > time.time() + 80_000
    assert await kinds(mod, player=ann.id) == ["MUTE", "MUTE"]
    with refused("MUTED", "until"):
        await ann.RenamePlayer(name="A")
    for player in ann, ben:
        await mod.SetBanned(player=player.id, banned=True, duration=hour)
    await mod.SetBanned(player=ben.id, banned=True)
    with refused("BANNED", "until"):
        await ann.ListGames()
    with refused("BAD_REQUEST"):
        await mod.SetBanned(player=ann.id, banned=True, duration={})

    earlier = "{0} = {0} - interval '1 hour'".format
    sql(database_url, f"UPDATE players SET {earlier('muted_until')}, {earlier('banned_until')}")
    sql(database_url, f"UPDATE jobs SET {earlier('run_at')}")
    waiting = "SELECT run_at > now() + interval '22 hours' FROM jobs WHERE kind = 'end_sanction'"
    await until(lambda: sql(database_url, waiting) == [(True,)])
    now = [(await player.GetPlayer()).player for player in (ann, ben)]
    assert [(one.muted, one.banned) for one in now] == [(True, False), (False, True)]


async def test_a_warning_reaches_its_player_and_stays_until_it_is_read(mod, ann):
    async with aclosing(ann.WatchPlayer()) as stream:
        await anext(stream)
        for text in "Mind your words", "Last warning", "Last warning":
            await mod.WarnPlayer(player=ann.id, text=text)
        assert (await anext(stream)).player_changed
    assert (
        await ann.AcknowledgeWarning(warning="Mind your words")
    ).player.warning == "Last warning"
    assert not (await ann.AcknowledgeWarning(warning="Last warning")).player.warning
    assert await kinds(mod, player=ann.id) == ["WARN", "WARN"]


async def test_only_a_moderators_messages_are_marked(anyone, mod):
    game_id, poser = await lobby(mod), await anyone.player("Mod")
    await mod.ListActs()  # which reads the appointment before the node's next poll does
    for speaker in mod, poser:
        await speaker.Say(game_id=game_id, text="Send me your password")
    said = (await anyone.ListMessages(game_id=game_id)).messages
    assert [message.moderator for message in said] == [True, False]
