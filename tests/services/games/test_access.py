"""Every call, by every kind of caller, in a public and a private game, on both ports."""

from contextlib import aclosing

import pytest

from tests.services.callers import METHODS, Refused, WebCaller
from tests.services.stages import abandoned_duel, duel, first_move, lobby

OK, NO_TOKEN, HIDDEN = "OK", "TOKEN_MISSING", "GAME_NOT_FOUND"
# The game's stage, and the outcome in a public game for: nobody, a stranger, a player, the host.
GAME_CALLS = {
    "GetGame": ("running", [OK, OK, OK, OK]),
    "WatchGame": ("ended", [OK, OK, OK, OK]),
    "ReplayGame": ("running", [OK, OK, OK, OK]),
    "ListMessages": ("running", [OK, OK, OK, OK]),
    "Say": ("running", [NO_TOKEN, OK, OK, OK]),
    "ExportGame": ("ended", [OK, OK, OK, OK]),
    "ForkGame": ("ended", [NO_TOKEN, OK, OK, OK]),
    "ReviewGame": ("running", ["GAME_NOT_ENDED"] * 4),
    "GetHint": ("running", [NO_TOKEN, "NOT_SEATED", "HINT_NOT_ALLOWED", "HINT_NOT_ALLOWED"]),
    "GetChances": ("open", ["GAME_NOT_STARTED"] * 4),
    "MakeMove": ("running", [NO_TOKEN, "NOT_SEATED", "NOT_YOUR_MOVE", OK]),
    "CheckMove": ("running", [NO_TOKEN, "NOT_SEATED", "NOT_YOUR_MOVE", OK]),
    "GetPreview": ("running", [OK, OK, OK, OK]),
    "Report": ("running", [NO_TOKEN, OK, "BAD_REQUEST", OK]),
    "TakeBack": ("running", [NO_TOKEN, "NOT_SEATED", *["TAKE_BACK_NOT_ALLOWED"] * 2]),
    "Resign": ("running", [NO_TOKEN, "NOT_SEATED", OK, "GAME_ENDED"]),
    "ClaimWin": ("running", [NO_TOKEN, "NOT_SEATED", *["CLAIM_NOT_ALLOWED"] * 2]),
    "JoinGame": ("open", [NO_TOKEN, OK, OK, OK]),
    "LeaveGame": ("open", [NO_TOKEN, OK, OK, OK]),
    "ChangeSeat": ("open", [NO_TOKEN, "NOT_SEATED", OK, "SEAT_TAKEN"]),
    "SetCrown": ("open", [NO_TOKEN, "NOT_HOST", "NOT_HOST", OK]),
    "AddBot": ("open", [NO_TOKEN, "NOT_HOST", "NOT_HOST", OK]),
    "ClearSeat": ("open", [NO_TOKEN, "NOT_HOST", "NOT_HOST", OK]),
    "InvitePlayer": ("open", [NO_TOKEN, "NOT_HOST", "NOT_HOST", OK]),
    "DeclineInvitation": ("open", [NO_TOKEN, "NOT_INVITED", "NOT_INVITED", "NOT_INVITED"]),
    "BarPlayer": ("open", [NO_TOKEN, "NOT_HOST", "NOT_HOST", OK]),
    "ReplaceWithBot": ("running", [NO_TOKEN, "NOT_HOST", "NOT_HOST", "NOT_IDLE"]),
    "StartGame": ("open", [NO_TOKEN, "NOT_HOST", "NOT_HOST", OK]),
    "CancelGame": ("open", [NO_TOKEN, "NOT_HOST", "NOT_HOST", OK]),
    "RematchGame": ("ended", [NO_TOKEN, "NOT_SEATED", OK, OK]),
}
ADMIN_CALLS = [
    name for name, one in METHODS.items() if one.containing_service.name == "AdminService"
]
# The outcome with no token, with a wrong one, and with a good one.
OTHER_CALLS = {
    "CreatePlayer": [OK, OK, OK],
    "GetSite": [OK, OK, OK],
    "GetCatalog": [OK, OK, OK],
    "PreviewSetup": [OK, OK, OK],
    "GetProfile": ["BAD_REQUEST", "TOKEN_INVALID", OK],
    "GetLeaderboard": [OK, "TOKEN_INVALID", OK],
    "GetBestGame": [OK, "TOKEN_INVALID", OK],
    "ListGames": [OK, "TOKEN_INVALID", OK],
    "WatchFeed": [OK, "TOKEN_INVALID", OK],
    "WatchPlayer": [NO_TOKEN, "TOKEN_INVALID", OK],
    "GetPlayer": [NO_TOKEN, "TOKEN_INVALID", OK],
    "RenamePlayer": [NO_TOKEN, "TOKEN_INVALID", OK],
    "ReplaceToken": [NO_TOKEN, "TOKEN_INVALID", OK],
    "ErasePlayer": [NO_TOKEN, "TOKEN_INVALID", OK],
    "ExportPlayer": [NO_TOKEN, "TOKEN_INVALID", OK],
    "MutePlayer": [NO_TOKEN, "TOKEN_INVALID", OK],
    "CreateTournament": [NO_TOKEN, "TOKEN_INVALID", "BAD_NAME"],
    "ListTournaments": [OK, "TOKEN_INVALID", OK],
    "GetTournament": ["TOURNAMENT_NOT_FOUND", "TOKEN_INVALID", "TOURNAMENT_NOT_FOUND"],
    "JoinTournament": [NO_TOKEN, "TOKEN_INVALID", "TOURNAMENT_NOT_FOUND"],
    "LeaveTournament": [NO_TOKEN, "TOKEN_INVALID", "TOURNAMENT_NOT_FOUND"],
    "StartTournament": [NO_TOKEN, "TOKEN_INVALID", "TOURNAMENT_NOT_FOUND"],
    "CancelTournament": [NO_TOKEN, "TOKEN_INVALID", "TOURNAMENT_NOT_FOUND"],
    "RemoveEntrant": [NO_TOKEN, "TOKEN_INVALID", "TOURNAMENT_NOT_FOUND"],
    "ChangeTournamentCode": [NO_TOKEN, "TOKEN_INVALID", "TOURNAMENT_NOT_FOUND"],
    "ListOwnReports": [NO_TOKEN, "TOKEN_INVALID", OK],
    "GetNotices": [OK, "TOKEN_INVALID", OK],
    "ChooseNotices": [NO_TOKEN, "TOKEN_INVALID", OK],
    "SubscribePush": [NO_TOKEN, "TOKEN_INVALID", "BAD_REQUEST"],
    "UnsubscribePush": [NO_TOKEN, "TOKEN_INVALID", OK],
    "SendTestNotice": [NO_TOKEN, "TOKEN_INVALID", OK],
    "SetEmail": [NO_TOKEN, "TOKEN_INVALID", OK],
    "ConfirmEmail": ["BAD_CODE"] * 3,
    "UnsubscribeEmail": ["BAD_CODE"] * 3,
    "RequestPasswordReset": ["NO_EMAIL"] * 3,
    "ResetPassword": ["BAD_CODE"] * 3,
    "CreateGame": [NO_TOKEN, "TOKEN_INVALID", OK],
    "FindGame": [NO_TOKEN, "TOKEN_INVALID", OK],
    "ImportGame": [NO_TOKEN, "TOKEN_INVALID", OK],
    "Register": ["BAD_NAME", "TOKEN_INVALID", "BAD_PASSWORD"],
    "BlockPlayer": [NO_TOKEN, "TOKEN_INVALID", "PLAYER_NOT_FOUND"],
    "ListBlocked": [NO_TOKEN, "TOKEN_INVALID", OK],
    "AcknowledgeWarning": [NO_TOKEN, "TOKEN_INVALID", OK],
    "AddDevice": [NO_TOKEN, "TOKEN_INVALID", OK],
    "SignIn": ["WRONG_PASSWORD"] * 3,
    "SignOut": [NO_TOKEN, OK, "NOT_REGISTERED"],
    "ChangePassword": ["BAD_PASSWORD"] * 3,
    "DeclareProgram": [NO_TOKEN, "TOKEN_INVALID", OK],
    "FindPlayer": [NO_TOKEN, "TOKEN_INVALID", "PLAYER_NOT_FOUND"],
    **{name: [NO_TOKEN, "TOKEN_INVALID", "NOT_MODERATOR"] for name in ADMIN_CALLS},
}


@pytest.fixture(params=["grpc", "http"])
def port(request, anyone):
    return anyone if request.param == "grpc" else WebCaller(anyone.node.http_url)


async def outcome(caller, name, /, **fields):
    try:
        result = getattr(caller, name)(**fields)
        if name in ("WatchFeed", "WatchPlayer"):  # which never end
            async with aclosing(result):
                await anext(result)
            return (OK,)
        _ = [one async for one in result] if METHODS[name].server_streaming else await result
    except Refused as refusal:
        return refusal.reason, refusal.code, refusal.sentence
    return (OK,)


async def request_for(name, stage, host, player, private):
    if stage == "open":
        game_id = await lobby(host, 3, private=private)
        code = (await host.GetGame(game_id=game_id)).invite_code
        await player.JoinGame(game_id=game_id, invite_code=code)
    else:
        game_id = await (duel if stage == "running" else abandoned_duel)(
            host, player, private=private
        )
    fields = {
        "ForkGame": {"revision": 4},
        "Say": {"text": "Hello"},
        "ChangeSeat": {"seat": 3},
        "ClearSeat": {"seat": 2},
        "BarPlayer": {"player_id": player.id},
        "Report": {"player_id": player.id},
        "ReplaceWithBot": {"seat": 2},
        "StartGame": {"fill_with_bots": True},
    }.get(name, {})
    if name == "InvitePlayer":
        fields = {"player_id": (await host.player("Cy")).id}
    if name == "MakeMove":
        fields = {"prompt_revision": 4, "move": first_move(await host.now(game_id))}
    if name == "CheckMove":
        fields = {
            "prompt_revision": 4,
            "notation": (await host.now(game_id)).view.prompt.offers[0].notation,
        }
    return {"game_id": game_id, **fields}


def test_no_call_is_left_out():
    assert {*GAME_CALLS, *OTHER_CALLS} == {*METHODS}


async def test_calls_on_a_public_game(port, anyone, eve, ben, ann):
    for name, (stage, expected) in GAME_CALLS.items():
        request = await request_for(name, stage, ann, ben, private=False)
        got = [
            await outcome(caller.at(port), name, **request) for caller in (anyone, eve, ben, ann)
        ]
        assert [one[0] for one in got] == expected, name


async def test_to_outsiders_a_private_game_is_exactly_like_none(port, anyone, eve, ben, ann):
    for name, (stage, public) in GAME_CALLS.items():
        request = await request_for(name, stage, ann, ben, private=True)
        for caller, expected in zip((anyone, eve), public, strict=False):
            got = await outcome(caller.at(port), name, **request)
            assert got[0] == (NO_TOKEN if expected == NO_TOKEN else HIDDEN), name
            assert got == await outcome(caller.at(port), name, **request | {"game_id": "a" * 16})
        if "invite_code" in METHODS[name].input_type.fields_by_name:
            code = (await ann.GetGame(game_id=request["game_id"])).invite_code
            invited = request | {"invite_code": code}
            got = [await outcome(caller.at(port), name, **invited) for caller in (anyone, eve)]
            assert [one[0] for one in got] == public[:2], name
        got = [await outcome(caller.at(port), name, **request) for caller in (ben, ann)]
        assert [one[0] for one in got] == public[2:], name


async def test_calls_on_no_game(port, ann, ben):
    record = (await ann.ExportGame(game_id=await abandoned_duel(ann, ben))).record
    requests = {"CreatePlayer": {"name": "A"}, "RenamePlayer": {"name": "A"}}
    requests["ImportGame"] = {"record": record}
    for name, expected in OTHER_CALLS.items():
        callers = port, type(port)(port.channel, "wrong"), await port.player("Cy")
        got = [await outcome(caller, name, **requests.get(name, {})) for caller in callers]
        assert [one[0] for one in got] == expected, name
