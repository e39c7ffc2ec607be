"""Registering, signing in, and changing a password."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import Connection, insert

from citadels.services.players.account_rows import Account, AccountRows
from citadels.services.players.caller import Caller
from citadels.services.players.devices import add_device
from citadels.services.players.directory import Directory
from citadels.services.players.guesses import PasswordGuesses
from citadels.services.players.passwords import check_new_password, hash_password, matches
from citadels.services.players.players import NewPlayer
from citadels.services.players.schema import players
from citadels.services.players.site_invitations import SiteInvitations, use_invitation
from citadels.services.players.tokens import hash_token, invalid_token, new_token
from citadels.services.players.usernames import checked_username
from citadels.services.runtime.limits import LOOKUPS
from citadels.services.site.face import Site
from citadels.tables.refusal import Refusal

_MAY_BE_A_RETRY = "USERNAME_TAKEN", "BAD_INVITATION"


class Registration(NamedTuple):
    username: str
    password: str
    invitation: str


class Accounts:
    def __init__(
        self,
        rows: AccountRows,
        directory: Directory,
        guesses: PasswordGuesses,
        invitations: SiteInvitations,
        site: Site,
    ) -> None:
        self._rows = rows
        self._directory = directory
        self._guesses = guesses
        self._invitations = invitations
        self._members_only = site.members_only

    async def register(self, caller: Caller, wanted: Registration) -> None:
        """Gives a guest an account."""
        try:
            await self._claim(caller, caller.player, wanted, lambda _: None)
            return
        except Refusal as refusal:
            row = (await self._directory.get_afresh(caller.player)).row
            if not row.name:
                raise invalid_token() from None
            if not row.username or refusal.reason not in _MAY_BE_A_RETRY:
                raise
        async with self._guesses.attempt(caller.address, row.username):
            account = await self._rows.find(wanted.username)
            own = account.password_hash if account.player == caller.player else ""
            if not await matches(wanted.password, own):
                raise Refusal("ALREADY_REGISTERED", "already_registered")

    async def register_new(
        self, caller: Caller, new: NewPlayer, wanted: Registration
    ) -> tuple[str, str]:
        """Makes a player and their account together. Returns the id and a token."""

        def create(connection: Connection) -> None:
            connection.execute(insert(players).values(id=new.id, name=new.name))
            add_device(connection, new.id, hash_token(new.token))

        try:
            await self._claim(caller, new.id, wanted, create)
        except Refusal as refusal:
            if refusal.reason in _MAY_BE_A_RETRY:
                with suppress(Refusal):
                    return await self.sign_in(wanted.username, wanted.password, caller.address)
            raise
        return new.id, new.token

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
        self, caller: Caller, player: str, wanted: Registration, first: Callable[[Connection], None]
    ) -> None:
        """Gives the player the account, in one transaction with `first`."""
        username, password, invitation = wanted

        def prepare(connection: Connection) -> None:
            first(connection)
            if self._members_only:
                use_invitation(connection, invitation)

        check_new_password(password, username)
        if self._members_only:
            await self._invitations.check(caller, invitation)
        caller.check(LOOKUPS)
        if not await self._rows.is_taken(username):
            account = Account(player, checked_username(username), await hash_password(password))
            with self._directory.changing(player):
                if await self._rows.register(account, prepare):
                    return
        caller.spend(LOOKUPS)  # because the refusal tells that the username exists
        raise Refusal("USERNAME_TAKEN", "username_taken", username=username)

    async def _add_device(self, account: Account, new_password_hash: str = "") -> tuple[str, str]:
        token = new_token()
        with self._directory.changing(account.player):
            if not await self._rows.sign_in(account, hash_token(token), new_password_hash):
                raise _wrong_password()  # it has changed since it was checked
        return account.player, token


def _wrong_password() -> Refusal:
    return Refusal("WRONG_PASSWORD", "wrong_password")
