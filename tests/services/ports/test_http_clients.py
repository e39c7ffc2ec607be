"""The HTTP port, as other people's clients call it."""

import base64

import pytest

from tests.services.callers import envelope, http

CATALOG = "/citadels.v1.CatalogService/GetCatalog"
TEXT = {"content-type": "application/grpc-web-text"}


def test_a_text_request_may_be_padded_and_split_anywhere(server):
    def post(body):
        with http(server.http_url + CATALOG, body, TEXT) as reply:
            assert reply.headers["content-type"] == "application/grpc-web-text+proto"
            text = reply.read()
        return b"".join(base64.b64decode(text[at : at + 4]) for at in range(0, len(text), 4))

    frame = envelope(b"\n\x02fr")
    whole = post(base64.b64encode(frame))
    assert "Évêque".encode() in whole
    padded = base64.b64encode(frame[:4]) + base64.b64encode(frame[4:])
    assert post(bytes([character]) for character in padded) == whole
    for broken in b"AAAA!AAA", b"AAAAA", b"\xff\xff\xff\xff":
        assert b"grpc-status: 3" in post(broken)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"cookie": "city=Z\xfcrich"}, 200),
        ({"x-forwarded-for": "\xff", "user-agent": "\xfe"}, 200),
        ({"authorization": "Bearer \xfc"}, 401),
        ({"content-type": "application/j\xfcon"}, 415),
        ({"content-type": "application/grpc"}, 415),
        ({"content-encoding": "gzip"}, 400),
        ({"connect-timeout-ms": "\xfc"}, 400),
    ],
)
def test_an_odd_header_is_never_the_servers_fault(server, headers, status):
    url = f"{server.http_url}/citadels.v1.LobbyService/ListGames"
    with http(url, b"{}", {"content-type": "application/json"} | headers) as reply:
        assert reply.status == status, reply.read()
