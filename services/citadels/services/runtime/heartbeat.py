"""The node's contact with the database: its time, its health and its past outages."""

from collections.abc import Awaitable, Callable

from citadels.eventstore import Heartbeat, Unavailable
from citadels.services.runtime import metrics
from citadels.services.runtime.logs import log


class Pulse:
    def __init__(self, heartbeat: Heartbeat, on_change: Callable[[bool], Awaitable[None]]) -> None:
        self._heartbeat = heartbeat
        self._on_change = on_change
        self.up = True
        self.known_until = 0  # every outage before this time is in `outages`

    @property
    def outages(self) -> list[tuple[int, int]]:
        return self._heartbeat.outages

    async def beat(self) -> None:
        began = self._heartbeat.now()
        try:
            await self._heartbeat.beat()
        except Unavailable as error:
            if await self._turn(up=False):
                log.warning("database unavailable", cause=str(error))
            raise
        self.known_until = max(self.known_until, began)
        if await self._turn(up=True):
            log.info("database available")

    async def _turn(self, *, up: bool) -> bool:
        metrics.DATABASE_UP.set(up)
        changed, self.up = up != self.up, up
        if changed:
            await self._on_change(up)
        return changed
