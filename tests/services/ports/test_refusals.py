"""A refusal reaches the caller in the caller's language, with its key and arguments."""

from urllib.parse import unquote

import grpc
import pytest

from citadels.client import CitadelsError, Client
from citadels.v1.game_pb2 import GetGameResponse
from citadels.v1.lobby_pb2 import CreatePlayerRequest
from tests.services.callers import Caller, Refused, WebCaller, envelope, refused

GET_GAME = "/citadels.v1.GameService/GetGame"


@pytest.fixture(params=["grpc", "connect"])
async def speaking(request, server):
    """`speaking("fr")` is a caller that sends that `accept-language`."""
    async with grpc.aio.insecure_channel(server.address) as channel:
        kind, port = (Caller, channel) if request.param == "grpc" else (WebCaller, server.http_url)
        yield lambda accepted: kind(port, headers=[("accept-language", accepted)])


@pytest.mark.parametrize(
    ("accepted", "sentence"),
    [
        ("de", "A name has at most 32 characters."),
        ("de, en;q=0.3, fr-CH;q=0.7", "Un nom compte au plus 32 caractères."),
        ("zh-HK", "名字最多 32 個字元。"),
        ("zh-CN,zh;q=0.9", "名字最多 32 个字符。"),
    ],
)
async def test_a_refusal_follows_the_header_and_keeps_its_particulars(speaking, accepted, sentence):
    with pytest.raises(Refused) as raised:
        await speaking(accepted).CreatePlayer(name="x" * 33)
    assert (raised.value.reason, raised.value.sentence) == ("BAD_NAME", sentence)
    assert raised.value.metadata == {"key": "name_too_long", "limit": "32"}


async def test_the_language_field_wins_over_the_header(speaking):
    with refused("GAME_NOT_FOUND", "n'existe pas"):
        await speaking("zh").GetGame(game_id="none", language="fr")
    with refused("GAME_NOT_FOUND", "no such game"):
        await speaking("zh").watch("none", language="en")
    with refused("GAME_NOT_FOUND", "找不到"):
        await speaking("zh").watch("none")


async def test_a_request_that_cannot_be_read_is_refused_in_the_headers_language(speaking):
    with refused("BAD_REQUEST", "La requête"):
        await speaking("fr").unary(GET_GAME, b"\xff", GetGameResponse)


async def test_a_nested_sentence_travels_whole_and_a_long_argument_is_cut(speaking):
    host = await speaking("zh-TW").player("Ann")
    with pytest.raises(Refused) as raised:
        await host.CreateGame(setup={"edition": "𠮷" * 3000})
    assert raised.value.sentence.endswith("𠮷...」這個版本。可選的有：2016、classic。")
    assert raised.value.metadata == {
        "key": "choose_from",
        "choices": "2016,classic",
        "cause_key": "unknown_edition",
        "cause_typed": "𠮷" * 74 + "...",
    }


async def test_a_sentence_that_quotes_much_of_the_request_is_cut(server):
    body = ('["%s"]' % ("名" * 3000)).encode()
    with pytest.raises(Refused) as raised:
        await WebCaller(server.http_url).unary(GET_GAME, body, GetGameResponse)
    assert raised.value.sentence.endswith("名...")
    assert len(raised.value.sentence.encode()) <= 700


def test_grpc_web_carries_chinese_in_ascii_trailers(server):
    caller = WebCaller(server.http_url, headers=[("accept-language", "zh")])
    body = envelope(CreatePlayerRequest().SerializeToString())
    path = "/citadels.v1.LobbyService/CreatePlayer"
    with caller.post(path, body, "application/grpc-web+proto") as reply:
        assert "名字不能是空的。" in unquote(f"{reply.headers}{reply.read()[5:].decode('ascii')}")


@pytest.mark.parametrize(("language", "word"), [("fr_CA", "caractères"), ("中\n", "characters")])
async def test_the_python_client_sends_its_language_and_shows_the_data(server, language, word):
    async with Client(server.address, language=language) as client:
        with pytest.raises(CitadelsError, match=word) as raised:
            await client.create_player("x" * 33)
    assert (raised.value.key, raised.value.arguments) == ("name_too_long", {"limit": "32"})
