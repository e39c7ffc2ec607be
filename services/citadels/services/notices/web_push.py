"""One message to a push service, as RFC 8030, 8291 and 8292 describe it."""

import base64
import hashlib
import hmac
import re
import time
from functools import cached_property
from typing import NamedTuple
from urllib.parse import urlsplit

import http_ece
import pyqwest
from cachetools import TTLCache
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid import Vapid
from werkzeug.http import parse_date

from citadels.services.notices.settings import ORIGIN, NoticeOptions
from citadels.services.runtime.server_key import ServerKey
from citadels.services.site.face import Site
from citadels.tables.refusal import Refusal

TIMEOUT_SECONDS = 10
_ENDPOINT = re.compile(rf"({ORIGIN})/[!-~]{{0,2000}}")
# Those of Chrome and Chromium, Firefox, Safari and Edge.
_MAKERS = re.compile(
    r"https://(fcm\.googleapis\.com|jmt17\.google\.com|updates\.push\.services\.mozilla\.com"
    r"|[a-z0-9-]+\.push\.apple\.com|[a-z0-9-]+\.notify\.windows\.com)"
)
_SIGNED_SECONDS = 12 * 3600


class Subscription(NamedTuple):
    endpoint: str
    p256dh: bytes
    auth: bytes


class PushReply(NamedTuple):
    status: int  # 0 if the service did not answer
    retry_after: float = 0  # seconds


class WebPush:
    def __init__(self, key: ServerKey, site: Site, options: NoticeOptions) -> None:
        # 248 bits, so that it is below the order of the curve.
        secret = int.from_bytes(hmac.digest(key, b"web push", "sha256")[:31])
        private = ec.derive_private_key(secret, ec.SECP256R1())
        point = private.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.public_key = base64.urlsafe_b64encode(point).decode().rstrip("=")
        self._vapid = Vapid(private, conf={"no-strict": True})  # strict refuses a port in `sub`
        self._contact = f"https://{urlsplit(site.url).netloc}"
        self._listed = options.push_hosts
        self._signed: TTLCache[str, dict[str, str]] = TTLCache(100, _SIGNED_SECONDS / 2)

    def origin_of(self, endpoint: str) -> str | None:
        """None unless it is a push service that this server may call."""
        origin = found[1] if (found := _ENDPOINT.fullmatch(endpoint)) else ""
        return origin if _MAKERS.fullmatch(origin) or origin in self._listed else None

    def checked(self, endpoint: str, p256dh: str, auth: str) -> Subscription:
        if self.origin_of(endpoint) is None:
            raise Refusal("BAD_REQUEST", "unknown_push_service")
        try:
            point, secret = (base64.urlsafe_b64decode(one + "==") for one in (p256dh, auth))
            ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
        except ValueError:
            raise Refusal("BAD_REQUEST", "bad_push_keys") from None
        if (len(point), len(secret)) != (65, 16):
            raise Refusal("BAD_REQUEST", "bad_push_keys")
        return Subscription(endpoint, point, secret)

    async def send(
        self, to: Subscription, message: bytes, topic: str, ttl: int, *, urgent: bool
    ) -> PushReply:
        """A later message of the same topic replaces one that the service still holds."""
        if (origin := self.origin_of(to.endpoint)) is None:  # the operator no longer lists it
            return PushReply(403)
        if origin not in self._signed:
            expiry = int(time.time()) + _SIGNED_SECONDS
            claims = {"aud": origin, "sub": self._contact, "exp": expiry}
            self._signed[origin] = self._vapid.sign(claims)
        headers = {
            **self._signed[origin],
            "Content-Encoding": "aes128gcm",
            "Content-Type": "application/octet-stream",
            "TTL": str(ttl),
            "Topic": hashlib.sha256(topic.encode()).hexdigest()[:32],
            "Urgency": "high" if urgent else "normal",
        }
        own_key = ec.generate_private_key(ec.SECP256R1())
        body = http_ece.encrypt(message, private_key=own_key, dh=to.p256dh, auth_secret=to.auth)
        try:
            async with self._client.stream("POST", to.endpoint, headers, body) as response:
                return PushReply(response.status, _seconds(response.headers.get("retry-after")))
        except (OSError, pyqwest.ReadError, pyqwest.WriteError, pyqwest.StreamError):
            return PushReply(0)

    @cached_property
    def _client(self) -> pyqwest.Client:
        transport = pyqwest.HTTPTransport(
            tls_include_system_certs=True,
            use_system_dns=True,
            follow_redirects=False,
            timeout=TIMEOUT_SECONDS,
            pool_max_idle_per_host=16,
            enable_otel=False,
        )
        return pyqwest.Client(transport)


def _seconds(retry_after: str | None) -> float:
    if date := parse_date(retry_after):
        return date.timestamp() - time.time()
    return float(retry_after) if retry_after and retry_after.isdecimal() else 0
