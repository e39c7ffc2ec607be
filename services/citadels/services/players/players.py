"""Making, renaming and erasing players."""

import secrets
from typing import NamedTuple

from citadels.services.players.departures import Departures
from citadels.services.players.directory import Directory, Identity
from citadels.services.players.names import checked_name
from citadels.services.players.rows import PlayerRow, PlayerRows
from citadels.services.players.tokens import hash_token, invalid_token, new_token
from citadels.tables.refusal import Refusal


class NewPlayer(NamedTuple):
    id: str
    name: str
    token: str


class Players:
    def __init__(
        self, rows: PlayerRows, directory: Directory, departures: Departures, name_length: int
    ) -> None:
        self._rows = rows
        self._directory = directory
        self._departures = departures
        self._name_length = name_length

    def draft(self, name: str) -> NewPlayer:
        """A player who is not stored yet."""
        return NewPlayer(secrets.token_hex(8), checked_name(name, self._name_length), new_token())

    async def create(self, name: str, *, program: bool = False) -> NewPlayer:
        new = self.draft(name)
        token_hash = hash_token(new.token)
        await self._rows.create(new.id, new.name, token_hash, program=program)
        self._directory.add(new.id, PlayerRow(new.name, frozenset([token_hash]), program=program))
        return new

    async def read(self, player: str) -> Identity:
        return await self._directory.get(player)

    async def declare_program(self, player: str) -> Identity:
        with self._directory.changing(player):
            await self._rows.mark_program(player)
        return await self._directory.get(player)

    async def rename(self, player: str, name: str) -> None:
        name = checked_name(name, self._name_length)
        with self._directory.changing(player):
            if not await self._rows.rename(player, name):
                if not (row := (await self._rows.read([player])).get(player)):
                    raise invalid_token()
                row.refuse_muted()
                raise Refusal("NAME_LOCKED", "name_locked")

    async def acknowledge_warning(self, player: str, warning: str) -> Identity:
        if warning == (await self._directory.get_afresh(player)).row.warning:
            with self._directory.changing(player):
                await self._rows.clear_warning(player, warning)
        return await self._directory.get(player)

    async def erase(self, player: str) -> None:
        await self._departures.erase(player)
