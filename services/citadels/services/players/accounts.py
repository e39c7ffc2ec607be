"""Registering, signing in, and changing a password."""

from collections.abc import Callable

from sqlalchemy import Connection, insert

from citadels.services.players.account_rows import Account, AccountRows
from citadels.services.players.caller import Caller
from citadels.services.players.devices import add_device
from citadels.services.players.directory import Directory
from citadels.services.players.guesses import PasswordGuesses
from citadels.services.players.passwords import check_new_password, hash_password, matches
from citadels.services.players.players import NewPlayer
from citadels.services.players.schema import players
from citadels.services.players.tokens import hash_token, invalid_token, new_token
from citadels.services.players.usernames import checked_username
from citadels.services.runtime.limits import LOOKUPS
from citadels.tables.refusal import Refusal


class Accounts:
    def __init__(self, rows: AccountRows, directory: Directory, guesses: PasswordGuesses) -> None:
        self._rows = rows
        self._directory = directory
        self._guesses = guesses

    async def register(self, caller: Caller, username: str, password: str) -> None:
        """Gives a guest an account."""
        player = caller.player
        if await self._claim(caller, player, username, password, lambda _: None):
            return
        account = await self._rows.find(username)
        row = (await self._directory.get_afresh(player)).row
        if not row.name:
            raise invalid_token()
        if not row.username:
            raise _taken(caller, username)
        async with self._guesses.attempt(caller.address, username):  # a retry has the same password
            if account.player != player or not await matches(password, account.password_hash):
                raise Refusal("ALREADY_REGISTERED", "already_registered")

    async def register_new(
        self, caller: Caller, new: NewPlayer, username: str, password: str
    ) -> tuple[str, str]:
        """Makes a player and their account together. Returns the id and a token."""

        def create(connection: Connection) -> None:
            connection.execute(insert(players).values(id=new.id, name=new.name))
            add_device(connection, new.id, hash_token(new.token))

        if await self._claim(caller, new.id, username, password, create):
            return new.id, new.token
        taken = _taken(caller, username)
        try:
            return await self.sign_in(username, password, caller.address)  # it may be a retry
        except Refusal:
            raise taken from None

    async def find(self, username: str) -> str:
        """The id of the player who has the username."""
        if player := (await self._rows.find(username)).player:
            return player
        raise Refusal("PLAYER_NOT_FOUND", "no_such_username", username=username)

    async def sign_in(self, username: str, password: str, address: str) -> tuple[str, str]:
        """The player's id, and a token for one more device."""
        async with self._guesses.attempt(address, username):
            account = await self._rows.find(username)
            if not await matches(password, account.password_hash):
                raise _wrong_password()
            return await self._add_device(account)

    async def change_password(
        self, username: str, password: str, new_password: str, address: str
    ) -> tuple[str, str]:
        """Signs in, and ends every other token. So does a retry, which must have both passwords."""
        check_new_password(new_password, username)
        async with self._guesses.attempt(address, username):
            account = await self._rows.find(username)
            if await matches(password, account.password_hash):
                return await self._add_device(account, await hash_password(new_password))
            was_right = await matches(password, await self._rows.old_password(account.player))
            if not (was_right and await matches(new_password, account.password_hash)):
                raise _wrong_password()
            return await self._add_device(account, account.password_hash)

    async def _claim(
        self,
        caller: Caller,
        player: str,
        username: str,
        password: str,
        first: Callable[[Connection], None],
    ) -> bool:
        """Gives the player the account, unless the username is taken or they have one."""
        check_new_password(password, username)
        caller.check(LOOKUPS)
        if await self._rows.is_taken(username):
            return False
        account = Account(player, checked_username(username), await hash_password(password))
        with self._directory.changing(player):
            return await self._rows.register(account, first)

    async def _add_device(self, account: Account, new_password_hash: str = "") -> tuple[str, str]:
        token = new_token()
        with self._directory.changing(account.player):
            if not await self._rows.sign_in(account, hash_token(token), new_password_hash):
                raise _wrong_password()  # it has changed since it was checked
        return account.player, token


def _taken(caller: Caller, username: str) -> Refusal:
    caller.spend(LOOKUPS)  # because the refusal tells that the username exists
    return Refusal("USERNAME_TAKEN", "username_taken", username=username)


def _wrong_password() -> Refusal:
    return Refusal("WRONG_PASSWORD", "wrong_password")
