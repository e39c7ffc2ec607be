"""Taking games out of the ratings. A void is stored, and ratings are folded again without it."""

from collections.abc import Mapping
from functools import partial

from sqlalchemy import Connection, delete, select
from sqlalchemy.dialects.postgresql import insert

from citadels.eventstore import Database, EventStore, Projector
from citadels.services.games.milestones import GameMilestone
from citadels.services.games.registry import Games
from citadels.services.players.acts import Act, Acts
from citadels.services.players.rows import PLAYER_ID
from citadels.services.ratings.changes import moves_ratings
from citadels.services.ratings.projection import RATINGS, void_games
from citadels.services.ratings.schema import ratings, voids
from citadels.services.runtime.jobs import JobKind, Jobs
from citadels.services.runtime.parts import Now
from citadels.tables.refusal import Refusal
from citadels.tables.table import Outline

REFOLD = JobKind("ratings", type(None))


class Voids:
    def __init__(
        self, database: Database, store: EventStore, games: Games, acts: Acts, jobs: Jobs, now: Now
    ) -> None:
        self._database = database
        self._feed = store.feed
        self._games = games
        self._acts = acts
        self._jobs = jobs
        self._now = now

    async def of_game(self, act: Act) -> None:
        """Voids the act's game, or restores it, as the act's kind says."""
        outline = await self._outline(act.game_id)
        if not moves_ratings(outline):
            raise Refusal("NO_RATED_RESULT", "no_rated_result")
        if outline.seat_of(act.author_id):
            raise Refusal("RATED_GAME", "own_game_not_voided")
        await self._record(act, "game", act.game_id)

    async def of_player(self, act: Act) -> None:
        """Voids all games that the act's player has begun so far, or restores them."""
        if act.player_id == act.author_id:
            raise Refusal("RATED_GAME", "own_game_not_voided")
        await self._record(act, "player", act.player_id)

    async def known(self, typed: str) -> str:
        """The id, if it has rated games or a void. An erased player's counts too."""
        if not PLAYER_ID.fullmatch(typed := typed.strip()):
            return ""
        rated = select(ratings.c.id).where(ratings.c.id == typed)
        voided = select(voids.c.id).where(voids.c.id == typed, voids.c.kind == "player")
        return typed if await self._database.execute(rated.union(voided)) else ""

    async def among(self, games: Mapping[str, Outline]) -> set[str]:
        return await self._database.run(partial(void_games, games))

    async def refold(self, key: str, payload: None) -> None:
        await Projector(self._database, self._feed, RATINGS).rebuild()

    async def _outline(self, game_id: str) -> Outline:
        """The feed still has a game that was pruned."""
        if await self._games.find(game_id) is None and game_id.isalnum():
            for entry in await self._feed.entries_of([game_id], "ended"):
                return GameMilestone.of(entry).outline
        return (await self._games.get(game_id)).table.outline

    async def _record(self, act: Act, kind: str, subject: str) -> None:
        void = insert(voids).values(kind=kind, id=subject, at_ms=self._now())
        played = select(ratings.c.played_ms).where(ratings.c.id == subject)
        changes = {
            "void_game": void.on_conflict_do_nothing(),
            "void_player": void.on_conflict_do_update(
                index_elements=["kind", "id"],
                set_={"at_ms": void.excluded.at_ms},
                where=voids.c.at_ms < played.scalar_subquery(),  # only if they played since
            ),
        }
        restore = delete(voids).where(voids.c.kind == kind, voids.c.id == subject)

        def work(connection: Connection) -> bool:
            statement = changes.get(act.kind, restore).returning(voids.c.id)
            if changed := connection.scalar(statement) is not None:
                REFOLD.enter(connection, "", None)
            return changed

        await self._acts.do(act, work)
        self._jobs.wake()
