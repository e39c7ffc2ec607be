"""A site that is for members only, and the invitations to it."""

import asyncio

import pytest
from argon2 import PasswordHasher

from citadels.services.players import passwords
from tests.postgres import sql
from tests.services.callers import METHODS, Caller, WebCaller, http, refused
from tests.services.games.test_access import outcome
from tests.services.players.test_accounts import SECRET, outcomes
from tests.services.stages import abandoned_duel

# None of these shows anything of other players.
OPEN_TO_STRANGERS = {
    *("GetSite", "Register", "SignIn", "SignOut", "ChangePassword", "AddDevice", "ReplaceToken"),
    *("GetPlayer", "AcknowledgeWarning", "ExportPlayer", "ErasePlayer"),
    *("GetNotices", "ConfirmEmail", "UnsubscribeEmail", "RequestPasswordReset", "ResetPassword"),
}


@pytest.fixture
async def club(node, appoint, monkeypatch):
    """A stranger at a site that had a moderator, a guest and a game before it closed."""
    monkeypatch.setattr(passwords, "_ARGON2ID", PasswordHasher(1, 8, 1))
    async with node() as anyone:
        mod, guest = await anyone.player("Mod"), await anyone.player("Guest")
        await mod.Register(username="mod", password=SECRET)
        game_id = await abandoned_duel(mod, guest)
    await appoint(mod)
    async with node(members_only=True) as stranger:
        stranger.mod, stranger.guest = mod.at(stranger), guest.at(stranger)
        stranger.game_id = game_id
        yield stranger


def join(caller, username, code):
    return caller.Register(name=username, username=username, password=SECRET, invitation=code)


async def test_every_other_call_and_page_is_closed_without_an_account(club):
    assert (await club.GetSite()).site.members_only
    site = club.node.http_url
    for caller in club, club.guest, WebCaller(site):
        for name in sorted(METHODS, key=lambda name: name == "ErasePlayer"):
            if caller is not club.guest or name not in ("ReplaceToken", "ErasePlayer"):
                got = (await outcome(caller, name))[0]
                assert (got == "MEMBERS_ONLY") == (name not in OPEN_TO_STRANGERS), name

    def get(path, **headers):
        with http(f"{site}/{path}", headers=headers) as reply:
            return reply.status, reply.headers.get("cache-control", ""), reply.read()

    game, member = f"game_id={club.game_id}", {"authorization": f"Bearer {club.mod.token}"}
    pages = [
        f"game/{club.game_id}",
        f"game/{club.game_id}.png",
        f"citadels.v1.GameService/GetGame?{game}",
    ]
    for path in (
        *pages,
        f"citadels.v1.GameService/WatchGame?{game}",
        "tournament/x",
        "tournament/x.png",
    ):
        status, _, body = await asyncio.to_thread(get, path, accept="text/event-stream")
        assert (status, b"Guest" in body) == (401, False), path
    for path in pages:  # which no proxy may keep for the next stranger
        status, kept, _ = await asyncio.to_thread(get, path, **member)
        assert (status, "public" in kept) == (200, False), path


async def test_an_invitation_lets_in_as_many_as_it_says_and_a_guest_keeps_their_games(club):
    code = (await club.mod.CreateSiteInvitation(uses=2, note="Tuesday")).invitation.code
    for typed, saying in ("", "needs an invitation"), ("BBBB-BBBB-BBBB", "mistyped"):
        with refused("BAD_INVITATION", saying):
            await join(club, "cy", typed)
    with refused("USERNAME_TAKEN"):
        await club.Register(name="M", username="MOD", password="another one", invitation=code)
    await join(club.guest, "guest", f"https://example.org/#/player?invite={code.lower()}")
    assert [game.id for game in (await club.guest.ListGames(mine=True)).games] == [club.game_id]
    [listed] = (await club.mod.ListSiteInvitations()).invitations
    assert (listed.code, listed.note, listed.used, listed.uses) == (code, "Tuesday", 1, 2)

    racing = [join(club, name, code) for name in ("cy", "di")]
    assert await outcomes(racing) == ["BAD_INVITATION", "RegisterResponse"]
    retried = await asyncio.gather(
        *(join(club, n, code) for n in ("cy", "di")), return_exceptions=True
    )
    [token] = [reply.token for reply in retried if not isinstance(reply, Exception)]
    await Caller(club.channel, token).ListGames()
    await join(club.guest, "guest", code)


async def test_an_invitation_expires_or_is_revoked(club, database_url):
    old = (await club.mod.CreateSiteInvitation(lifetime={"seconds": 60})).invitation.code
    revoked = (await club.mod.CreateSiteInvitation()).invitation.code
    sql(database_url, "UPDATE site_invitations SET expires_at = expires_at - interval '61 seconds'")
    for _ in range(2):
        await club.mod.RevokeSiteInvitation(code=revoked)
    for code in old, revoked:
        with refused("BAD_INVITATION"):
            await join(club, "cy", code)
    assert not (await club.mod.ListSiteInvitations()).invitations
    assert len((await club.mod.ListActs()).acts) == 4  # with the appointment
    lifetimes = [{"lifetime": {"seconds": seconds}} for seconds in (30, 10**9)]
    for terms in {"uses": -1}, *lifetimes, {"note": "two\nlines"}:
        with refused("BAD_REQUEST"):
            await club.mod.CreateSiteInvitation(**terms)
