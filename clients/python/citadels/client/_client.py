"""The client: a connection, with one method for each call of the API."""

import os
from pathlib import Path
from typing import Self

import grpc

from citadels.client._calls.account import AccountCalls
from citadels.client._calls.admin import AdminCalls
from citadels.client._calls.catalog import CatalogCalls
from citadels.client._calls.chat import ChatCalls
from citadels.client._calls.feed import FeedCalls
from citadels.client._calls.game import GameCalls
from citadels.client._calls.lobby import LobbyCalls
from citadels.client._calls.notice import NoticeCalls
from citadels.client._calls.rating import RatingCalls
from citadels.client._calls.replay import ReplayCalls
from citadels.client._calls.review import ReviewCalls
from citadels.client._calls.share import ShareCalls
from citadels.client._calls.tournament import TournamentCalls
from citadels.client._connection import Connection


class Client(
    AccountCalls,
    AdminCalls,
    CatalogCalls,
    ChatCalls,
    FeedCalls,
    GameCalls,
    LobbyCalls,
    NoticeCalls,
    RatingCalls,
    ReplayCalls,
    ReviewCalls,
    ShareCalls,
    TournamentCalls,
):
    """One player's, or one spectator's, connection to a server. Use it with `async with`.

    Each method is the API's call of the same name. Where a response has one field, the method
    returns that field. A `perspective` is a seat's number, "spectator" or "open"; by default it is
    the caller's own. Every failure is a `CitadelsError`.

    Once the server has answered, the client rides out an outage: it repeats calls, in such a way
    that each is applied once, and resumes streams with no gap or repeat. Until then it fails at
    once. It reports outages to the logger "citadels.client".

    Args:
        address: The server's `HOST:PORT`.
        token: The player's token. `create_player` sets one.
        language: The language of sentences, labels, refusals and the catalogue.
        tls: Whether to use TLS.
        ca_file: A PEM file of authorities to trust in place of the usual ones. It implies `tls`.
        timeout: The seconds of silence after which a connection is taken for dead. Keep it above
            the 15 seconds between heartbeats.
        patience: For how many seconds of an outage to keep trying.
    """

    def __init__(
        self,
        address: str = "localhost:50051",
        *,
        token: str = "",
        language: str = "",
        tls: bool = False,
        ca_file: str | os.PathLike[str] | None = None,
        timeout: float = 35,
        patience: float = 90,
    ) -> None:
        roots = None if ca_file is None else Path(ca_file).read_text("utf-8-sig", "ignore").encode()
        credentials = grpc.ssl_channel_credentials(roots) if tls or roots is not None else None
        super().__init__(Connection(address, credentials, timeout, patience))
        self._server.token, self._server.language = token, language

    @property
    def token(self) -> str:
        """The token that calls carry, or "". Keep it to be the same player next time."""
        return self._server.token

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Closes the connection, and cancels the calls and streams that are still open."""
        await self._server.close()
