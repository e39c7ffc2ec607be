"""The rows by which tournaments are found. They are written with the events."""

import secrets
from collections.abc import Iterable
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, Select, delete, select, tuple_, update
from sqlalchemy.dialects.postgresql import insert

from citadels.competition.tournament import Summary, Tournament
from citadels.eventstore import Database
from citadels.services.runtime.locks import lock_until_commit
from citadels.services.tournaments.schema import members, tournaments
from citadels.tables.refusal import Refusal

MAX_UNFINISHED = 20  # that one player organises or is in


class Head(NamedTuple):
    name: str
    code: str  # empty unless it is private
    revision: int
    at_ms: int


class ListedTournament(NamedTuple):
    id: str
    name: str
    summary: Summary


class TournamentRows:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def head(self, tournament_id: str) -> Head | None:
        head = select(*tournaments.c[Head._fields]).where(tournaments.c.id == tournament_id)
        rows = await self._database.execute(head)
        return Head(*rows[0]) if rows else None

    async def unfinished_of(self, player: str) -> list[str]:
        return [row.id for row in await self._database.execute(_unfinished(player))]

    async def erase_names(self, organiser: str) -> None:
        own = tournaments.c.id.in_(_joined_by(organiser)), tournaments.c.organiser == organiser
        await self._database.execute(update(tournaments).where(*own).values(name=""))

    async def listed(
        self, player: str, state: str, before: tuple[int, str] | None, limit: int
    ) -> list[ListedTournament]:
        """A player's tournaments, or the public ones if `player` is empty, newest first."""
        row = tournaments.c
        page = select(*row[ListedTournament._fields]).order_by(row.created_ms.desc(), row.id.desc())
        page = page.where(row.id.in_(_joined_by(player)) if player else ~row.private)
        if state:
            page = page.where(row.state == state)
        if before:
            page = page.where(tuple_(row.created_ms, row.id) < before)
        rows = await self._database.execute(page.limit(limit))
        return [
            ListedTournament(one, name, msgspec.convert(summary, Summary))
            for one, name, summary in rows
        ]


def require_room(connection: Connection, player: str, tournament_id: str) -> None:
    lock_until_commit(connection, "tournaments", player)
    if len({*connection.scalars(_unfinished(player))} - {tournament_id}) >= MAX_UNFINISHED:
        raise Refusal("TOO_MANY_TOURNAMENTS", "player_tournaments", limit=MAX_UNFINISHED)


def save(
    connection: Connection,
    tournament_id: str,
    tournament: Tournament,
    players: Iterable[str],
    name: str = "",
) -> None:
    """Writes a tournament's row and those of these players. Only a new row takes the name."""
    rules, summary = tournament.rules, tournament.summary
    derived = {
        "organiser": rules.organiser,
        "private": rules.private,
        "created_ms": summary.created_at,
        "revision": tournament.revision,
        "at_ms": tournament.at,
        "state": summary.state,
        "summary": msgspec.to_builtins(summary),
    }
    code = _new_code() if rules.private else ""
    row = insert(tournaments).values(id=tournament_id, name=name, code=code, **derived)
    not_older = tournaments.c.revision <= tournament.revision  # a rebuild may race with a node
    row = row.on_conflict_do_update(index_elements=["id"], set_=derived, where=not_older)
    if connection.scalar(row.returning(tournaments.c.id)) is None:
        return
    for player in players:
        key = {"player_id": player, "tournament_id": tournament_id}
        connection.execute(delete(members).filter_by(**key))
        if not tournament.is_removed(player):
            active = player == rules.organiser or tournament.is_active(player)
            connection.execute(insert(members).values(**key, active=active))


def replace_code(connection: Connection, tournament_id: str, only: str = "") -> None:
    """Gives a private tournament a new invite code, or with `only`, if that is its code."""
    row = update(tournaments).where(tournaments.c.id == tournament_id, tournaments.c.private)
    if only:
        row = row.where(tournaments.c.code == only)
    connection.execute(row.values(code=_new_code()))


def remove_name(connection: Connection, tournament_id: str) -> bool:
    named = update(tournaments).where(tournaments.c.id == tournament_id, tournaments.c.name != "")
    return connection.execute(named.values(name="")).rowcount > 0


def _new_code() -> str:
    """Too long to guess, so guesses need no limit."""
    return secrets.token_hex(10)


def _joined_by(player: str) -> Select[str]:
    return select(members.c.tournament_id).where(members.c.player_id == player)


def _unfinished(player: str) -> Select[str]:
    active = _joined_by(player).where(members.c.active)
    return select(tournaments.c.id).where(
        tournaments.c.id.in_(active), tournaments.c.state != "ended"
    )
