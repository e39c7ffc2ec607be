"""What in a game calls for a notice: a wait for a person, a tournament's round, and the end."""

from collections.abc import Sequence
from functools import partial

from sqlalchemy import Connection

from citadels.eventstore import Batches, Database, Entry, EventStore, Projection
from citadels.services.games import reminders
from citadels.services.games.milestones import GameMilestone
from citadels.services.games.registry import Games
from citadels.services.notices.dispatch import Dispatch
from citadels.services.notices.looking import Looking
from citadels.services.notices.rows import reachable
from citadels.services.players import notifying
from citadels.services.players.notifying import NoticeKind, PlayerNotice
from citadels.services.runtime.jobs import JobKind, Jobs
from citadels.tables import events
from citadels.tables.clock import DAY_MS
from citadels.tables.refusal import Refusal
from citadels.tables.table import Table

LOOK_AGAIN_SECONDS = 20  # at a game that waits for a player who is looking at it
END_SECONDS = 3  # the wait for every node to store who saw the end
_SHORTEST_WARNED, _EARLIEST_WARNING = 120_000, 6 * 3_600_000  # ms
_LONGEST_TURN = 40  # events

_WAIT = JobKind("wait", type(None))  # its key is the game's id


class Causes:
    def __init__(
        self,
        database: Database,
        store: EventStore,
        games: Games,
        looking: Looking,
        dispatch: Dispatch,
        jobs: Jobs,
        waits: reminders.Reminders,
    ) -> None:
        self._store = store
        self._games = games
        self._looking = looking
        self._dispatch = dispatch
        self._jobs = jobs
        self._reachable: Batches[str, bool] = Batches(
            lambda players: database.run(partial(reachable, players))
        )
        self.projection = Projection("notices", self._enter_milestones)
        waits.listeners.append(self._enter_wait)
        jobs.handle(_WAIT, self._tell_of_wait)
        jobs.handle(notifying.NOTICE, self._tell)

    async def _enter_wait(self, game_id: str, table: Table) -> None:
        if any(await self._reachable.get_all(reminders.awaited(table))):
            await self._jobs.enter(_WAIT, game_id, None)

    async def _tell_of_wait(self, game_id: str, payload: None) -> float | None:
        """Tells whoever the game waits for now, and comes back when their clock runs low."""
        if (table := await self._table(game_id)) is None:
            return None
        now, since = self._games.now(), reminders.reminder_at(table)
        if since is None or now < since:  # a later wait has its own reminder
            return None
        warning, again = _warning_at(table), []
        for player in reminders.awaited(table):
            if await self._looking.has_looked(player, game_id, now):
                again.append(now + 1000 * LOOK_AGAIN_SECONDS)
            elif table.state is None:
                await self._dispatch.send(_of_game(player, "invitation", game_id))
            elif warning and now >= warning:
                await self._dispatch.send(_of_game(player, "clock", game_id, table))
            else:
                turn = await self._turn_began(game_id, table)
                await self._dispatch.send(_of_game(player, "move", game_id, table, turn))
        if warning and now < warning:
            again.append(warning)
        return (min(again) - now) / 1000 if again else None

    async def _turn_began(self, game_id: str, table: Table) -> int:
        """The revision from which the game has waited for this seat and no other."""
        began, first = table.prompt_revision, max(0, table.prompt_revision - _LONGEST_TURN)
        for row in reversed(await self._store.read(game_id, first, table.prompt_revision - first)):
            event = events.decode(row.format, row.payload)
            if isinstance(event, events.Started | events.Moved):
                if event.play.waiting_on != table.waiting_on:
                    break
                began = row.revision
        return began

    def _enter_milestones(self, connection: Connection, entries: Sequence[Entry]) -> None:
        told, recent = [], self._games.now() - DAY_MS  # an upgrade enters old games
        for one in (GameMilestone.of(e) for e in entries if e.kind != "opened" and e.at > recent):
            seated = one.outline.members & {s.player for s in one.outline.seats if not s.resigned}
            if one.kind == "ended" and one.outline.started:
                told += [_of_game(player, "end", one.game_id) for player in seated]
            elif one.kind == "started" and one.outline.tournament:
                told += [_of_game(player, "round", one.game_id) for player in seated]
        players = reachable({notice.player for notice in told}, connection) if told else {}
        for notice in told:
            if notice.player in players:
                after = END_SECONDS if notice.kind == "end" else reminders.WAIT / 1000
                notifying.enter(connection, notice, after)

    async def _tell(self, key: str, notice: PlayerNotice) -> None:
        if notice.game_id:
            if (table := await self._table(notice.game_id)) is None:
                return
            since = table.outline.ended_at or table.outline.created_at
            if await self._looking.has_looked(notice.player, notice.game_id, since):
                return
        await self._dispatch.send(notice)

    async def _table(self, game_id: str) -> Table | None:
        try:
            return (await self._games.get(game_id)).table
        except Refusal:  # it was pruned, or is damaged
            return None


def _warning_at(table: Table) -> int | None:
    limit = table.outline.options.time_limit or 0
    if table.state is None or table.deadline is None or limit < _SHORTEST_WARNED:
        return None
    return table.deadline - min(limit // 4, _EARLIEST_WARNING)


def _of_game(
    player: str, kind: NoticeKind, game_id: str, asked: Table | None = None, turn: int = 0
) -> PlayerNotice:
    prompt = asked.prompt_revision if asked else 0
    key = f"{kind} {game_id} {turn or prompt}"
    return PlayerNotice(player, key, kind, f"#/game/{game_id}", game_id, prompt)
