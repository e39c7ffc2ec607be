"""The node's contact with the database: its time, its health and its past outages."""

from citadels.eventstore import Heartbeat, Unavailable
from citadels.services.runtime import metrics
from citadels.services.runtime.logs import log
from citadels.services.runtime.topics import Topic

BEAT_SECONDS = 1


class DatabaseHeartbeat:
    """Asks the database every second, and reports when it stops or starts answering."""

    def __init__(self, heartbeat: Heartbeat) -> None:
        self._heartbeat = heartbeat
        self.now = heartbeat.now
        self.up = True
        self.turned: Topic[bool] = Topic()  # the new value of `up`
        self.known_until = 0  # every outage before this time is in `outages`

    @property
    def outages(self) -> list[tuple[int, int]]:
        return self._heartbeat.outages

    async def beat(self) -> None:
        began = self.now()
        try:
            await self._heartbeat.beat()
        except Unavailable as error:
            if self._turn(up=False):
                log.warning("database unavailable", cause=str(error))
            raise
        self.known_until = max(self.known_until, began)
        if self._turn(up=True):
            log.info("database available")

    def _turn(self, *, up: bool) -> bool:
        metrics.DATABASE_UP.set(up)
        changed, self.up = up != self.up, up
        if changed:
            self.turned.publish(up)
        return changed
