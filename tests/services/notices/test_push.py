"""Subscribing, and what passes between a node and a push service."""

import base64
import json
import time
from functools import partial

import pytest
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.hashes import SHA256

from citadels.engine.text import Sentence
from citadels.services.games import reminders
from citadels.services.notices.settings import NoticeOptions
from citadels.services.notices.web_push import WebPush
from citadels.services.players.notifying import notify
from citadels.services.site.face import Site
from tests.postgres import sql
from tests.services.callers import Caller, refused
from tests.services.stages import duel, first_move
from tests.waiting import until

ACCOUNT = {"username": "annie", "password": "correct horse"}


def decoded(text):
    return base64.urlsafe_b64decode(text + "==")


async def devices(player):
    return [device.label for device in (await player.GetNotices()).settings.devices]


async def test_a_push_is_encrypted_and_signed_with_the_servers_key(anyone, ann, push, database):
    browser = await push.subscribed(ann, language="zh-TW")
    await database.transact(partial(notify, player=ann.id, key="k", text=Sentence("notice_won")))
    assert await browser.until(1) == {
        "title": "Citadels",
        "body": "你贏了",
        "tag": "k",
        "url": "#/",
    }

    [(headers, body)] = browser.taken
    assert (headers["content-encoding"], headers["urgency"]) == ("aes128gcm", "high")
    assert int(headers["ttl"]) > 86_400
    assert len(headers["topic"]) <= 32
    assert len(body) <= 4096
    token, key = (part[2:] for part in headers["authorization"].removeprefix("vapid ").split(","))
    assert key == (await anyone.GetNotices()).settings.push_key
    signed, _, signature = token.rpartition(".")
    halves = map(int.from_bytes, (decoded(signature)[:32], decoded(signature)[32:]))
    ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), decoded(key)).verify(
        utils.encode_dss_signature(*halves), signed.encode(), ec.ECDSA(SHA256())
    )
    claims = json.loads(decoded(signed.split(".")[1]))
    assert claims["aud"] == push.origin
    assert 0 < claims["exp"] - time.time() <= 86_400


@pytest.mark.parametrize(
    ("endpoint", "allowed"),
    [
        ("https://fcm.googleapis.com/fcm/send/a:b", True),
        ("https://updates.push.services.mozilla.com/wpush/v2/a", True),
        ("https://web.push.apple.com/a", True),
        ("https://wns2-par02p.notify.windows.com/w/?token=a%2b", True),
        ("https://push.site.test:8443/a", True),
        ("https://push.site.test/a", False),
        ("http://fcm.googleapis.com/a", False),
        ("https://fcm.googleapis.com:8443/a", False),
        ("https://fcm.googleapis.com.site.test/a", False),
        ("https://fcm.googleapis.com@site.test/a", False),
        ("https://site.test\\@fcm.googleapis.com/a", False),
        ("https://site.test#.push.apple.com/a", False),
        ("https://fcm.googleapis.com/a\n", False),
        ("https://fcm.googleapis.com/" + "a" * 3000, False),
        ("", False),
    ],
    ids=lambda value: str(value)[:50],
)
def test_only_the_makers_services_and_the_listed_origins_are_taken(endpoint, allowed):
    """It only reads the addresses, and sends nothing."""
    options = NoticeOptions(push_hosts=("https://push.site.test:8443",))
    web_push = WebPush(b"key", Site("", "https://site.test", False, False), options)
    assert bool(web_push.origin_of(endpoint)) == allowed


async def test_a_bad_subscription_is_refused(node, ann, push):
    keys = push.browser().keys
    for wrong in {"p256dh": "B" * 87}, {"auth": "AAAA"}, {"auth": "é"}, {"label": "\0"}:
        with refused("BAD_REQUEST"):
            await ann.SubscribePush(**keys | wrong)
    async with node() as unlisted:
        with refused("BAD_REQUEST", "--push-hosts"):
            await ann.at(unlisted).SubscribePush(**keys)
    assert await devices(ann) == []


async def test_a_subscription_ends_with_its_token_its_player_or_a_gone(
    anyone, ann, ben, push, database_url, settled
):
    await ann.Register(**ACCOUNT)
    phone = Caller(anyone.channel, (await anyone.SignIn(**ACCOUNT)).token)
    await push.subscribed(phone, label="signed out")
    gone, shared, removed, kept = [await push.subscribed(ann, label=name) for name in "gsrk"]
    await phone.SignOut()
    await ben.SubscribePush(**shared.keys)
    removed_id = (await ann.SubscribePush(**removed.keys, label="r")).device_id
    await ben.UnsubscribePush(device_id=removed_id)
    assert await devices(ann) == ["g", "r", "k"]
    await ann.UnsubscribePush(device_id=removed_id)
    ann = Caller(anyone.channel, (await ann.ReplaceToken()).token)
    gone.replies.append((410, {}))
    await ann.SendTestNotice()
    await settled()
    assert [browser.tried for browser in push.browsers.values()] == [0, 1, 0, 0, 1]
    assert (await devices(ann), kept.shown[0]["url"]) == (["k"], "#/player")

    for number in range(12):
        await push.subscribed(ann, label=str(number))
    assert await devices(ann) == [str(number) for number in range(2, 12)]
    await ann.ErasePlayer()
    assert sql(database_url, "SELECT player_id FROM push_devices") == [(ben.id,)]
    assert not sql(database_url, "TABLE notices")


async def test_a_busy_service_is_asked_again_when_it_says_and_a_redirect_is_not_followed(
    ann, push, settled, database_url
):
    busy, resting, moved = [await push.subscribed(ann) for _ in range(3)]
    elsewhere = push.browser()
    busy.replies.append((503, {}))
    resting.replies.append((429, {"retry-after": "600"}))
    moved.replies.append((307, {"location": elsewhere.keys["endpoint"]}))
    await ann.SendTestNotice()
    await busy.until(1)
    await ann.SendTestNotice()
    await busy.until(2)
    await settled()
    assert (resting.tried, elsewhere.tried, moved.tried) == (1, 0, 2)
    sql(
        database_url, "UPDATE push_devices SET resting_until_ms = 0; UPDATE jobs SET run_at = now()"
    )
    await resting.until(2)


async def test_a_node_that_dies_before_or_during_a_push_loses_no_notice(
    site, push, database_url, monkeypatch
):
    with monkeypatch.context() as patched:
        patched.setattr("citadels.services.games.timekeeper._HORIZON", -(10**9))  # no timers
        patched.setattr(reminders, "WAIT", 400)
        async with site() as first:
            ann, ben = await first.player("Ann"), await first.player("Ben")
            hers, his = await push.subscribed(ann), await push.subscribed(ben)
            push.answering.clear()
            game_id = await duel(ann, ben)
    async with site():
        await until(lambda: hers.tried)
    push.answering.set()
    sql(database_url, "UPDATE jobs SET run_at = now()")
    async with site() as third:
        assert (await hers.until(1))["title"] == "Your move"

        push.answering.clear()  # and a service that hangs delays no move
        prompt = await ann.at(third).now(game_id)
        await ann.at(third).answer(prompt, first_move(prompt))
        await until(lambda: his.tried)
        prompt = await ben.at(third).now(game_id)
        await ben.at(third).answer(prompt, first_move(prompt))
