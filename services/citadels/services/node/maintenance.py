"""What an operator does to the stored games and players. All of it is safe while nodes serve."""

from collections.abc import AsyncIterator
from typing import Self

from sqlalchemy import func, select

from citadels.eventstore import Database, EventStore, Projector, Rejected, StoreError, split_id
from citadels.services.games import lists
from citadels.services.games.folding import Unreadable, last_table
from citadels.services.games.invite_code_rows import InviteCodeRows
from citadels.services.games.invite_codes import named_game
from citadels.services.games.pruning import delete_games
from citadels.services.games.registry import Games
from citadels.services.node.features import CHECKS, PROJECTIONS
from citadels.services.node.status import findings
from citadels.services.node.upgrade import is_upgraded
from citadels.services.players.acts import OPERATOR, Act, Acts
from citadels.services.players.moderation import OperatorActs
from citadels.services.runtime.findings import Finding
from citadels.services.upkeep.old_games import Keeping, prune_old_games
from citadels.tables import events, seating
from citadels.tables.clock import Timing
from citadels.tables.events import Author
from citadels.tables.refusal import Refusal

LISTS = "lists"  # what `rebuild` calls the projections that are written with the events


class Maintenance:
    def __init__(self, database: Database, now: int) -> None:
        self._database = database
        self._store = EventStore(database)
        self._invites = InviteCodeRows(database)
        self._now = now
        self.players = OperatorActs(database)

    @classmethod
    async def of(cls, database: Database) -> Self:
        """Refuses a database that is not migrated: it may be the wrong one."""
        if not await is_upgraded(database):
            raise Rejected(
                f"The database at {database.address} has no Citadels schema, or an old one:"
                " if it is the right database, run `citadels db migrate`."
            )
        # A heartbeat would tell the time too, but could hide an outage.
        [(now,)] = await database.execute(select(func.date_part("epoch", func.now())))
        return cls(database, round(now * 1000))

    async def check(self, *, rebuild: bool) -> AsyncIterator[tuple[str, str, str]]:
        """Folds every stream, and yields its kind, its id and any fault.

        `rebuild` also rewrites the rows that are derived from it.
        """
        async for stream_id in self._store.stream_ids():
            (kind, own_id), fault = split_id(stream_id), ""
            try:
                await CHECKS[kind](self._database, own_id, rebuild)
            except StoreError:
                raise
            except Exception as error:  # the text of any but a refusal could hold a hand
                fault = str(error) if isinstance(error, Refusal) else "It cannot be folded."
            yield kind.name or "game", own_id, fault

    async def rebuild(self, name: str) -> int:
        """Applies the whole feed again to one projection, and says how many entries that was."""
        if name not in PROJECTIONS:
            raise Refusal(
                "BAD_REQUEST", "no_such_projection", name=name, names=(LISTS, *PROJECTIONS)
            )
        return await Projector(self._database, self._store.feed, PROJECTIONS[name]).rebuild()

    async def abort(self, id_or_code: str, *, discard_unreadable: bool = False) -> bool:
        """Ends a game. False if it was deleted instead, since none of it could be read."""
        games = Games(self._store, lambda: self._now, Timing(), 1)
        game_id = await named_game(self._invites, id_or_code)
        if discard_unreadable and not await self._discard_unreadable(game_id):
            return False
        if await games.find(game_id) is None:
            raise Refusal("GAME_NOT_FOUND", "no_game_of_id", typed=id_or_code)
        await games.change(game_id, lambda change: seating.abort(change, Author("operator")))
        await Acts(self._database).do(Act(OPERATOR, "abort", game_id=game_id), lambda _: True)
        return True

    async def _discard_unreadable(self, game_id: str) -> bool:
        """Deletes a running game's events from the first that does not fold. False if none stay."""
        try:
            await last_table(self._store, game_id)
        except Unreadable as fault:
            if await self._store.is_listed(game_id, lists.ENDED):
                raise Rejected("The game has ended, so `db prune` can delete it.") from None
            stored = await self._store.read(game_id, fault.revision - 1, 1)
            if stored and stored[0].format > events.FORMAT:
                raise Rejected("A later release wrote this game: upgrade Citadels.") from None
            if fault.revision == 1:
                await delete_games(self._database, self._store, [game_id])
                return False
            await self._store.cut(game_id, fault.revision - 1)
        return True

    async def prune(
        self, age: int, *, dry_run: bool, keep_rated: bool = False, keep_tournaments: bool = False
    ) -> int:
        """Deletes the games of over `age` milliseconds ago, but for the kinds that are kept."""
        keeping = Keeping(self._now - age, keep_rated, keep_tournaments)
        return await prune_old_games(self._database, self._store, keeping, dry_run=dry_run)

    async def status(self) -> list[Finding]:
        return await findings(self._database)
