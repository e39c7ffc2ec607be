"""Appending and reading events, and the projections that are written with them."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from functools import partial

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Connection,
    Text,
    any_,
    bindparam,
    delete,
    func,
    select,
    text,
    tuple_,
    update,
)
from sqlalchemy.dialects.postgresql import insert

from citadels.eventstore.appends import encode_append, encode_listing
from citadels.eventstore.database import Database, Lane
from citadels.eventstore.feed.log import Feed
from citadels.eventstore.frequent import Frequent
from citadels.eventstore.group_commit import Append, GroupCommit
from citadels.eventstore.hints.base import Hints
from citadels.eventstore.rows import Listed, Listing, Milestone, NewEvent, Share, StoredEvent
from citadels.eventstore.schema import events, games, json_bytes, listings, milliseconds, summaries

_PAGE = 1000
_SHARED_OUT = 2500  # the top rows of a list, among which owners' shares are counted
_ABOVE_ALL = 2**63 - 1
_LARGE_BYTES = 16_384  # about 40 moves

_EVENT = events.c.revision, milliseconds(events.c.at), events.c.format, json_bytes(events.c.payload)
_READ = Frequent(
    select(*_EVENT)
    .where(
        events.c.game_id == bindparam("game_id"),
        events.c.revision > bindparam("after", type_=BigInteger),
    )
    .order_by(events.c.revision)
    .limit(bindparam("limit"))
)
_LATEST = (
    select(games.c.game_id, *_EVENT)
    .join(events, (events.c.game_id == games.c.game_id) & (events.c.revision == games.c.revision))
    .where(games.c.game_id == any_(bindparam("game_ids", type_=ARRAY(Text))))
)
_HEADS = Frequent(
    select(games.c.game_id, games.c.revision, milliseconds(events.c.at))
    .outerjoin(
        events, (events.c.game_id == games.c.game_id) & (events.c.revision == games.c.revision)
    )
    .where(games.c.game_id == any_(bindparam("game_ids", type_=ARRAY(Text))))
)
# A subquery, so that it is looked up by key, and only for the rows of a page.
_SUMMARY = (
    select(summaries.c.summary).where(summaries.c.game_id == listings.c.game_id).scalar_subquery()
)
_LISTED = Frequent(
    select(listings.c.game_id, listings.c.sort_key, json_bytes(_SUMMARY))
    .where(
        listings.c.label == bindparam("label"),
        tuple_(listings.c.sort_key, listings.c.game_id)
        < tuple_(bindparam("sort_key", type_=BigInteger), bindparam("game_id", type_=Text)),
    )
    .order_by(listings.c.sort_key.desc(), listings.c.game_id.desc())
    .limit(bindparam("limit"))
)
_ON_LISTS = select(listings.c.label, listings.c.game_id).where(
    listings.c.label == any_(bindparam("labels", type_=ARRAY(Text)))
)
_DUE = Frequent(
    select(games.c.game_id)
    .where(games.c.due_ms <= bindparam("before"))
    .order_by(games.c.due_ms)
    .limit(bindparam("limit"))
)
_LIST_GAME = text("SELECT list_game(:game_id, CAST(:listing AS jsonb))")


class EventStore:
    """The games' events. Any method may raise `Unavailable`.

    `on_commit` is told how many events each transaction stored, and in how many seconds.
    """

    def __init__(
        self,
        database: Database,
        hints: Hints | None = None,
        on_commit: Callable[[int, float], None] | None = None,
    ) -> None:
        self.on_commit = on_commit
        self.feed = Feed(database, hints)
        self._database = database
        self._hints = hints
        self._commits = GroupCommit(database, Lane.APPENDS, self._committed)
        # Large appends go apart, so that other games' moves do not wait for an import.
        self._large_commits = GroupCommit(database, Lane.GENERAL, self._committed)

    async def append(
        self,
        game_id: str,
        revision: int,
        events: Sequence[NewEvent],
        due: int | None,
        listing: Listing | None = None,
        milestones: Sequence[Milestone] = (),
        follows: int | None = None,
        then: Callable[[], None] | None = None,
    ) -> None:
        """Commits events from `revision` on, with the game's due time and any new listing.

        All of it is stored or none. A game's first revision is 1. Raises `Conflict` unless
        `revision` is the next, and `Rejected` for data that PostgreSQL cannot hold.

        `milestones` go to the feed. `follows` is the time of the event before these. If the stored
        one has another time, it belongs to another history, and that is a `Conflict`.

        `then` is called at the commit, even if the caller has been cancelled. It must not raise.
        """
        encoded = encode_append(game_id, revision, events, due, listing, milestones, follows)
        outcome = asyncio.get_running_loop().create_future()
        last = revision + len(events) - 1
        commits = self._commits if len(encoded) < _LARGE_BYTES else self._large_commits
        commits.submit(Append(game_id, revision, last, encoded, outcome, bool(milestones), then))
        await outcome

    async def read(
        self, game_id: str, after: int = 0, limit: int | None = None
    ) -> list[StoredEvent]:
        """A game's events past a revision, in order. An unknown game has none."""
        values = {"game_id": game_id, "after": after, "limit": limit}
        rows = await self._database.execute(_READ, values)
        return [StoredEvent(*row) for row in rows]

    async def latest(self, game_ids: Iterable[str]) -> dict[str, StoredEvent]:
        """The last event of each of these games that exists."""
        rows = await self._database.execute(_LATEST, {"game_ids": list(game_ids)})
        return {game_id: StoredEvent(*event) for game_id, *event in rows}

    async def heads(self, game_ids: Iterable[str]) -> dict[str, tuple[int, int | None]]:
        """The revision and time of the latest event of each of these games that exists."""
        rows = await self._database.execute(_HEADS, {"game_ids": list(game_ids)})
        return {game_id: (revision, at) for game_id, revision, at in rows}

    async def stream_ids(self) -> AsyncIterator[str]:
        """Every stream that has an event, fetched a page at a time."""
        first_page = select(events.c.game_id).distinct().order_by(events.c.game_id).limit(_PAGE)
        page = first_page
        while rows := await self._database.execute(page):
            for (game_id,) in rows:
                yield game_id
            page = first_page.where(events.c.game_id > rows[-1].game_id)

    async def due(self, before_ms: int, limit: int) -> list[str]:
        """The games that are due at or before a time, the longest overdue first."""
        rows = await self._database.execute(_DUE, {"before": before_ms, "limit": limit})
        return [game_id for (game_id,) in rows]

    async def postpone(self, game_id: str, until_ms: int) -> None:
        """Moves a game's due time later, so that it does not hold up the others."""
        sooner = (games.c.game_id == game_id) & (games.c.due_ms < until_ms)
        await self._database.execute(update(games).where(sooner).values(due_ms=until_ms))

    async def reschedule(self, game_id: str, revision: int, due_by: int, due: int | None) -> bool:
        """Sets a game's due time if it is at this revision and due by then. True if it did.

        Of several nodes that put it off, one wins.
        """
        this = games.c.game_id == game_id, games.c.revision == revision, games.c.due_ms <= due_by
        moved = update(games).where(*this).values(due_ms=due).returning(games.c.game_id)
        return bool(await self._database.execute(moved))

    async def listed(self, label: str, before: tuple[int, str] | None, limit: int) -> list[Listed]:
        """A page of a list, from the highest `(sort_key, game_id)` that is below `before`."""
        sort_key, game_id = before or (_ABOVE_ALL, "")
        values = {"label": label, "sort_key": sort_key, "game_id": game_id, "limit": limit}
        return [Listed(*row) for row in await self._database.execute(_LISTED, values)]

    async def listed_by_share(
        self, label: str, share: Share, before: tuple[int, str] | None, limit: int, *, within: bool
    ) -> list[Listed]:
        """A page of the rows that are `within` their owner's share of a list, or of the others."""
        row, order = listings.c, (listings.c.sort_key.desc(), listings.c.game_id.desc())
        owner = func.jsonb_extract_path_text(_SUMMARY, share.owner)
        top = (
            select(row.game_id, row.sort_key, func.nullif(owner, "").label("owner"))
            .where(row.label == label, row.sort_key <= share.newest)
            .order_by(*order)
            .limit(_SHARED_OUT)
            .subquery()
        )
        rank = func.row_number().over(
            partition_by=func.coalesce(top.c.owner, top.c.game_id),
            order_by=(top.c.sort_key.desc(), top.c.game_id.desc()),
        )
        ranked = select(top.c.game_id, rank.label("rank")).subquery()
        first = row.game_id.in_(select(ranked.c.game_id).where(ranked.c.rank <= share.rows))
        page = (
            select(row.game_id, row.sort_key, json_bytes(_SUMMARY))
            .where(row.label == label, row.sort_key <= share.newest, first if within else ~first)
            .where(tuple_(row.sort_key, row.game_id) < (before or (_ABOVE_ALL, "")))
        )
        return [
            Listed(*one) for one in await self._database.execute(page.order_by(*order).limit(limit))
        ]

    async def on_lists(self, labels: Iterable[str]) -> list[tuple[str, str]]:
        """Each of these labels with each of its games' ids. Its cost grows with the lists."""
        rows = await self._database.execute(_ON_LISTS, {"labels": list(labels)})
        return [(label, game_id) for label, game_id in rows]

    async def listed_among(self, label: str, game_ids: Sequence[str]) -> set[str]:
        """Those of these games that are on a list."""
        named = select(listings.c.game_id).where(listings.c.game_id.in_(game_ids))
        rows = (
            await self._database.execute(named.where(listings.c.label == label)) if game_ids else ()
        )
        return {game_id for (game_id,) in rows}

    async def count(self, label: str) -> int:
        """The length of a list. Its cost grows with that length."""
        [(count,)] = await self._database.execute(
            select(func.count()).where(listings.c.label == label)
        )
        return int(count)

    async def is_listed(self, game_id: str, label: str) -> bool:
        """Whether a game is on a list."""
        row = (listings.c.game_id == game_id) & (listings.c.label == label)
        return bool(await self._database.execute(select(listings.c.label).where(row)))

    async def reproject(
        self, game_id: str, revision: int, due: int | None, listing: Listing
    ) -> bool:
        """Writes a game's projections anew if `revision` is its latest. True if it did."""
        head = {"revision": revision, "due_ms": due}
        upsert = insert(games).values(game_id=game_id, **head)
        latest = select(func.max(events.c.revision)).where(events.c.game_id == game_id)
        values = {"game_id": game_id, "listing": encode_listing(listing).decode()}

        def replace(connection: Connection) -> bool:
            # Written before it is checked, since the row's lock is what holds appends back.
            connection.execute(upsert.on_conflict_do_update(index_elements=["game_id"], set_=head))
            if connection.scalar(latest) != revision:
                connection.exec_driver_sql("ROLLBACK AND CHAIN")
                return False
            connection.execute(_LIST_GAME, values)
            return True

        return await self._database.transact(replace)

    async def prune(self, game_ids: Iterable[str]) -> None:
        """Deletes whole games, each in one transaction. Their entries stay in the feed."""
        for game_id in game_ids:
            await self._database.transact(partial(delete_stream, game_id))

    async def cut(self, game_id: str, revision: int) -> None:
        """Deletes a game's events past a revision, for good. It is for those that are damaged."""

        def delete_later(connection: Connection) -> None:
            _allow_deleting(connection)
            connection.execute(
                update(games).where(games.c.game_id == game_id).values(revision=revision)
            )
            later = (events.c.game_id == game_id) & (events.c.revision > revision)
            connection.execute(delete(events).where(later))

        await self._database.transact(delete_later)

    def _committed(self, winners: Sequence[Append], seconds: float) -> None:
        for append in winners:
            if append.then is not None:
                append.then()
        if any(append.has_milestones for append in winners):
            self.feed.queued.set()
        if self._hints is not None:
            for append in winners:
                self._hints.publish(append.game_id, append.last, subject=append.game_id)
        if self.on_commit is not None:
            self.on_commit(sum(append.last - append.first + 1 for append in winners), seconds)


def _allow_deleting(connection: Connection) -> None:
    # The first setting carries the second to Citus's workers, and means nothing elsewhere.
    connection.execute(text("SET LOCAL citus.propagate_set_commands = 'local'"))
    connection.execute(text("SET LOCAL citadels.pruning = 'on'"))


def delete_stream(game_id: str, connection: Connection) -> None:
    _allow_deleting(connection)
    for table in (games, listings, summaries, events):  # games first: appends wait on its row
        connection.execute(delete(table).where(table.c.game_id == game_id))
