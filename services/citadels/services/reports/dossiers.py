"""What a player's latest games say about them."""

import time
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import Connection

from citadels.competition.ratings import LAST_EARLY_ROUND
from citadels.competition.suspicions import RatedGame, Showing, suspicions
from citadels.eventstore import Entry, EventStore, Projection
from citadels.services.games import lists
from citadels.services.games.milestones import GameMilestone
from citadels.services.players.strength import VoidAmong
from citadels.services.reports.desk import ReportDesk
from citadels.services.reports.rows import Report
from citadels.services.runtime.jobs import JobKind
from citadels.services.runtime.pacing import paced
from citadels.tables.table import Outline

LOOK_INTO = JobKind("suspicions", type(None))  # its key is the player

_LATEST = 50  # games of one player
_OPPONENTS = 5
_RECENT = timedelta(days=7)


class Dossiers:
    def __init__(self, store: EventStore, desk: ReportDesk, void_among: VoidAmong) -> None:
        self._store = store
        self._desk = desk
        self._void_among = void_among

    async def opponents(self, player: str) -> list[tuple[str, int, int]]:
        """Those whom the player has met most, with how often, and how often the player won."""
        met, won = Counter[str](), Counter[str]()
        for game_id, outline in (await self._latest(player)).items():
            people = _rated_game(game_id, outline).people
            if player in people:
                met.update(people.keys() - {player})
                won.update(people.keys() - {player} if people[player].won else ())
        return [(other, games, won[other]) for other, games in met.most_common(_OPPONENTS)]

    async def look_into(self, player: str) -> None:
        """Reports any pattern of traded wins in the latest rated games. Void ones are left out."""
        latest = await self._latest(player)
        void = await self._void_among(latest)
        rated = [_rated_game(one, o) for one, o in latest.items() if o.rated and one not in void]
        games = [game for game in rated if player in game.people]
        for found in suspicions(player, games, whole=len(latest) < _LATEST):
            if (name := await self._desk.name_of(found.player)) is not None:
                report = Report(found.player, name, found.game_ids)
                await self._desk.add(report._replace(pattern=found.pattern, other_id=found.other))

    async def _latest(self, player: str) -> dict[str, Outline]:
        rows = await self._store.listed(lists.of_player(player, "ended"), None, _LATEST)
        return {row.game_id: lists.outline_from(row.summary) async for row in paced(rows)}


def _rated_game(game_id: str, outline: Outline) -> RatedGame:
    """Its `people` are empty if the game has no result."""
    placings = outline.result.seats if outline.result else ()
    people = {
        seat.player: Showing(
            own.score,
            won=own.place == 1,
            forfeited=own.forfeit is not None,
            forfeited_early=own.forfeit is not None and own.forfeit.round <= LAST_EARLY_ROUND,
        )
        for seat, own in zip(outline.seats, placings, strict=False)
        if seat.player
    }
    return RatedGame(game_id, people)


def _ask_to_look(connection: Connection, entries: Sequence[Entry]) -> None:
    """Passes over old games, of which an upgrade or a rebuild brings all."""
    since = (time.time() - _RECENT.total_seconds()) * 1000
    ends = [GameMilestone.of(one) for one in entries if one.kind == "ended" and one.at > since]
    tables = [_rated_game(end.game_id, end.outline).people for end in ends if end.outline.rated]
    for player in sorted({one for people in tables if len(people) > 1 for one in people}):
        LOOK_INTO.enter(connection, player, None)


SUSPICIONS = Projection("suspicions", _ask_to_look)
