"""The HTTP port, as other people's clients call it."""

import base64
import socket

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


def exchange(server, request):
    with socket.create_connection(("127.0.0.1", server.http_port)) as connection:
        connection.sendall(f"{request}\r\nConnection: close\r\n\r\n".encode())
        return connection.makefile("rb").read()


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ("1.1\r\nHost: localhost:8080", b"200"),
        ("1.1\r\nHost: [::1]:8080", b"200"),
        ("1.1\r\nHost: localhost\r\nX-Forwarded-For: 127.0.0.1", b"404"),
        ("1.1\r\nHost: localhost\r\nForwarded: for=192.0.2.1", b"404"),
        ("1.1\r\nHost: games.example.org", b"404"),
        ("1.0\r\nHost: 127.0.0.1:8080", b"404"),
    ],
)
def test_metrics_are_only_for_a_direct_caller_on_loopback(server, ending, status):
    assert exchange(server, f"GET /metrics HTTP/{ending}").split()[1] == status


def test_an_offer_of_http2_is_ignored_without_a_warning(server):
    offer = "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk"
    assert b"serving" in exchange(server, f"GET /healthz HTTP/1.1\r\nHost: localhost\r\n{offer}")
    assert "upgrade" not in server.log_file.read_text()


def test_a_grpc_client_may_ping_as_often_as_it_likes(server):
    settings, ping, go_away = 4, 6, 7

    def frame(kind, payload=b""):
        return len(payload).to_bytes(3) + bytes([kind, 0, 0, 0, 0, 0]) + payload

    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + frame(settings))
        replies = connection.makefile("rb")
        for number in range(10):
            connection.sendall(frame(ping, sent := number.to_bytes(8)))
            while True:
                head = replies.read(9)
                assert head[3] != go_away
                if (replies.read(int.from_bytes(head[:3])), head[3]) == (sent, ping):
                    break
