import asyncio
import threading
from ipaddress import ip_network

import pytest
from argon2 import PasswordHasher

from citadels.eventstore import Hints
from citadels.services.players import account_rows, devices, directory, guesses, passwords
from citadels.services.players.usernames import username_key, username_looks
from tests.postgres import sql
from tests.services.callers import Caller, Refused, refused
from tests.services.stages import duel

SECRET = "correct horse"
REAL_HASHER = passwords._ARGON2ID


@pytest.fixture(autouse=True)
def cheap_hashes(monkeypatch):
    monkeypatch.setattr(passwords, "_ARGON2ID", PasswordHasher(1, 8, 1))


@pytest.fixture
async def ann(ann):
    await ann.Register(username="Annie", password=SECRET)
    return ann


async def device(anyone, username="Annie", password=SECRET):
    signed = await anyone.SignIn(username=username, password=password)
    return Caller(anyone.channel, signed.token, signed.player.id)


def from_address(anyone, number):
    return Caller(anyone.channel, headers=[("x-forwarded-for", f"192.0.2.{number}")])


async def outcomes(calls):
    ends = await asyncio.gather(*calls, return_exceptions=True)
    return sorted(end.reason if isinstance(end, Refused) else type(end).__name__ for end in ends)


async def test_each_device_is_the_same_player_until_it_signs_out(anyone, ann, ben):
    game_id = await duel(ann, ben)
    phone, laptop = await device(anyone, " ANNIE "), await device(anyone)
    assert (await phone.now(game_id)).seat == 1
    assert (await laptop.GetPlayer()).player.username == "Annie"
    stream = phone.updates(game_id)
    await anext(stream)

    for leaving in phone, phone, ann, ann:
        await leaving.SignOut()
        with refused("TOKEN_INVALID"):
            await leaving.GetPlayer()
    with refused("TOKEN_INVALID"):
        await anext(stream)
    renewed = Caller(anyone.channel, (await laptop.ReplaceToken()).token)
    assert (await renewed.GetPlayer()).player.id == ann.id
    with refused("NOT_REGISTERED"):
        await ben.SignOut()


async def test_a_password_is_hashed_by_argon2id_in_another_thread(ben, database_url, monkeypatch):
    threads, normal = set(), passwords._normal
    monkeypatch.setattr(passwords, "_ARGON2ID", REAL_HASHER)
    monkeypatch.setattr(
        passwords, "_normal", lambda text: threads.add(threading.current_thread()) or normal(text)
    )
    await ben.Register(username="王五", password="caf\u00e9 au lait")
    await device(ben, "王五", "cafe\u0301 au lait")
    [(stored,)] = sql(database_url, "SELECT password_hash FROM players")
    assert stored.startswith("$argon2id$v=19$m=19456,t=2,p=1$")
    assert len(threads) == 1
    assert threading.current_thread() not in threads


async def test_registering_is_safe_to_retry_and_happens_once(ann):
    assert (await ann.Register(username="Annie", password=SECRET)).player.username == "Annie"
    for username, password in ("Annie", "another one"), ("Other", SECRET):
        with refused("ALREADY_REGISTERED"):
            await ann.Register(username=username, password=password)
    await device(ann)


async def test_usernames_that_look_alike_are_one(ann, ben, eve):
    for alike in "ANNIE", "A\u0578\u0578ie", "\u0410nni\u0435", "Ａｎｎｉｅ", "An\u200bnie":
        with refused("USERNAME_TAKEN"):
            await ben.Register(username=alike, password=SECRET)
    racing = [ben.Register(username="Νίκος", password=SECRET)]
    racing.append(eve.Register(username="νίκος", password=SECRET))
    assert await outcomes(racing) == ["RegisterResponse", "USERNAME_TAKEN"]


def test_which_usernames_pass_for_each_other():
    def alike(pair):
        return bool(set.intersection(*({*username_looks(one)} for one in pair.split())))

    same = (
        "Bob B\u0585b",
        "Bob B0B",
        "Bill B\u0456ll",
        "Bill BiII",
        "Ian lan",
        "Bepa Вера",
        "Sam Sarn",
    )
    assert [pair for pair in same if not alike(pair)] == []
    assert [*filter(alike, ["Ian Lan", "Ali All", "Zoe Zoé", "王五 王丑", "Иван Инна"])] == []


def test_the_stored_keys_of_usernames_do_not_change():
    keys = {" Ｂill_0\ufe0f": "bill_0", "Straße": "strasse", "Zoe\u0301": "zoé", "ВЕРА": "вера"}
    keys["\U00010d50"] = "\U00010d70"  # a letter that Python 3.11 does not know
    assert {username: username_key(username) for username in keys} == keys


async def test_a_bad_username_or_password_is_refused_with_its_rule(ben):
    bad = {"a": "2 to 32", "a" * 33: "2 to 32", "a b": "only", "a\0b": "only", "νan": "mix"}
    for username, rule in (bad | {"\u0301\u0301": "", "0123456789ABCDEF": "id"}).items():
        with refused("BAD_NAME", rule):
            await ben.Register(username=username, password=SECRET)
    for password in "short", "x" * 257, "BENEDICT":
        with refused("BAD_PASSWORD"):
            await ben.Register(username="Benedict", password=password)


async def test_a_wrong_password_and_an_unknown_username_look_the_same(anyone, ann, monkeypatch):
    hashed, normal, answers = [], passwords._normal, set()
    monkeypatch.setattr(passwords, "_normal", lambda text: hashed.append(text) or normal(text))
    for username in "Annie", "Nobody", "", "\0":
        with pytest.raises(Refused) as caught:
            await anyone.SignIn(username=username, password="wrong\0")
        answers.add(caught.value.args)
    assert [reason for _, reason, _ in answers] == ["WRONG_PASSWORD"]
    assert len(hashed) == 4


async def test_guesses_are_counted_across_nodes_and_never_lock_out_another_address(
    node, database_url, monkeypatch
):
    monkeypatch.setattr(guesses, "_ATTACK", 14)
    options = {"trusted_proxies": (ip_network("127.0.0.1"),), "limits": {"guesses_per_minute": 12}}
    async with node(**options) as one, node(**options) as other:
        await (await one.player("Ann")).Register(username="Annie", password=SECRET)

        def guess(address, count, username="annie"):
            callers = [from_address((one, other)[n % 2], address) for n in range(count)]
            return outcomes(caller.SignIn(username=username, password="no") for caller in callers)

        assert await guess(1, 12) == ["RATE_LIMITED"] * 2 + ["WRONG_PASSWORD"] * 10
        with refused("RATE_LIMITED"):
            await device(from_address(one, 1))
        assert await guess(1, 3, "nobody") == ["RATE_LIMITED"] + ["WRONG_PASSWORD"] * 2
        assert await guess(2, 4) == ["WRONG_PASSWORD"] * 4
        assert await guess(3, 5) == ["RATE_LIMITED"] * 2 + ["WRONG_PASSWORD"] * 3  # an attack
        for _ in range(4):
            await device(from_address(other, 4))

        sql(database_url, "UPDATE password_guesses SET at = at - interval '1 hour'")
        await device(from_address(one, 1))


async def test_a_new_password_signs_every_other_device_out_on_every_node(node, monkeypatch):
    monkeypatch.setattr(Hints, "_heard", lambda *_: None)
    monkeypatch.setattr(directory, "POLL_SECONDS", 0.05)
    async with node() as one, node() as other:
        ann = await one.player("Ann")
        await ann.Register(username="Annie", password=SECRET)
        gone, stolen = await device(other), await device(other)
        streams = [caller.WatchPlayer() for caller in (gone, stolen, ann.at(other))]
        await asyncio.gather(*map(anext, streams))
        await gone.at(one).SignOut()
        with refused("TOKEN_INVALID"):
            _ = [message async for message in streams.pop(0)]

        with refused("WRONG_PASSWORD"):
            await one.ChangePassword(username="Annie", password="no", new_password="a new secret")
        change = {"username": "Annie", "password": SECRET, "new_password": "a new secret"}
        first, retried = await one.ChangePassword(**change), await one.ChangePassword(**change)
        for stream in streams:
            with refused("TOKEN_INVALID"):
                _ = [message async for message in stream]
        assert (await Caller(other.channel, retried.token).GetPlayer()).player.id == ann.id
        with refused("TOKEN_INVALID"):
            await Caller(other.channel, first.token).GetPlayer()
        with refused("WRONG_PASSWORD"):
            await device(other)


async def test_a_sign_in_that_a_new_password_overtakes_gets_no_token(anyone, ann, monkeypatch):
    sign_in = account_rows.AccountRows.sign_in

    async def overtaken(*arguments):
        monkeypatch.setattr(account_rows.AccountRows, "sign_in", sign_in)
        await anyone.ChangePassword(username="Annie", password=SECRET, new_password="a new secret")
        return await sign_in(*arguments)

    monkeypatch.setattr(account_rows.AccountRows, "sign_in", overtaken)
    with refused("WRONG_PASSWORD"):
        await device(anyone)


async def test_one_device_too_many_signs_the_oldest_out(anyone, ann, monkeypatch):
    monkeypatch.setattr(devices, "MOST_DEVICES", 2)
    oldest, *kept = [await device(anyone) for _ in range(3)]
    assert await outcomes(one.GetPlayer() for one in kept) == ["GetPlayerResponse"] * 2
    with refused("TOKEN_INVALID"):
        await oldest.GetPlayer()


async def test_erasing_ends_every_device_and_frees_the_username(anyone, ann, ben):
    phone = await device(anyone)
    await ann.ErasePlayer()
    with refused("TOKEN_INVALID"):
        await phone.GetPlayer()
    await ben.Register(username="Annie", password=SECRET)


async def test_a_player_is_found_by_its_whole_username_a_few_times_a_minute(node):
    async with node(limits={"guesses_per_minute": 2}) as anyone:
        ann, ben = await anyone.player("Ann"), await anyone.player("Ben")
        await ann.Register(username="Annie", password=SECRET)
        found = (await ben.FindPlayer(username="annie")).player
        assert (found.id, found.name, found.username) == (ann.id, "Ann", "")
        with refused("PLAYER_NOT_FOUND"):
            await ben.FindPlayer(username="Ann")
        with refused("RATE_LIMITED"):
            await ben.Register(username="Annie", password=SECRET)


async def test_a_program_is_marked_in_games_lists_streams_the_feed_and_chat(anyone, ann, ben):
    made = await anyone.CreatePlayer(name="Deep", program=True)
    assert made.player.program
    assert (await Caller(anyone.channel, made.token).GetPlayer()).player.program

    game_id = await duel(ann, ben)
    stream, feed = anyone.WatchGame(game_id=game_id), anyone.WatchFeed()
    await anext(stream)
    while len([seat for seat in (await anext(feed)).entry.game.seats if seat.player_id]) < 2:
        pass
    assert (await ben.DeclareProgram()).player.program
    entries = [one.entry async for one in anyone.WatchFeed(no_follow=True) if one.HasField("entry")]
    for game in (
        (await anext(stream)).game,
        (await anyone.now(game_id)).game,
        (await anyone.ListGames()).games[0],
        (await anext(ann.WatchPlayer())).games[0].game,
        entries[-1].game,
    ):
        assert [seat.program for seat in game.seats] == [False, True]
    invitation = await ann.CreateGame(setup={"seats": 2}, options={"invited": [ben.id]})
    assert [seat.program for seat in invitation.game.seats] == [False, True]
    for speaker in ann, ben:
        await speaker.Say(game_id=game_id, text="Hello")
    said = (await anyone.ListMessages(game_id=game_id)).messages
    assert [message.program for message in said] == [False, True]


async def test_swapped_passwords_change_nothing_and_say_so(anyone, ann):
    with refused("WRONG_PASSWORD"):
        await anyone.ChangePassword(username="Annie", password="a new secret", new_password=SECRET)
    await ann.GetPlayer()


async def test_a_device_that_came_by_a_link_outlives_a_sign_out_but_not_a_new_link(anyone, ann):
    async def by_link(holder):
        return Caller(anyone.channel, (await holder.AddDevice()).token)

    phone, laptop = await by_link(ann), await device(anyone)
    await ann.SignOut()
    thief = await by_link(await by_link(phone))
    await phone.ReplaceToken()
    with refused("TOKEN_INVALID"):
        await thief.GetPlayer()
    await laptop.GetPlayer()


async def test_a_visitor_registers_before_playing_and_a_refusal_leaves_no_player(
    anyone, ann, database_url
):
    request = {"name": "Cy", "username": "cyril", "password": SECRET}
    first, retried = await anyone.Register(**request), await anyone.Register(**request)
    for reply in first, retried:
        assert (await Caller(anyone.channel, reply.token).GetPlayer()).player == first.player
    assert (first.player.name, first.player.username) == ("Cy", "cyril")
    with refused("USERNAME_TAKEN"):
        await anyone.Register(**request | {"password": "another one"})
    with refused("BAD_NAME"):
        await anyone.Register(**request | {"username": "c y"})
    assert sql(database_url, "SELECT count(*) FROM players") == [(2,)]
