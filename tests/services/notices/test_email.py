import asyncio

import pytest

from citadels.services.notices import gathering
from citadels.services.notices.settings import SmtpServer
from tests.postgres import sql
from tests.services.callers import Caller, http, refused
from tests.services.notices.receivers import link_in
from tests.services.stages import duel, first_move
from tests.waiting import until

ACCOUNT = {"username": "annie", "password": "correct horse"}


async def confirmed(player, smtp, address="ann@site.test", **more):
    count = len(smtp.mail)
    await player.SetEmail(email=address, **more)
    await player.ConfirmEmail(code=link_in(await smtp.until(count + 1)))


async def test_notices_go_only_to_a_confirmed_address_gathered_and_with_one_click_out(
    anyone, ann, smtp, settled, database_url, monkeypatch
):
    settings = (await ann.SetEmail(email=" Ann＠Sité.TEST ", language="fr")).settings
    assert (settings.email, settings.email_confirmed) == ("Ann@xn--sit-dma.test", False)
    letter = await smtp.until(1)
    assert letter["Subject"] == "Citadels: Confirmez votre adresse"
    await ann.SendTestNotice()
    await settled()
    await anyone.ConfirmEmail(code=link_in(letter))

    monkeypatch.setattr(gathering, "GATHER_SECONDS", 3600)
    ben = await anyone.player("<b>Ben")
    answered, *waiting = [await duel(ann, ben, seed=seed) for seed in "abc"]
    await settled()
    prompt = await ann.now(answered)
    await ann.answer(prompt, first_move(prompt))
    sql(database_url, "UPDATE jobs SET run_at = now() WHERE kind = 'digest'")
    digest = await smtp.until(2)
    assert (digest["Subject"], digest.get_content_type()) == (
        "Citadels: 2 notifications",
        "text/plain",
    )
    text = digest.get_content()
    assert [game_id in text for game_id in (answered, *waiting)] == [False, True, True]
    assert "Avec <b>Ben" in text

    await settled()
    monkeypatch.setattr(gathering, "GATHER_SECONDS", 0)
    await ann.SendTestNotice()  # which waits for the gap between two e-mails
    await settled()
    assert digest["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    link = dict(digest.raw_items())["List-Unsubscribe"].strip("<>")
    assert link.startswith(f"{anyone.node.http_url}/unsubscribe/")
    for body, wanted in (None, True), (b"List-Unsubscribe=One-Click", False):
        with await asyncio.to_thread(http, link, body) as reply:
            assert not body or reply.status == 200
        assert (await ann.GetNotices()).settings.email_notices == wanted
    sql(database_url, "UPDATE emails SET mailed_ms = 0; UPDATE jobs SET run_at = now()")
    await settled()
    assert len(smtp.mail) == 2


async def test_a_link_resets_a_password_once_and_signs_everyone_else_out(
    anyone, ann, ben, smtp, settled
):
    await ann.Register(**ACCOUNT)
    with refused("WRONG_PASSWORD"):
        await ann.SetEmail(email="thief@site.test")
    await confirmed(ann, smtp, password=ACCOUNT["password"])
    await confirmed(ben, smtp, "guest@site.test")
    for account in (
        "nobody",
        "nobody@site.test",
        "guest@site.test",
        "",
        "\0",
        "\0@",
        " ANN@site.test",
    ):
        await anyone.RequestPasswordReset(account=account)
    await settled()
    [_, _, letter] = smtp.mail
    assert (letter["To"], "annie" in letter.get_content()) == ("ann@site.test", True)

    link = link_in(letter)
    for wrong in link_in(smtp.mail[0]), link[:-1], link.replace(ann.id, ben.id), "":
        with refused("BAD_CODE"):
            await anyone.ResetPassword(code=wrong, new_password="battery staple")
    reset = await anyone.ResetPassword(code=link, new_password="battery staple")
    assert (await Caller(anyone.channel, reset.token).GetPlayer()).player.id == ann.id
    with refused("BAD_CODE"):
        await anyone.ResetPassword(code=link, new_password="another one")
    with refused("TOKEN_INVALID"):
        await ann.GetPlayer()
    assert (await anyone.SignIn(username="annie", password="battery staple")).player.id == ann.id


async def test_a_code_ends_with_its_address_or_its_day(anyone, ann, smtp, monkeypatch):
    await ann.SetEmail(email="own@site.test")
    own = link_in(await smtp.until(1))
    await ann.SetEmail(email="other@site.test")
    other = link_in(await smtp.until(2))
    monkeypatch.setattr("citadels.services.notices.codes.DAY_MS", 0)
    with refused("BAD_CODE"):
        await anyone.ConfirmEmail(code=other)
    monkeypatch.undo()
    with refused("BAD_CODE"):
        await anyone.ConfirmEmail(code=own)


async def test_nobody_floods_an_inbox_or_learns_whose_it_is(anyone, ann, smtp, settled):
    await confirmed(ann, smtp)
    await ann.Register(**ACCOUNT)
    for address in "ann", "ANN", "a.nn", "ann+1", "ann+2":
        stranger = await anyone.player("Stranger")
        settings = (await stranger.SetEmail(email=f"{address}@site.test")).settings
        assert (settings.email, settings.email_confirmed) == (f"{address}@site.test", False)
        await anyone.RequestPasswordReset(account="Annie")
        await settled()
    subjects = [letter["Subject"].removeprefix("Citadels: ") for letter in smtp.mail]
    assert sorted(subjects) == ["Choose a new password"] * 3 + ["Confirm your address"] * 3
    for wrong in (
        "ann",
        "a@b.test, c@d.test",
        "a@b.test\r\nBcc: c@d.test",
        "a b@c.test",
        "a@b..test",
    ):
        with refused("BAD_REQUEST", "not an e-mail address"):
            await ann.SetEmail(email=wrong)


async def test_mail_that_is_put_off_is_sent_again_and_mail_that_is_refused_is_not(
    ann, ben, smtp, settled
):
    smtp.replies += ["550 No such user", "451 Try later"]
    await ben.SetEmail(email="ben@site.test")
    await until(lambda: len(smtp.replies) == 1)
    await ann.SetEmail(email="ann@site.test")
    await smtp.until(1)
    await settled()
    assert [letter["To"] for letter in smtp.mail] == ["ann@site.test"]


async def test_without_an_smtp_server_nothing_is_offered(node):
    async with node() as anyone:
        ann = await anyone.player("Ann")
        assert not (await ann.GetNotices()).settings.email_offered
        with refused("NO_EMAIL"):
            await ann.SetEmail(email="ann@site.test")
        with refused("NO_EMAIL"):
            await anyone.RequestPasswordReset(account="ann")
        await ann.SendTestNotice()


def test_an_smtp_url_gives_its_port_login_and_sender():
    assert SmtpServer.at("smtps://a%40b:p%2Fw@mail.test/?from=no+reply@site.test") == (
        ("mail.test", 465, True, "a@b", "p/w", "no+reply@site.test")
    )
    assert [SmtpServer.at(url).port for url in ("smtp://h", "smtp://u:p@h")] == [25, 587]
    for wrong in "mail.test:25", "http://mail.test", "smtp://u:p/w@h", "smtp://h?form=a@b":
        with pytest.raises(ValueError, match="not a"):
            SmtpServer.at(wrong)
