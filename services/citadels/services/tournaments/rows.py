"""The tables of tournaments: their events, and the rows that are written with them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, text

from citadels.competition import tournament_events
from citadels.competition.tournament import Summary, Tournament
from citadels.competition.tournament_events import Created, Event, Joined, Withdrew
from citadels.eventstore import Database, Frequent
from citadels.tables.refusal import Refusal

MAX_UNFINISHED = 20  # that one player organises or is in

_READ = text("""
    SELECT at_ms, CAST(payload AS text) FROM tournament_events
    WHERE tournament_id = :id AND revision >= :revision ORDER BY revision""")
_HEAD = text("SELECT name, revision, at_ms FROM tournaments WHERE id = :id")
_CREATE = text("""
    INSERT INTO tournaments
        (id, name, organiser, private, created_ms, revision, at_ms, due_ms, state, summary)
    VALUES (:id, :name, :organiser, :private, :at, :revision, :at, :due, :state,
            CAST(:summary AS jsonb))
    ON CONFLICT DO NOTHING RETURNING id""")
# The time tells a revision from the same one in a history that a restore has lost.
_ADVANCE = text("""
    UPDATE tournaments
    SET revision = :revision, at_ms = :at, due_ms = :due, state = :state,
        summary = CAST(:summary AS jsonb)
    WHERE id = :id AND revision = :old_revision AND at_ms = :old_at RETURNING id""")
_APPEND = text("""
    INSERT INTO tournament_events (tournament_id, revision, at_ms, payload)
    SELECT :id, :old_revision + place, :at, payload
    FROM jsonb_array_elements(CAST(:events AS jsonb)) WITH ORDINALITY AS new (payload, place)""")
_SET_MEMBER = text("""
    INSERT INTO tournament_members (player_id, tournament_id, active) VALUES (:player, :id, :active)
    ON CONFLICT (player_id, tournament_id) DO UPDATE SET active = excluded.active""")
_LOCK_PLAYER = text("SELECT pg_advisory_xact_lock(hashtextextended('tournaments:' || :player, 0))")
_UNFINISHED = text("""
    SELECT id FROM tournament_members JOIN tournaments ON id = tournament_id
    WHERE player_id = :player AND active AND state <> 'ended'""")
_ERASE_NAMES = text("""
    UPDATE tournaments SET name = '' WHERE organiser = :player
    AND id IN (SELECT tournament_id FROM tournament_members WHERE player_id = :player)""")
_CLAIM_DUE = Frequent(
    text("""
    UPDATE tournaments SET due_ms = :until WHERE id = ANY (ARRAY(
        SELECT id FROM tournaments WHERE due_ms <= :now ORDER BY due_ms LIMIT :limit
        FOR UPDATE SKIP LOCKED))
    RETURNING id""")
)
_PAGE = """
    SELECT id, name, CAST(summary AS text) FROM tournaments
    WHERE {} AND :state IN ('', state) AND (created_ms, id) < (:created, :id)
    ORDER BY created_ms DESC, id DESC LIMIT :limit"""
_PUBLIC = text(_PAGE.format("NOT private"))
_OWN = text(
    _PAGE.format("id IN (SELECT tournament_id FROM tournament_members WHERE player_id = :player)")
)

_summary_from = msgspec.json.Decoder(Summary).decode


class Head(NamedTuple):
    name: str
    revision: int
    at: int


class Listed(NamedTuple):
    id: str
    name: str
    summary: Summary


class TournamentRows:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def head(self, tournament_id: str) -> Head | None:
        rows = await self._database.execute(_HEAD, {"id": tournament_id})
        return Head(*rows[0]) if rows else None

    async def read(self, tournament_id: str, revision: int) -> list[tuple[int, str]]:
        """The time and JSON of each event from that revision on."""
        rows = await self._database.execute(_READ, {"id": tournament_id, "revision": revision})
        return [(at, payload) for at, payload in rows]

    async def append(
        self,
        tournament_id: str,
        before: Tournament | None,
        events: Sequence[Event],
        after: Tournament,
        due: int | None,
        name: str = "",
    ) -> bool:
        """Commits events, unless `before` is no longer the latest. Only the first takes a name."""
        rules = after.rules
        values = {
            "id": tournament_id,
            "name": name,
            "organiser": rules.organiser,
            "private": rules.private,
            "revision": after.revision,
            "at": after.at,
            "old_revision": before.revision if before else 0,
            "old_at": before.at if before else 0,
            "due": due,
            "state": after.summary.state,
            "summary": msgspec.json.encode(after.summary).decode(),
            "events": tournament_events.encode(events).decode(),
        }
        members = _members(events, after)

        def write(connection: Connection) -> bool | None:
            for player, active in members.items():
                if active and not self._has_room(connection, player, tournament_id):
                    return None
            if not connection.scalar(_ADVANCE if before else _CREATE, values):
                return False
            connection.execute(_APPEND, values)
            for player, active in members.items():
                member = {"player": player, "id": tournament_id, "active": active}
                connection.execute(_SET_MEMBER, member)
            return True

        written = await self._database.transact(write)
        if written is None:
            raise Refusal("TOO_MANY_TOURNAMENTS", "player_tournaments", limit=MAX_UNFINISHED)
        return written

    async def claim_due(self, now: int, until: int, limit: int) -> list[str]:
        """The tournaments that are due, which no other node is then given before `until`."""
        rows = await self._database.execute(
            _CLAIM_DUE, {"now": now, "until": until, "limit": limit}
        )
        return [tournament_id for (tournament_id,) in rows]

    async def unfinished_of(self, player: str) -> list[str]:
        return [row.id for row in await self._database.execute(_UNFINISHED, {"player": player})]

    async def erase_names(self, organiser: str) -> None:
        await self._database.execute(_ERASE_NAMES, {"player": organiser})

    async def listed(
        self, player: str, state: str, before: tuple[int, str] | None, limit: int
    ) -> list[Listed]:
        """A player's tournaments, or the public ones if `player` is empty, newest first."""
        created, last = before or (2**62, "")
        values = {"player": player, "state": state, "created": created, "id": last, "limit": limit}
        rows = await self._database.execute(_OWN if player else _PUBLIC, values)
        return [Listed(one, name, _summary_from(summary)) for one, name, summary in rows]

    def _has_room(self, connection: Connection, player: str, tournament_id: str) -> bool:
        connection.execute(_LOCK_PLAYER, {"player": player})
        own = connection.scalars(_UNFINISHED, {"player": player}).all()
        return tournament_id in own or len(own) < MAX_UNFINISHED


def _members(events: Sequence[Event], after: Tournament) -> Mapping[str, bool]:
    """The players who come or go in these events, and whether the tournament counts as theirs."""
    organiser = after.rules.organiser
    members = {}
    for event in events:
        if isinstance(event, Created):
            members[organiser] = True
        elif isinstance(event, Joined | Withdrew) and event.player != organiser:
            members[event.player] = after.is_active(event.player)
    return members
