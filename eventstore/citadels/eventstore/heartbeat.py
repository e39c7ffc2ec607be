"""One clock for all nodes, a record of outages, and a check that the database never goes back."""

import secrets
import time
from collections.abc import Callable

from sqlalchemy import text

from citadels.eventstore.batching import Batches
from citadels.eventstore.database import Database, Lane
from citadels.eventstore.frequent import Frequent

_OUTAGES_KEPT = 100
_BEAT = Frequent(
    text("""
    WITH counted AS (
        INSERT INTO node_beats (node) VALUES (:node)
        ON CONFLICT (node) DO UPDATE SET beats = node_beats.beats + 1, at = now()
        RETURNING beats
    ), forgotten AS (
        DELETE FROM node_beats WHERE :first AND at < now() - interval '7 days'
    )
    UPDATE heartbeat SET
        at_ms = clock.ms,
        outages = CASE
            WHEN at_ms IS NULL OR clock.ms - at_ms <= :silence THEN outages
            ELSE CASE WHEN jsonb_array_length(outages) < :kept THEN outages ELSE outages - 0 END
                || jsonb_build_array(jsonb_build_array(at_ms, clock.ms))
        END
    FROM (SELECT CAST(date_part('epoch', statement_timestamp()) * 1000 AS bigint) AS ms) AS clock
    RETURNING at_ms, outages, (SELECT beats FROM counted)
""")
)


class Heartbeat:
    """Each node calls `beat` about once a second. A longer `silence_ms` from all is an outage.

    `outages` holds the latest ones as `(start_ms, end_ms)`, oldest first, as of the last beat.
    `on_rewind` is called when the database has lost one of this node's beats: it has gone back.
    """

    def __init__(
        self,
        database: Database,
        silence_ms: int = 3000,
        on_rewind: Callable[[], None] = lambda: None,
    ) -> None:
        self.outages: list[tuple[int, int]] = []
        self._database = database
        self._silence_ms = silence_ms
        self._offset = time.time_ns() // 1_000_000 - _ticks()
        self._on_rewind = on_rewind
        self._node = secrets.token_hex(8)
        self._stored = 0
        self._beats = Batches(self._beat)

    def now(self) -> int:
        """PostgreSQL's time in milliseconds, with no query. Until the first beat, this host's."""
        return _ticks() + self._offset

    async def beat(self) -> None:
        """Says that a node is serving, sets the clock, and learns of outages.

        All who call during one beat share the next.
        """
        await self._beats.get(None)

    async def _beat(self, _: list[None]) -> dict[None, None]:
        sent = _ticks()
        values = {
            "silence": self._silence_ms,
            "kept": _OUTAGES_KEPT,
            "node": self._node,
            "first": not self._stored,
        }
        [(at, outages, stored)] = await self._database.execute(_BEAT, values, lane=Lane.HEARTBEAT)
        # The database read its clock somewhere within the round trip. Moving ours only as far as
        # that proves it wrong keeps a slow reply from jolting it.
        self._offset = min(max(self._offset, at - _ticks() - 1), at - sent + 1)
        self.outages = [(start, end) for start, end in outages]
        went_back, self._stored = stored <= self._stored, stored
        if went_back:
            self._on_rewind()
        return {}


def _ticks() -> int:
    return time.monotonic_ns() // 1_000_000
