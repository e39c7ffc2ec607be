"""A player's e-mail address: giving, confirming and unsubscribing it, and resetting a password."""

import unicodedata
from functools import partial

from sqlalchemy import Connection, delete, func, select, update
from sqlalchemy.dialects.postgresql import insert

from citadels.engine.text import Language, Sentence
from citadels.eventstore import Database
from citadels.services.notices.codes import Addressee, MailCodes, bad_code
from citadels.services.notices.letters import Letter, Letters
from citadels.services.notices.post import Post
from citadels.services.notices.schema import emails
from citadels.services.notices.settings import EMAIL
from citadels.services.players.account_rows import AccountRows, set_password
from citadels.services.players.caller import Caller
from citadels.services.players.devices import add_device
from citadels.services.players.directory import Directory
from citadels.services.players.guesses import PasswordGuesses
from citadels.services.players.passwords import check_new_password, hash_password, matches
from citadels.services.players.schema import players
from citadels.services.players.tokens import hash_token, new_token
from citadels.services.runtime.jobs import JobKind, Jobs
from citadels.services.runtime.limits import DAY, Rate
from citadels.tables.refusal import Refusal

EMAILS = Rate("emails", 10, 200, Sentence("rate_of_emails"), DAY)

_LONGEST = 254
_RESET = JobKind("reset", list[str])  # the ids of the accounts that a request named, if any


class Addresses:
    def __init__(
        self,
        database: Database,
        codes: MailCodes,
        letters: Letters,
        post: Post,
        accounts: AccountRows,
        guesses: PasswordGuesses,
        directory: Directory,
        jobs: Jobs,
    ) -> None:
        self._database = database
        self._codes = codes
        self._letters = letters
        self._post = post
        self._accounts = accounts
        self._guesses = guesses
        self._directory = directory
        self._jobs = jobs
        jobs.handle(_RESET, lambda _, ids: database.transact(partial(self._enter_resets, ids)))

    async def set(self, caller: Caller, typed: str, password: str, language: Language) -> None:
        player = caller.require_player()
        own = emails.c.player_id == player
        if not typed.strip():
            await self._database.execute(delete(emails).where(own))
            return
        self._post.require_offered()
        if not (address := _read_address(typed)):
            raise Refusal("BAD_REQUEST", "bad_email")
        # Afresh, because the player may only just have registered on another node.
        if username := (await self._directory.get_afresh(player)).row.username:
            async with self._guesses.attempt(caller.address, username):
                if not await matches(password, (await self._accounts.find(username)).password_hash):
                    raise Refusal("WRONG_PASSWORD", "email_needs_password")
        caller.spend(EMAILS)

        def store(connection: Connection) -> None:
            connection.execute(delete(emails).where(own, emails.c.address != address))
            new = insert(emails).values(player_id=player, address=address, language=language.tag)
            same = new.on_conflict_do_update(
                index_elements=["player_id"], set_={"language": language.tag}
            )
            if not connection.scalar(same.returning(emails.c.confirmed)):
                self._letters.enter(connection, Letter("confirm", player), address)

        await self._database.transact(store)
        self._jobs.wake()

    async def confirm(self, code: str) -> None:
        await self._mark(await self._codes.read("confirm", code), confirmed=True)

    async def unsubscribe(self, code: str) -> None:
        await self._mark(await self._codes.read("unsubscribe", code), wants_notices=False)

    async def request_reset(self, typed: str) -> None:
        """It does the same work whether or not there is such an account. A job does the rest."""
        self._post.require_offered()
        if "@" in unicodedata.normalize("NFKC", typed[:_LONGEST]):
            owners = select(emails.c.player_id).where(
                func.lower(emails.c.address) == _read_address(typed).lower(), emails.c.confirmed
            )
            ids = [player for (player,) in await self._database.execute(owners.limit(20))]
        else:
            ids = [(await self._accounts.find(typed.strip())).player]
        await self._jobs.enter(_RESET, " ".join(sorted(ids)), ids)

    async def reset(self, code: str, password: str) -> tuple[str, str]:
        """The player's id, and a token in place of all their others."""
        to = await self._codes.read("reset", code)
        check_new_password(password, to.username)
        token, password_hash = new_token(), await hash_password(password)
        unchanged = select(players.c.id).where(
            players.c.id == to.player, players.c.password_hash == to.password_hash
        )

        def reset(connection: Connection) -> None:
            if connection.scalar(unchanged.with_for_update()) is None:
                raise bad_code()
            set_password(connection, to.player, password_hash)
            add_device(connection, to.player, hash_token(token))

        with self._directory.changing(to.player):
            await self._database.transact(reset)
        return to.player, token

    def _enter_resets(self, ids: list[str], connection: Connection) -> None:
        accounts = select(emails.c.player_id, emails.c.address).where(
            emails.c.player_id.in_(ids),
            emails.c.confirmed,
            players.c.id == emails.c.player_id,
            players.c.username != "",
        )
        for player, address in connection.execute(accounts).all():
            self._letters.enter(connection, Letter("reset", player), address)

    async def _mark(self, to: Addressee, **marks: bool) -> None:
        own = emails.c.player_id == to.player, emails.c.address == to.address
        await self._database.execute(update(emails).where(*own).values(marks))


def _read_address(typed: str) -> str:
    """The address as it is stored, or empty if it is none."""
    user, _, domain = unicodedata.normalize("NFKC", typed[: 2 * _LONGEST]).strip().partition("@")
    try:
        address = f"{user}@{domain.lower().encode('idna').decode()}"
    except UnicodeError:
        return ""
    return address if EMAIL.fullmatch(address) and len(address) <= _LONGEST else ""
