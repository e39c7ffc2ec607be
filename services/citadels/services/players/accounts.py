"""Registering, and signing devices in and out."""

from citadels.services.players.account_rows import Account, AccountRows
from citadels.services.players.caller import Caller
from citadels.services.players.directory import Directory
from citadels.services.players.guesses import PasswordGuesses
from citadels.services.players.passwords import check_new_password, hash_password, matches
from citadels.services.players.rows import PlayerRows
from citadels.services.players.tokens import hash_token, invalid_token, new_token
from citadels.services.players.usernames import checked_username
from citadels.services.runtime.limits import LOOKUPS
from citadels.tables.refusal import Refusal


class Accounts:
    def __init__(
        self,
        rows: AccountRows,
        players: PlayerRows,
        directory: Directory,
        guesses: PasswordGuesses,
    ) -> None:
        self._rows = rows
        self._players = players
        self._directory = directory
        self._guesses = guesses

    async def register(self, caller: Caller, username: str, password: str) -> None:
        player = caller.player
        check_new_password(password, username)
        caller.check(LOOKUPS)
        account = await self._rows.find(username)
        if not account.player:
            new = Account(player, checked_username(username), await hash_password(password))
            with self._directory.changing(player):
                if await self._rows.register(new):
                    return
            account = await self._rows.find(username)
        if not account.player and not await self._players.read([player]):
            raise invalid_token()
        if account.player not in ("", player):
            caller.spend(LOOKUPS)  # the refusal tells that the username is taken
            raise Refusal("USERNAME_TAKEN", "username_taken", username=username)
        self._directory.forget(player)  # the first attempt may have gone to another node
        async with self._guesses.attempt(caller.address, username):  # a retry has the same password
            if not await matches(password, account.password_hash):
                raise Refusal("ALREADY_REGISTERED", "already_registered")

    async def find(self, username: str) -> str:
        """The id of the player who has the username."""
        if player := (await self._rows.find(username)).player:
            return player
        raise Refusal("PLAYER_NOT_FOUND", "no_such_username", username=username)

    async def sign_in(self, username: str, password: str, address: str) -> tuple[str, str]:
        """The player's id, and a token for one more device."""
        async with self._guesses.attempt(address, username):
            account = await self._rows.find(username)
            right = await matches(password, account.password_hash)
            if not right or not (token := await self._add_device(account)):
                raise Refusal("WRONG_PASSWORD", "wrong_password")
            return account.player, token

    async def change_password(
        self, username: str, password: str, new_password: str, address: str
    ) -> tuple[str, str]:
        """Signs in, and ends every other token. A retry finds the new password, and signs in."""
        check_new_password(new_password, username)
        async with self._guesses.attempt(address, username):
            account = await self._rows.find(username)
            right = await matches(password, account.password_hash)
            if right and (token := await self._add_device(account, new_password)):
                return account.player, token
            return await self.sign_in(username, new_password, address)

    async def sign_out(self, token: str) -> None:
        """Ends the token, if it has not ended. A guest would have no way back, and is refused."""
        token_hash = hash_token(token)
        owners = await self._players.owners([token_hash])
        for player, row in (await self._players.read(owners.values())).items():
            if not row.username:
                raise Refusal("NOT_REGISTERED", "guest_cannot_sign_out")
            with self._directory.changing(player):
                await self._rows.sign_out(token_hash)

    async def _add_device(self, account: Account, new_password: str = "") -> str:
        """The device's token. Empty if the password has changed since it was checked."""
        token, new_hash = new_token(), new_password and await hash_password(new_password)
        with self._directory.changing(account.player):
            return token if await self._rows.sign_in(account, hash_token(token), new_hash) else ""
