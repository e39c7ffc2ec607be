"""The node's contact with the database: its time, its health and its past outages."""

from citadels.eventstore import Database, Heartbeat, Unavailable
from citadels.services.runtime import metrics
from citadels.services.runtime.logs import log
from citadels.services.runtime.topics import Topic

BEAT_SECONDS = 1


class DatabaseHeartbeat:
    """Asks the database every second, and reports when it stops or starts answering."""

    def __init__(self, database: Database) -> None:
        self._heartbeat = Heartbeat(database, on_rewind=self._rewound)
        self.now = self._heartbeat.now
        self.up = True
        self.turned: Topic[bool] = Topic()  # the new value of `up`
        self.went_back: Topic[None] = Topic()  # as after a restore: forget all that was read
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

    def _rewound(self) -> None:
        log.warning("database went back")
        self.went_back.publish(None)

    def _turn(self, *, up: bool) -> bool:
        metrics.DATABASE_UP.set(up)
        changed, self.up = up != self.up, up
        if changed:
            self.turned.publish(up)
        return changed
