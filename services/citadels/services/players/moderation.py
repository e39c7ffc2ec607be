"""What a moderator or the operator decides about a player. Each act is safe to repeat."""

import secrets

from sqlalchemy import Connection, select, update

from citadels.eventstore import Database
from citadels.services.players.account_rows import set_password
from citadels.services.players.acts import OPERATOR, Act, Acts
from citadels.services.players.directory import Directory
from citadels.services.players.names import checked_name
from citadels.services.players.passwords import hash_password
from citadels.services.players.rows import PLAYER_ID, PlayerRows
from citadels.services.players.sanctions import refuse_moderator
from citadels.services.players.schema import former_players, players
from citadels.services.players.site_invitations import SiteInvitation, SiteInvitations
from citadels.services.players.usernames import username_key
from citadels.services.runtime.limits import Limits
from citadels.tables.refusal import Refusal

_MARKS = {
    "free_name": ("name_locked", False),
    "appoint": ("moderator", True),
    "dismiss": ("moderator", False),
}


class Moderation:
    def __init__(self, database: Database, directory: Directory, limits: Limits) -> None:
        self._database = database
        self._acts = Acts(database)
        self._directory = directory
        self._name_length = limits.name_length

    async def find(self, typed: str, *, even_former: bool = False) -> str:
        return await _find(self._database, typed, even_former=even_former)

    async def free_name(self, act: Act) -> None:
        with self._directory.changing(act.player_id):
            await self._acts.do(act, lambda connection: _mark(connection, act))

    async def impose_name(self, act: Act, name: str) -> None:
        """Renames a player, who cannot change that until the name is freed."""
        name, player = checked_name(name, self._name_length), players.c.id == act.player_id

        def impose(connection: Connection) -> Act | bool:
            refuse_moderator(connection, act.player_id)
            found = select(players.c.name, players.c.name_locked).where(player)
            old = connection.execute(found).first()
            if old is None or tuple(old) == (name, True):
                return False
            connection.execute(update(players).where(player).values(name=name, name_locked=True))
            return act._replace(detail=f"{old.name} → {name}")

        with self._directory.changing(act.player_id):
            await self._acts.do(act, impose)


class OperatorActs:
    """What only the operator does. Nodes hear of it from the database, within 10 seconds."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._acts = Acts(database)
        self._rows = PlayerRows(database)
        self.invitations = SiteInvitations(database)

    async def set_moderator(self, typed: str, *, moderator: bool) -> str:
        """Returns the player's name and id."""
        act = Act(
            OPERATOR, "appoint" if moderator else "dismiss", await _find(self._database, typed)
        )
        await self._acts.do(act, lambda connection: _mark(connection, act))
        [row] = (await self._rows.read([act.player_id])).values()
        return f"{row.name} ({act.player_id})"

    async def invite(self, note: str, uses: int, seconds: int) -> SiteInvitation:
        return await self.invitations.create(OPERATOR, note, uses, seconds)

    async def revoke(self, code: str) -> None:
        await self.invitations.revoke(OPERATOR, code)

    async def moderators(self) -> list[tuple[str, str, str]]:
        """The id, username and name of each."""
        found = select(players.c.id, players.c.username, players.c.name).where(players.c.moderator)
        rows = await self._database.execute(found.order_by(players.c.name))
        return [(row.id, row.username, row.name) for row in rows]

    async def reset_password(self, typed: str) -> str:
        """Signs every device out, and returns the account's new, random password."""
        player = await _find(self._database, typed)
        password = "-".join(secrets.token_hex(2) for _ in range(4))
        password_hash, act = await hash_password(password), Act(OPERATOR, "reset_password", player)
        if not await self._acts.do(act, lambda c: set_password(c, player, password_hash)):
            raise Refusal("NOT_REGISTERED", "guest_has_no_password")
        return password


async def _find(database: Database, typed: str, *, even_former: bool = False) -> str:
    """The player with this id or username. `id:` in front rules a username out."""
    bare = typed.strip().removeprefix("id:")
    by_id, key = bare if PLAYER_ID.fullmatch(bare) else "", username_key(typed)
    found = [
        row.id
        for table in ((players, former_players) if even_former else (players,))
        for row in await database.execute(
            select(table.c.id).where((table.c.id == by_id) | (table.c.username_key == key))
        )
    ]
    if not found:
        raise Refusal("PLAYER_NOT_FOUND", "no_such_player", typed=typed)
    if len(found) > 1:  # release 1.1 let a username be another player's id
        [owner] = set(found) - {by_id}
        raise Refusal("BAD_REQUEST", "id_and_username", typed=bare, owner=owner)
    return str(found[0])


def _mark(connection: Connection, act: Act) -> bool:
    mark, value = _MARKS[act.kind]
    change = update(players).where(players.c.id == act.player_id, players.c[mark] != value)
    return connection.execute(change.values({mark: value})).rowcount > 0
