"""The API's `Tournament` message."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec
from cachetools import LRUCache

from citadels.competition.standings import standings
from citadels.competition.tournament import Round, Summary
from citadels.services.players.directory import Directory, Identity, PlayerNames
from citadels.services.presenting.game import timestamp
from citadels.services.presenting.seat_names import name_of
from citadels.services.runtime.pacing import paced
from citadels.services.tournaments.registry import NamedTournament
from citadels.services.tournaments.rows import ListedTournament
from citadels.tables.seating import STAND_IN
from citadels.tables.table import Occupant
from citadels.v1 import tournament_pb2 as pb

_CACHED = 100


class _Built(NamedTuple):
    of: tuple[str, str, int, int]  # the name, the code, the revision and its time
    identities: list[Identity]
    message: pb.Tournament


class TournamentMessages:
    """Describes tournaments under their players' present names. All who ask share one message."""

    def __init__(self, directory: Directory) -> None:
        self._directory = directory
        self._built: LRUCache[str, _Built] = LRUCache(_CACHED)

    async def listed(self, rows: Sequence[ListedTournament]) -> list[pb.Tournament]:
        names = await self._directory.names({row.summary.rules.organiser for row in rows})
        return [_summary(*row, names) for row in rows]

    async def whole(self, found: NamedTournament) -> pb.Tournament:
        """For a caller who may see the tournament."""
        of = found.name, found.code, found.tournament.revision, found.tournament.at
        built = self._built.get(found.id)
        if built is None or built.of != of or any(one.stale for one in built.identities):
            players = {found.tournament.rules.organiser, *found.tournament.entrants}
            identities = await self._directory.get_all(players)
            message = await self._build(found, PlayerNames(identities))
            built = self._built[found.id] = _Built(of, identities, message)
        return built.message

    async def _build(self, found: NamedTournament, names: PlayerNames) -> pb.Tournament:
        tournament = found.tournament
        message = _summary(found.id, found.name, tournament.summary, names)
        message.invite_code = found.code
        if (time := tournament.next_round_at) is not None:
            message.next_round_time.CopyFrom(timestamp(time))
        async for row in paced(standings(tournament)):
            message.standings.add(
                rank=row.rank,
                player_id=row.player,
                name=names[row.player],
                program=row.player in names.programs,
                points=row.points,
                games=row.games,
                wins=row.wins,
                opponent_points=row.opponent_points,
                score=row.score,
                finalist=row.finalist,
                final_place=row.final_place,
                withdrawn=row.withdrawn,
                removed=tournament.entrants[row.player].removed,
            )
        for number, tables in enumerate(tournament.rounds, 1):
            final = number > tournament.rules.rounds
            await _add_tables(message.rounds.add(game_ids=tables, final=final), tables)
        return message


async def _add_tables(message: pb.TournamentRound, tables: Round) -> None:
    async for game_id, (players, results) in paced(tables.items()):
        table = message.tables.add(game_id=game_id, player_ids=players, scored=bool(results))
        for seat, one in enumerate(results, 1):
            by_bot = seat > len(players)
            (table.bot_results if by_bot else table.results).add(
                points=0 if by_bot or message.final else one.points,
                place=one.place,
                score=one.score,
                finished_by_bot=one.held,
                forfeit_cause=one.cause,
                bot_name=name_of(seat, Occupant(bot=STAND_IN), {}) if by_bot else "",
            )


def _summary(
    tournament_id: str, name: str, summary: Summary, names: Mapping[str, str]
) -> pb.Tournament:
    rules, reason = summary.rules, summary.end_reason or "unspecified"
    message = pb.Tournament(
        id=tournament_id,
        name=name,
        state=pb.TournamentState.Value(f"TOURNAMENT_STATE_{summary.state}".upper()),
        finished=summary.state == "ended",
        end_reason=pb.TournamentEndReason.Value(f"TOURNAMENT_END_REASON_{reason}".upper()),
        organiser_id=rules.organiser,
        organiser_name=names[rules.organiser],
        planned_rounds=rules.rounds,
        current_round=summary.round,
        entrants=summary.entrants,
        setup=msgspec.to_builtins(rules.setup),
        private=rules.private,
        rated=rules.rated,
        final_table=rules.final,
        start_time=None if rules.start_at is None else timestamp(rules.start_at),
        create_time=timestamp(summary.created_at),
    )
    message.time_limit.FromMilliseconds(rules.time_limit)
    message.round_break.FromMilliseconds(rules.round_break)
    if rules.bot_pace is not None:
        message.bot_pace.FromMilliseconds(rules.bot_pace)
    return message
