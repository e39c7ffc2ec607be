"""The API's `Game` message."""

from collections.abc import Mapping
from typing import TypeVar

import msgspec
from google.protobuf.timestamp_pb2 import Timestamp

from citadels.services.games.access import Access
from citadels.services.games.live import LiveGame
from citadels.services.games.waiting import WaitingSeats
from citadels.services.players.directory import Directory, PlayerNames
from citadels.services.presenting.seat_names import labels_of, name_of
from citadels.services.ratings.changes import Changes, RatingChanges
from citadels.tables.forfeits import claim_time, claimant
from citadels.tables.seating import IDLE_LIMIT
from citadels.tables.table import Outline
from citadels.v1 import table_pb2 as pb
from citadels.v1.lobby_pb2 import CreateGameResponse, RematchGameResponse
from citadels.v1.replay_pb2 import ForkGameResponse

NewTable = TypeVar("NewTable", CreateGameResponse, RematchGameResponse, ForkGameResponse)


def timestamp(milliseconds: int) -> Timestamp:
    return Timestamp(seconds=milliseconds // 1000, nanos=milliseconds % 1000 * 1_000_000)


def to_game(
    game_id: str,
    outline: Outline,
    names: PlayerNames,
    waiting: int = 0,
    changes: Changes | None = None,
) -> pb.Game:
    local = outline.imported_at is None
    game = pb.Game(
        id=game_id,
        state=pb.GameState.Value(f"GAME_STATE_{outline.state.upper()}"),
        end_reason=pb.EndReason.Value(f"END_REASON_{outline.end_reason or 'unspecified'}".upper()),
        setup=msgspec.to_builtins(outline.setup),
        host_id=outline.host if local else "",
        private=outline.options.private,
        start_when_full=outline.options.start_when_full or outline.origin == "matched",
        create_time=timestamp(outline.created_at),
        seed_hash=outline.seed_hash,
        seed=outline.seed,
        chosen_seed=outline.chosen_seed,
        from_position=outline.from_position,
        imported=not local,
        rematch_of=outline.rematch_of,
        winners=outline.winners,
        rated=outline.rated,
        allows_hints=outline.allows_hints,
        origin=pb.GameOrigin.Value(f"GAME_ORIGIN_{outline.origin.upper()}"),
        tournament_id=outline.tournament,
        cancellable=bool(outline.host) and outline.cancellable,
        waiting_seat=waiting if outline.state == "running" else 0,
    )
    labels = labels_of(outline.seats, names)
    for number, seat in enumerate(outline.seats, 1):
        name = name_of(number, seat, names)
        game.seats.add(
            seat=number,
            player_id=seat.player if local else "",
            name=name,
            label=labels[number - 1],
            bot=seat.bot,
            program=local and (seat.player or seat.invited) in names.programs,
            invited_id=seat.invited if local else "",
            invited_name=names.get(seat.invited, ""),
            resigned=seat.resigned,
        )
    if result := outline.result:
        game.ending = pb.Ending.Value(f"ENDING_{result.ending.upper()}")
        for number, (seat, own) in enumerate(zip(outline.seats, result.seats, strict=False), 1):
            game.results.add(
                seat=number,
                score=own.score,
                place=own.place,
                finished_by_bot=seat.held,
                forfeit=own.forfeit is not None,
                tie_break=own.tie_break,
            )
    game.voided = changes is not None and not changes
    for seat_result, moved in zip(game.results, changes or (), strict=False):
        seat_result.rating_before, seat_result.rating_change = moved
    if claim_seat := claimant(outline):
        game.claim_seat = claim_seat
        game.claim_time.CopyFrom(timestamp(claim_time(outline)))
    if outline.ended_at is not None:
        game.end_time.CopyFrom(timestamp(outline.ended_at))
    if outline.options.time_limit is not None:
        game.time_limit.FromMilliseconds(outline.options.time_limit)
    elif outline.host and outline.state == "running":
        game.idle_limit.FromMilliseconds(IDLE_LIMIT)
    if outline.forked_from is not None:
        game.forked_from.game_id, game.forked_from.revision = outline.forked_from
    return game


class GameMessages:
    """Describes games under their players' present names."""

    def __init__(
        self, directory: Directory, access: Access, waiting: WaitingSeats, changes: RatingChanges
    ) -> None:
        self._directory = directory
        self._access = access
        self._waiting = waiting
        self._changes = changes

    async def game(self, game_id: str, outline: Outline) -> pb.Game:
        """A game that this node has just read or changed."""
        waiting = self._waiting.in_memory(game_id)
        changes = (await self._changes.of({game_id: outline})).get(game_id)
        return to_game(
            game_id, outline, await self._directory.names(outline.named), waiting, changes
        )

    async def games(self, outlines: Mapping[str, Outline]) -> list[pb.Game]:
        names = await self._directory.names({one for o in outlines.values() for one in o.named})
        seats, changes = await self._waiting.of(outlines), await self._changes.of(outlines)
        return [
            to_game(one, outline, names, seats.get(one, 0), changes.get(one))
            for one, outline in outlines.items()
        ]

    async def new_table(self, kind: type[NewTable], game: LiveGame, player: str) -> NewTable:
        """The answer to a call that makes a table."""
        outline = game.table.outline
        return kind(
            game=await self.game(game.id, outline),
            seat=outline.seat_of(player),
            invite_code=await self._access.invite_code(game, player),
        )
