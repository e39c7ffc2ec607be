"""Who has blocked whom. The lobby keeps them apart, and a block also mutes."""

from collections.abc import Collection

from sqlalchemy import Connection, delete, func, literal, select
from sqlalchemy.dialects.postgresql import insert

from citadels.eventstore import Database
from citadels.services.players.rows import PLAYER_ID
from citadels.services.players.schema import blocks, players
from citadels.tables.refusal import Refusal

MOST_BLOCKED = 1000


class BlockedPairs(set[frozenset[str]]):
    """Pairs of players of whom one has blocked the other."""

    def among(self, those: set[str]) -> bool:
        return any(pair <= those for pair in self)


class Blocks:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def change(self, player: str, other: str, *, blocked: bool) -> None:
        if other == player:
            raise Refusal("BAD_REQUEST", "block_yourself")
        known = players.c.id == (other if PLAYER_ID.fullmatch(other) else "")
        own = blocks.c.player_id == player

        def change(connection: Connection) -> None:
            if connection.scalar(select(players.c.id).where(known)) is None:
                raise Refusal("PLAYER_NOT_FOUND", "no_such_player", typed=other[:64])
            if not blocked:
                connection.execute(delete(blocks).where(own, blocks.c.blocked_id == other))
                return
            pair = select(literal(player), players.c.id).where(known)
            add = insert(blocks).from_select(["player_id", "blocked_id"], pair)
            connection.execute(add.on_conflict_do_nothing())
            if connection.execute(select(func.count()).where(own)).scalar_one() > MOST_BLOCKED:
                raise Refusal("TOO_LARGE", "too_many_blocks", limit=MOST_BLOCKED)

        await self._database.transact(change)

    async def by(self, player: str) -> list[str]:
        """Whom the player has blocked, the latest first."""
        own = select(blocks.c.blocked_id).where(blocks.c.player_id == player)
        return [one for (one,) in await self._database.execute(own.order_by(blocks.c.at.desc()))]

    async def has_blocked(self, player: str, other: str) -> bool:
        pair = select(blocks.c.at).filter_by(player_id=player, blocked_id=other)
        return bool(await self._database.execute(pair))

    async def between(self, those: Collection[str]) -> BlockedPairs:
        pairs = select(blocks.c.player_id, blocks.c.blocked_id).where(
            blocks.c.player_id.in_(those), blocks.c.blocked_id.in_(those)
        )
        return BlockedPairs(
            map(frozenset, await self._database.execute(pairs) if len(those) > 1 else ())
        )
