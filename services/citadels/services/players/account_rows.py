"""The rows of accounts: usernames and the hashes of passwords."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, union_all, update

from citadels.eventstore import Database
from citadels.services.players.devices import add_device
from citadels.services.players.schema import devices, former_players, old_passwords, players
from citadels.services.players.usernames import username_key, username_looks
from citadels.services.runtime.locks import lock_until_commit


class Account(NamedTuple):
    player: str = ""
    username: str = ""
    password_hash: str = ""


class AccountRows:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def find(self, username: str) -> Account:
        """The account, or an empty one."""
        found = select(players.c.id, players.c.username, players.c.password_hash)
        rows = await self._database.execute(
            found.where(players.c.username_key == username_key(username))
        )
        return Account(*rows[0]) if rows else Account()

    async def is_taken(self, username: str) -> bool:
        return await self._database.run(lambda connection: _is_taken(connection, username))

    async def register(self, account: Account, first: Callable[[Connection], object]) -> bool:
        """Gives a guest the account, after `first`. False if it is taken, or there is no guest."""
        guest = update(players).where(players.c.id == account.player, players.c.username == "")
        change = guest.values(password_hash=account.password_hash, **_named(account.username))

        def register(connection: Connection) -> bool:
            for look in sorted(username_looks(account.username)):
                lock_until_commit(connection, "username", look)
            own = select(players.c.username).where(players.c.id == account.player)
            if connection.scalar(own.with_for_update()) or _is_taken(connection, account.username):
                return False
            first(connection)
            return connection.execute(change).rowcount > 0

        return await self._database.transact(register)

    async def sign_in(self, account: Account, token_hash: bytes, new_password_hash: str) -> bool:
        """Adds a device, after setting any new password. False if the account has changed."""
        unchanged = select(players.c.id).where(
            players.c.id == account.player, players.c.password_hash == account.password_hash
        )
        old = {"player_id": account.player, "password_hash": account.password_hash}

        def sign_in(connection: Connection) -> bool:
            # Locked, so that no device that knew only the old password outlives a change.
            if connection.scalar(unchanged.with_for_update()) is None:
                return False
            if new_password_hash == account.password_hash:
                _sign_out_everywhere(connection, account.player)
            elif new_password_hash:
                set_password(connection, account.player, new_password_hash)
                connection.execute(insert(old_passwords).values(old))
            add_device(connection, account.player, token_hash)
            return True

        return await self._database.transact(sign_in)

    async def old_password(self, player: str) -> str:
        """The hash of the password that the player has only just replaced, if any."""
        own = select(old_passwords.c.password_hash).where(old_passwords.c.player_id == player)
        return next((row.password_hash for row in await self._database.execute(own)), "")


def set_password(connection: Connection, player: str, password_hash: str) -> bool:
    """Sets a registered player's password, and ends all their tokens. False for a guest."""
    change = update(players).where(players.c.id == player, players.c.username != "")
    if registered := connection.execute(change.values(password_hash=password_hash)).rowcount > 0:
        connection.execute(delete(old_passwords).where(old_passwords.c.player_id == player))
        _sign_out_everywhere(connection, player)
    return registered


def index_usernames(connection: Connection, ids: Sequence[str]) -> None:
    """An upgrade's step, which works out what is stored with each of these players' usernames."""
    named = select(players.c.id, players.c.username).where(players.c.id.in_(ids))
    for player, username in connection.execute(named).all():
        connection.execute(update(players).where(players.c.id == player).values(_named(username)))


def _named(username: str) -> dict[str, object]:
    key, looks = username_key(username), username_looks(username)
    return {"username": username, "username_key": key, "username_looks": looks}


def _is_taken(connection: Connection, username: str) -> bool:
    looks = username_looks(username)
    alike = (
        select(t.c.id).where(t.c.username_looks.overlap(looks)) for t in (players, former_players)
    )
    return connection.execute(union_all(*alike)).first() is not None


def _sign_out_everywhere(connection: Connection, player: str) -> None:
    connection.execute(delete(devices).where(devices.c.player_id == player))
