"""One clock for all nodes, and a record of the times when none of them was serving."""

import time

from sqlalchemy import text

from citadels.eventstore.database import Database

_OUTAGES_KEPT = 100
_BEAT = text("""
    UPDATE heartbeat SET
        at_ms = clock.ms,
        outages = CASE
            WHEN at_ms IS NULL OR clock.ms - at_ms <= :silence THEN outages
            ELSE CASE WHEN jsonb_array_length(outages) < :kept THEN outages ELSE outages - 0 END
                || jsonb_build_array(jsonb_build_array(at_ms, clock.ms))
        END
    FROM (SELECT CAST(date_part('epoch', statement_timestamp()) * 1000 AS bigint) AS ms) AS clock
    RETURNING at_ms, outages
""")


class Heartbeat:
    """Each node calls `beat` about once a second. A longer `silence_ms` from all is an outage.

    `outages` holds the latest ones as `(start_ms, end_ms)`, oldest first, as of the last beat.
    """

    def __init__(self, database: Database, silence_ms: int = 3000) -> None:
        self.outages: list[tuple[int, int]] = []
        self._database = database
        self._silence_ms = silence_ms
        self._offset = time.time_ns() // 1_000_000 - _ticks()

    def now(self) -> int:
        """PostgreSQL's time in milliseconds, with no query. Until the first beat, this host's."""
        return _ticks() + self._offset

    async def beat(self) -> None:
        """Says that a node is serving, sets the clock, and learns of outages."""
        sent = _ticks()
        [(at, outages)] = await self._database.execute(
            _BEAT, {"silence": self._silence_ms, "kept": _OUTAGES_KEPT}
        )
        # The database read its clock somewhere within the round trip. Moving ours only as far as
        # that proves it wrong keeps a slow reply from jolting it.
        self._offset = min(max(self._offset, at - _ticks() - 1), at - sent + 1)
        self.outages = [(start, end) for start, end in outages]


def _ticks() -> int:
    return time.monotonic_ns() // 1_000_000
