"""Mutes and bans, which may end by themselves, and warnings. Each is safe to repeat."""

from datetime import timedelta

from sqlalchemy import Connection, Update, func, select, update

from citadels.eventstore import Database
from citadels.services.players.acts import Act, Acts
from citadels.services.players.departures import BAN, Departures, schedule
from citadels.services.players.directory import Directory
from citadels.services.players.rows import in_utc
from citadels.services.players.schema import players
from citadels.services.runtime.jobs import JobKind, Jobs
from citadels.tables.refusal import Refusal

_MARKS = {"mute": "muted", "ban": "banned"}
_SAME_END = timedelta(seconds=30)  # an end within this of the stored one counts as a retry
_END = JobKind("end_sanction", tuple[str, str])  # a player and a mark


class Sanctions:
    def __init__(
        self, database: Database, directory: Directory, departures: Departures, jobs: Jobs
    ) -> None:
        self._database = database
        self._acts = Acts(database)
        self._directory = directory
        self._departures = departures
        jobs.handle(_END, lambda _, whose: self._end_if_due(*whose))

    async def impose(self, act: Act, duration: timedelta | None) -> None:
        """Mutes or bans, for a time or until it is lifted. This replaces any earlier end."""
        player, mark = act.player_id, _MARKS[act.kind]
        own, end = players.c.id == player, players.c[f"{mark}_until"]

        def impose(connection: Connection) -> Act | bool:
            refuse_moderator(connection, player)
            found = connection.execute(select(players.c[mark], end, func.now()).where(own)).first()
            if found is None:
                return False
            marked, old, now = found
            new = now + duration if duration else None
            if marked and (abs(new - old) < _SAME_END if new and old else new == old):
                return False
            connection.execute(update(players).where(own).values({mark: True, end: new}))
            if duration:
                _END.enter(connection, f"{player} {mark}", (player, mark), duration.total_seconds())
            if mark == "banned":
                schedule(BAN, player, connection)
            return act._replace(detail=f"→ {in_utc(new)}" if new else "")

        with self._directory.changing(player):
            await self._acts.do(act, impose)
        if mark == "banned":
            await self._departures.take_out_banned(player)

    async def lift(self, act: Act) -> None:
        mark = _MARKS[act.kind.removeprefix("un")]
        with self._directory.changing(act.player_id):
            await self._acts.do(act, lambda c: c.execute(_lifted(act.player_id, mark)).rowcount > 0)

    async def warn(self, act: Act) -> None:
        """Shows the player the act's reason, until they say that they have read it."""
        if not act.reason.strip():
            raise Refusal("BAD_REQUEST", "warning_empty")
        new = update(players).where(players.c.id == act.player_id, players.c.warning != act.reason)

        def warn(connection: Connection) -> bool:
            refuse_moderator(connection, act.player_id)
            return connection.execute(new.values(warning=act.reason)).rowcount > 0

        with self._directory.changing(act.player_id):
            await self._acts.do(act, warn)

    async def _end_if_due(self, player: str, mark: str) -> float | None:
        """Returns the seconds that are left, if a moderator has put the end off."""
        end = players.c[f"{mark}_until"]
        with self._directory.changing(player):
            await self._database.execute(_lifted(player, mark).where(end <= func.now()))
        left = select(func.date_part("epoch", end - func.now())).where(players.c.id == player)
        return next((seconds for (seconds,) in await self._database.execute(left)), None)


def refuse_moderator(connection: Connection, player: str) -> None:
    """Also locks the player's row."""
    found = select(players.c.moderator).where(players.c.id == player).with_for_update()
    if connection.scalar(found):
        raise Refusal("PLAYER_IS_MODERATOR", "player_is_moderator")


def _lifted(player: str, mark: str) -> Update:
    marked = update(players).where(players.c.id == player, players.c[mark])
    return marked.values({mark: False, f"{mark}_until": None})
