"""A push service and an SMTP server on loopback, and browsers that decrypt what they are sent."""

import asyncio
import base64
import contextlib
import email
import email.policy
import json
import secrets
from typing import NamedTuple

import h11
from aiosmtpd.smtp import SMTP
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.waiting import until


def encoded(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


class Pushed(NamedTuple):
    headers: dict
    body: bytes


class Browser:
    """`replies` holds the statuses and headers that its next pushes get, before 201s."""

    def __init__(self, endpoint):
        self._key, self._auth = ec.generate_private_key(ec.SECP256R1()), secrets.token_bytes(16)
        self._point = self._key.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        self.keys = {
            "endpoint": endpoint,
            "p256dh": encoded(self._point),
            "auth": encoded(self._auth),
        }
        self.replies, self.tried, self.taken = [], 0, []

    @property
    def shown(self):
        return [self._decrypted(one.body) for one in self.taken]

    @property
    def titles(self):
        return [one["title"] for one in self.shown]

    async def until(self, count):
        await until(lambda: len(self.taken) >= count)
        return self.shown[count - 1]

    def _decrypted(self, body):
        """By RFC 8291, and not by the library that the server uses."""
        salt, theirs, record = body[:16], body[21:86], body[86:]
        sender = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), theirs)
        info = b"WebPush: info\0" + self._point + theirs
        secret = HKDF(SHA256(), 32, self._auth, info).derive(self._key.exchange(ec.ECDH(), sender))
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(secret)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(secret)
        return json.loads(
            AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0").removesuffix(b"\2")
        )


class PushService:
    def __init__(self):
        self.browsers = {}
        self.answering = asyncio.Event()
        self.answering.set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0, backlog=1000)
        self.origin = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self.answering.set()
        self._server.close()

    def browser(self):
        path = f"/{len(self.browsers)}"
        return self.browsers.setdefault(path, Browser(self.origin + path))

    async def subscribed(self, player, **more):
        await player.SubscribePush(**(browser := self.browser()).keys, **more)
        return browser

    async def _serve(self, reader, writer):
        http, body = h11.Connection(h11.SERVER), b""
        with contextlib.closing(writer):
            while not isinstance(event := http.next_event(), h11.EndOfMessage):
                match event:
                    case h11.Request():
                        request = event
                    case h11.Data():
                        body += event.data
                    case h11.ConnectionClosed():
                        return
                    case _:
                        http.receive_data(await reader.read(65536))
            browser = self.browsers[request.target.decode()]
            browser.tried += 1
            if not self.answering.is_set():  # it hangs, and loses the message
                await self.answering.wait()
                return
            status, headers = browser.replies.pop(0) if browser.replies else (201, {})
            if status == 201:
                browser.taken.append(
                    Pushed({k.decode(): v.decode() for k, v in request.headers}, body)
                )
            headers = {**headers, "content-length": "0", "connection": "close"}
            writer.write(http.send(h11.Response(status_code=status, headers=[*headers.items()])))


class MailServer:
    """`replies` holds the answers that its next recipients get, before it takes them."""

    def __init__(self):
        self.mail, self.replies = [], []

    async def __aenter__(self):
        loop = asyncio.get_running_loop()
        self._server = await loop.create_server(lambda: SMTP(self, hostname="test"), "127.0.0.1", 0)
        self.url = f"smtp://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._server.close()

    async def until(self, count):
        await until(lambda: len(self.mail) >= count)
        return self.mail[count - 1]

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.replies:
            return self.replies.pop(0)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.mail.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        assert envelope.rcpt_tos == [self.mail[-1]["To"]]
        return "250 OK"


def link_in(mail):
    return next(line for line in mail.get_content().splitlines() if line.startswith("http"))
