"""Whom each unfinished game or tournament is charged to: the caller who made it.

It is kept apart from the events, because it comes from an address and must not outlast the game.
"""

from collections import Counter
from datetime import timedelta
from functools import partial

from cachetools import LRUCache
from sqlalchemy import ARRAY, Connection, Text, any_, delete, func, literal, select
from sqlalchemy.dialects.postgresql import insert

from citadels.eventstore import Batches, Database
from citadels.eventstore.schema import games
from citadels.services.games.registry import Commit, Games
from citadels.services.games.schema import charges
from citadels.services.runtime.background import Background
from citadels.services.runtime.fairness import Party
from citadels.services.runtime.limits import GAMES, Limits
from citadels.services.runtime.locks import lock_until_commit
from citadels.tables.refusal import Refusal

_BEING_STORED = timedelta(minutes=1)  # after this, a charge with no game was left by a crash


class Charges:
    def __init__(
        self, database: Database, live: Games, limits: Limits, background: Background
    ) -> None:
        self._database = database
        self._background = background
        self._most = limits.of(GAMES).address
        self._payers: LRUCache[str, Party] = LRUCache(limits.cached_games)
        self._additions = Batches(lambda new: database.transact(partial(self._add_all, new)))
        self._lookups = Batches(self._read_all)
        self._releases = Batches(self._release_all)
        live.committed.subscribe(self._committed)

    async def add_game(self, game_id: str, payer: Party) -> None:
        """Comes before the game is stored. Refuses if the address has too many games."""
        if not await self._additions.get((game_id, payer)):
            raise Refusal("TOO_MANY_GAMES", "address_games", limit=self._most)
        self._payers[game_id] = payer

    async def add_tournament(self, tournament_id: str, payer: Party) -> None:
        row = {"id": tournament_id, "tournament": True, **payer._asdict()}
        await self._database.execute(insert(charges).values(row).on_conflict_do_nothing())

    async def payer(self, charged_id: str) -> Party:
        """Who made a game or a tournament. One that nobody made is a party of its own."""
        if (payer := self._payers.get(charged_id)) is None:
            payer = await self._lookups.get(charged_id) or Party(charged_id)
            self._payers[charged_id] = payer
        return payer

    async def release(self, charged_id: str) -> None:
        await self._releases.get(charged_id)

    def _committed(self, commit: Commit) -> None:
        if commit.table.ended and commit.before and not commit.table.created.tournament:
            self._background.start(self.release(commit.game_id))

    def _add_all(
        self, new: list[tuple[str, Party]], connection: Connection
    ) -> dict[tuple[str, Party], bool]:
        held: dict[str, set[str]] = {}
        # In order, so that two nodes cannot deadlock.
        for address, asked in sorted(Counter(payer.address for _, payer in new).items()):
            lock_until_commit(connection, "charges", address)
            held[address] = _games_of(address, self._most - asked, connection)
        added = []
        for game_id, payer in new:
            if game_id in held[payer.address] or len(held[payer.address]) < self._most:
                held[payer.address].add(game_id)
                added.append((game_id, payer))
        if rows := [{"id": game_id, **payer._asdict()} for game_id, payer in added]:
            connection.execute(insert(charges).on_conflict_do_nothing(), rows)
        return dict.fromkeys(added, True)

    async def _read_all(self, ids: list[str]) -> dict[str, Party]:
        found = select(*charges.c["id", "address", "player"]).where(charges.c.id.in_(ids))
        return {one: Party(*payer) for one, *payer in await self._database.execute(found)}

    async def _release_all(self, ids: list[str]) -> dict[str, None]:
        await self._database.execute(delete(charges).where(charges.c.id.in_(ids)))
        return {}


def _games_of(address: str, roomy: int, connection: Connection) -> set[str]:
    """The games that count for an address, or none of them if they are no more than `roomy`.

    Otherwise it first deletes the charges whose release is late or was lost.
    """
    own = (charges.c.address == address) & ~charges.c.tournament
    if connection.execute(select(func.count()).where(own)).scalar_one() <= roomy:
        return set()
    is_old = charges.c.at < func.now() - _BEING_STORED
    is_gone = dict(connection.execute(select(charges.c.id, is_old).where(own)).all())
    among = games.c.game_id == any_(literal(list(is_gone), ARRAY(Text)))
    have_ended = select(games.c.game_id, games.c.due_ms.is_(None)).where(among)
    is_gone.update(connection.execute(have_ended).all())
    gone = [one for one in is_gone if is_gone[one]]
    connection.execute(delete(charges).where(charges.c.id.in_(gone)))
    return is_gone.keys() - gone
