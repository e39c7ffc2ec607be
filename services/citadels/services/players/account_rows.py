"""The rows of accounts: usernames, the hashes of passwords, and the devices that are signed in."""

import secrets
from typing import NamedTuple

from sqlalchemy import Connection, delete, exists, func, insert, select, update

from citadels.eventstore import Database
from citadels.services.players.schema import devices, players
from citadels.services.players.usernames import username_key

MOST_DEVICES = 50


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

    async def register(self, account: Account) -> bool:
        """Gives a guest the account. False if it is no guest, or the username is taken."""
        key, others = username_key(account.username), players.alias()
        free = ~exists().where(others.c.username_key == key)
        change = (
            update(players)
            .where(players.c.id == account.player, players.c.username_key.is_(None), free)
            .values(
                username=account.username, username_key=key, password_hash=account.password_hash
            )
        )

        def register(connection: Connection) -> bool:
            connection.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(key, 1))))
            return connection.execute(change).rowcount > 0

        return await self._database.transact(register)

    async def sign_in(self, account: Account, token_hash: bytes, new_password_hash: str) -> bool:
        """Adds a device, after setting any new password. False if the account has changed."""
        own = devices.c.player_id == account.player
        unchanged = select(players.c.id).where(
            players.c.id == account.player, players.c.password_hash == account.password_hash
        )
        newest = select(devices.c.token_hash).where(own).order_by(devices.c.signed_in_at.desc())
        too_old = devices.c.token_hash.in_(newest.offset(MOST_DEVICES - 1).correlate(None))

        def sign_in(connection: Connection) -> bool:
            # Locked, so that no device that knew only the old password outlives a change.
            if connection.scalar(unchanged.with_for_update()) is None:
                return False
            if new_password_hash:
                set_password(connection, account.player, new_password_hash)
            connection.execute(delete(devices).where(too_old))
            connection.execute(
                insert(devices).values(token_hash=token_hash, player_id=account.player)
            )
            return True

        return await self._database.transact(sign_in)

    async def sign_out(self, token_hash: bytes) -> None:
        await self._database.execute(delete(devices).where(devices.c.token_hash == token_hash))
        first = update(players).where(players.c.token_hash == token_hash)
        await self._database.execute(first.values(token_hash=_hash_of_no_token()))


def set_password(connection: Connection, player: str, password_hash: str) -> bool:
    """Sets a registered player's password and ends all of its tokens. False for a guest."""
    change = update(players).where(players.c.id == player, players.c.username_key.is_not(None))
    changed = connection.execute(
        change.values(password_hash=password_hash, token_hash=_hash_of_no_token())
    )
    connection.execute(delete(devices).where(devices.c.player_id == player))
    return changed.rowcount > 0


def _hash_of_no_token() -> bytes:
    return secrets.token_bytes(32)
