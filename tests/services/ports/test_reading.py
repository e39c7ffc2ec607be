"""Reading with GET, and what the HTTP port says to a request that it cannot serve."""

import base64
import json
from urllib.parse import quote

from citadels.services.describing.declarations import changes_nothing
from citadels.v1.lobby_pb2 import ListGamesRequest
from tests.postgres import sql
from tests.services.callers import METHODS
from tests.services.events import address, fetch
from tests.services.stages import abandoned_duel, duel, lobby

READING = {name: one for name, one in METHODS.items() if changes_nothing(one.GetOptions())}


async def test_fields_go_in_the_query_or_in_connects_own_form(anyone, ann):
    for _ in range(3):
        await lobby(ann)
    binary = base64.urlsafe_b64encode(ListGamesRequest(page_size=2).SerializeToString()).decode()
    for query in "pageSize=2", "page_size=2", "encoding=json&message=" + quote('{"pageSize":2}'):
        assert len((await fetch(address(anyone, "ListGames", query))).json["games"]) == 2
    reply = await fetch(address(anyone, "ListGames", f"encoding=proto&base64=1&message={binary}"))
    assert reply.headers["content-type"] == "application/proto"

    mine = address(anyone, "ListGames", "mine=true")
    assert (await fetch(mine)).status == 401
    assert len((await fetch(mine, authorization=f"Bearer {ann.token}")).json["games"]) == 3
    head = await fetch(address(anyone, "ListGames"), method="HEAD")
    assert (head.status, head.body) == (200, b"")

    query = "setup.seats=5&setup.preset=first_game"
    assert (await fetch(address(anyone, "PreviewSetup", query))).status == 200
    one = await fetch(address(anyone, "PreviewSetup", "setup.seats=4&setup.cast=k%C3%ADng"))
    assert "kíng" in one.json["message"]


async def test_a_wrong_query_is_refused_by_the_fields_name(anyone, ann):
    for query, named in [
        ("pagesize=2", "pagesize"),
        ("pageSize=many", "pageSize"),
        ("pageSize=1&pageSize=2", "pageSize"),
        ("pageSize=1&pageSize.more=2", "pageSize"),
        ("mine=perhaps", "mine"),
        (f"token={ann.token}", "token"),
        ("a." * 2000, '"a"'),
        ("%ff=%ff", "no field"),
    ]:
        reply = await fetch(address(anyone, "ListGames", query))
        assert reply.status == 400, query
        assert named in reply.json["message"]


async def test_an_unreadable_field_is_named_with_what_it_takes(anyone):
    for call, fields, path, examples in [
        ("ListGames", {"mine": 1}, "mine", "true or false"),
        ("ListGames", {"pageSize": 1e999}, "pageSize", "3"),
        ("CreateGame", {"setup": {"seats": 2, "edition": 2016}}, "setup.edition", '"text"'),
        ("CreateGame", {"options": {"timeLimit": "2m"}}, "options.timeLimit", '"90s"'),
        ("CreateGame", {"options": {"bots": "greedy"}}, "options.bots", '["text"]'),
        ("MakeMove", {"move": "pick king"}, "move", '{"verb": ...}'),
        ("WatchPlayer", {"knownGames": [1]}, "knownGames", '{"KEY": {...}}'),
    ]:
        assert await _refusal(anyone, call, fields) == (
            f"The field {path} takes a value like {examples}."
        )
    assert "GAME_STATE_ENDED" in await _refusal(anyone, "ListGames", {"state": "ended"})


async def test_an_unknown_field_is_named_with_those_that_there_are(anyone):
    for call, fields, words in [
        ("CreateGame", {"options": {"privat": True}}, '"options.privat". There are: private, '),
        ("CreateGame", {"position": {"seats": [{}, {"gld": 1}]}}, '"position.seats.gld". There'),
        ("GetPlayer", {"id": "x"}, '"id". It takes none.'),
        ("ListGames", {"\ud800" * 3000: 1}, '...". There are: state, '),
        ("ListGames", {"state": "\ud800"}, "GAME_STATE_ENDED"),
        ("GetPlayer", None, "cannot be read"),
    ]:
        assert words in await _refusal(anyone, call, fields)


async def _refusal(caller, call, fields):
    body = json.dumps(fields).encode()
    reply = await fetch(address(caller, call), body, content_type="application/json")
    assert reply.status == 400
    return reply.json["message"]


async def test_fields_are_refused_where_they_would_be_ignored(anyone, ann):
    headers = {"content_type": "application/json", "authorization": f"Bearer {ann.token}"}
    for call, query, body, method in [
        ("CreateGame", "options.private=true", b"{}", "POST"),
        ("ListGames", "", b'{"mine": true}', "GET"),
    ]:
        reply = await fetch(address(anyone, call, query), body, method, **headers)
        assert (reply.status, "in its body" in reply.json["message"]) == (400, True)
    assert (await fetch(address(anyone, "ListGames", "trace=1"), b"{}", **headers)).status == 200


def test_a_call_that_answers_get_takes_no_secret_and_none_of_connects_names():
    taken = {field.name for one in READING.values() for field in one.input_type.fields}
    assert not taken & {"token", "password", "encoding", "message"}
    verbs = ("Get", "List", "Watch", "Inspect", "Preview", "Export", "Replay")
    assert {name for name in METHODS if name.startswith(verbs)} <= READING.keys()


async def test_no_get_changes_a_game_or_a_player(anyone, ann, ben, database_url):
    game_id = await duel(ann, ben)
    counts = "SELECT (SELECT count(*) FROM events), (SELECT count(*) FROM players)"
    before = sql(database_url, counts)
    for name, method in METHODS.items():
        query = f"gameId={game_id}" * ("game_id" in method.input_type.fields_by_name)
        if name in READING and method.server_streaming:
            continue
        reply = await fetch(address(anyone, name, query), authorization=f"Bearer {ann.token}")
        assert (reply.status == 405) == (name not in READING), name
        assert reply.status < 500
    assert sql(database_url, counts) == before


async def test_only_an_ended_public_game_that_was_read_with_no_token_may_be_cached(
    anyone, ann, ben
):
    async def caching(query, **headers):
        reply = await fetch(address(anyone, "GetGame", query), **headers)
        assert reply.status == 200
        return reply.headers["cache-control"], "Authorization" in reply.headers["vary"]

    ended, running = await abandoned_duel(ann, ben), await duel(ann, ben)
    private = await abandoned_duel(ann, ben, private=True)
    code = (await ann.GetGame(game_id=private)).invite_code
    assert await caching(f"gameId={ended}") == ("public, max-age=60", True)
    assert await caching(f"gameId={ended}", authorization=f"Bearer {ann.token}") == (
        "no-store",
        False,
    )
    assert await caching(f"gameId={running}") == ("no-store", False)
    assert await caching(f"inviteCode={code}") == ("no-store", False)


async def test_every_refusal_says_what_to_send(anyone):
    site, form = anyone.node.http_url, "application/x-www-form-urlencoded"
    for url, method, content_type, status, advice in [
        (address(anyone, "CreatePlayer"), "GET", "", 405, "POST of JSON"),
        (address(anyone, "ListGames"), "DELETE", "", 405, "as a GET"),
        (address(anyone, "ListGames"), "POST", form, 415, "content-type: application/json"),
        (address(anyone, "ListGames"), "POST", "application/connect+json", 415, "--json"),
        (address(anyone, "ListGames"), "POST", "application/grpc", 415, "own port"),
        (address(anyone, "ListGames"), "POST", "application/grpc-web+xml", 415, "--json"),
        (address(anyone, "WatchFeed"), "POST", form, 415, "Server-Sent Events"),
        (f"{site}/citadels.v1.LobbyService/Nothing", "GET", "", 404, "/api"),
        (f"{site}/nothing", "GET", "", 404, "/api"),
        (f"{site}/healthz", "POST", form, 405, "only GET"),
    ]:
        body = b"{}" if method == "POST" else None
        reply = await fetch(url, body, method, content_type=content_type)
        assert (reply.status, advice in reply.json["message"]) == (status, True), reply
    french = await fetch(address(anyone, "CreatePlayer"), accept_language="fr")
    assert "envoyez-le par POST" in french.json["message"]
    assert french.headers["allow"] == "POST"


async def test_the_site_describes_every_call(anyone):
    described = json.loads((await fetch(f"{anyone.node.http_url}/openapi.json")).body)
    page = (await fetch(f"{anyone.node.http_url}/api")).body.decode()
    for name, method in METHODS.items():
        path = described["paths"][f"/{method.containing_service.full_name}/{name}"]
        assert ("get" in path) == (name in READING)
        assert path["post"]["description"]
        assert f'<h4 id="{name.lower()}">' in page
