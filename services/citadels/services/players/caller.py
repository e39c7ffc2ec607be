"""Who is calling, and from where."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from urllib.parse import urlsplit

from citadels.services.players.directory import Identity
from citadels.services.players.rows import PlayerRow
from citadels.services.runtime.fairness import Party
from citadels.services.runtime.limits import Rate
from citadels.services.runtime.rates import Meter
from citadels.tables.refusal import Refusal

_NOBODY = PlayerRow()


@dataclass(slots=True, repr=False)
class Caller:
    meter: Meter
    peer: str  # HOST:PORT
    trusted_proxies: Sequence[IPv4Network | IPv6Network]
    forwarded_for: str = ""
    token: str = ""
    identity: Identity | None = None  # once the token has been checked
    rewinds: int | None = None  # how often the database had gone back when its stream opened

    @property
    def player(self) -> str:
        """The player's id. It is empty without a token."""
        return self.identity.id if self.identity else ""

    @property
    def outdated(self) -> bool:
        """Whether the player has changed since the token was checked."""
        return self.identity is not None and self.identity.stale

    @property
    def party(self) -> Party:
        """Whom the call is charged to. Its address is a keyed hash, so it may be stored."""
        return Party(self.meter.hashed(self.address), self.player)

    def check(self, rate: Rate) -> None:
        """Refuses if the player or the address has used up the rate."""
        self.meter.check(rate, self.party)

    def spend(self, rate: Rate, amount: float = 1) -> None:
        """Checks, and then charges both."""
        self.meter.spend(rate, self.party, amount)

    def require_token(self) -> str:
        if not self.token:
            raise Refusal("TOKEN_MISSING", "token_missing")
        return self.token

    def require_player(self) -> str:
        self.require_token()
        return self.player

    def require_moderator(self) -> str:
        self.require_token()
        if not self.row.moderator:
            raise Refusal("NOT_MODERATOR", "not_moderator")
        return self.player

    def refuse_banned(self) -> None:
        self.row.refuse_banned()

    def refuse_muted(self) -> None:
        self.row.refuse_muted()

    @property
    def row(self) -> PlayerRow:
        return self.identity.row if self.identity else _NOBODY

    @property
    def address(self) -> str:
        """What limits count by: the nearest hop that is not a trusted proxy."""
        return _address(self.peer.rpartition(":")[0], self.forwarded_for, (*self.trusted_proxies,))


@lru_cache(1024)
def _address(host: str, forwarded_for: str, proxies: tuple[IPv4Network | IPv6Network, ...]) -> str:
    address = _parse(host)
    for hop in reversed(forwarded_for.split(",")):
        trusted = address and any(address in proxy for proxy in proxies)
        if not trusted or (earlier := _parse(hop)) is None:
            break
        address = earlier
    if isinstance(address, IPv6Address):  # one subscriber has a whole /64
        return str(IPv6Network((int(address), 64), strict=False))
    return str(address)


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    """An address, with or without a port: some proxies add the caller's."""
    text = text.strip()
    is_bare_ipv6 = text.count(":") > 1 and not text.startswith("[")
    try:
        address = ip_address(text if is_bare_ipv6 else urlsplit(f"//{text}").hostname or "")
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
