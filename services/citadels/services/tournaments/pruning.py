"""Deletes tournaments that ended long ago. Ratings do not need them: they come from the feed."""

from dataclasses import dataclass
from functools import partial

from sqlalchemy import Connection, delete, select

from citadels.eventstore import Database, delete_stream
from citadels.services.tournaments.registry import ADVANCE
from citadels.services.tournaments.schema import TOURNAMENT, members, tournaments

_BATCH = 100


@dataclass(frozen=True)
class OldTournaments:
    database: Database

    async def prune(self, before: int) -> int:
        old = tournaments.c.state == "ended", tournaments.c.at_ms < before
        batch, pruned = select(tournaments.c.id).where(*old).limit(_BATCH), 0
        while rows := await self.database.execute(batch):
            for (tournament_id,) in rows:
                await self.database.transact(partial(_delete, tournament_id))
            pruned += len(rows)
        return pruned


def _delete(tournament_id: str, connection: Connection) -> None:
    delete_stream(TOURNAMENT.stream_id(tournament_id), connection)
    connection.execute(delete(members).where(members.c.tournament_id == tournament_id))
    connection.execute(delete(tournaments).where(tournaments.c.id == tournament_id))
    ADVANCE.cancel(connection, tournament_id)
