"""An HTTP connection that must send each request in time."""

import asyncio
from typing import Any

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol


def timed_protocol(seconds: float) -> type[asyncio.Protocol]:
    """Uvicorn alone waits for ever, for a first request and for the rest of any request."""

    class TimedProtocol(H11Protocol):
        _request_timer: asyncio.TimerHandle

        def connection_made(self, transport: Any) -> None:
            super().connection_made(transport)
            self._request_timer = self.loop.call_later(seconds, self._close_if_late)

        def on_response_complete(self) -> None:
            self._request_timer.cancel()
            if not self.transport.is_closing():
                self._request_timer = self.loop.call_later(seconds, self._close_if_late)
            super().on_response_complete()

        def connection_lost(self, exc: Exception | None) -> None:
            self._request_timer.cancel()
            super().connection_lost(exc)

        def _should_upgrade(self) -> bool:
            """An offer to upgrade, as from `curl --http2`, may be ignored. Uvicorn would warn."""
            return False

        def _close_if_late(self) -> None:
            if self.conn.their_state in (h11.IDLE, h11.SEND_BODY):
                self.transport.close()

    return TimedProtocol
