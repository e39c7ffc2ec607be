"""`TournamentService`."""

from dataclasses import dataclass

from msgspec.structs import replace

from citadels import engine
from citadels.competition.tournament_events import TournamentCreated
from citadels.engine.text import Sentence
from citadels.services.api.requests import read_bot_pace, read_duration, read_time, read_time_limit
from citadels.services.api.service import Service, limit
from citadels.services.players.caller import Caller
from citadels.services.presenting.structs import to_struct
from citadels.services.presenting.tournament import TournamentMessages
from citadels.services.runtime.limits import CALLS, CHANGES, DAY, KILOBYTES
from citadels.services.tournaments.access import TournamentAccess
from citadels.services.tournaments.organising import Tournaments
from citadels.tables.refusal import Refusal
from citadels.v1 import tournament_pb2 as pb

_USUAL_ROUNDS = 3
_USUAL_TIME_LIMIT = 60_000
_LONGEST_BREAK = 30 * DAY
_STATES = {
    pb.TOURNAMENT_STATE_UNSPECIFIED: "",
    pb.TOURNAMENT_STATE_OPEN: "open",
    pb.TOURNAMENT_STATE_RUNNING: "running",
    pb.TOURNAMENT_STATE_ENDED: "ended",
}


@dataclass(frozen=True)
class TournamentService(Service):
    DESCRIPTOR = pb.DESCRIPTOR.services_by_name["TournamentService"]

    tournaments: Tournaments
    access: TournamentAccess
    messages: TournamentMessages

    @limit(CHANGES)
    async def create_tournament(
        self, request: pb.CreateTournamentRequest, caller: Caller
    ) -> pb.CreateTournamentResponse:
        rules = _read_rules(request, caller.require_player())
        found = await self.tournaments.create(caller, request.request_id, request.name, rules)
        return pb.CreateTournamentResponse(tournament=await self.messages.whole(found))

    @limit(CHANGES)
    async def join_tournament(
        self, request: pb.JoinTournamentRequest, caller: Caller
    ) -> pb.JoinTournamentResponse:
        player = caller.require_player()
        found = await self.tournaments.join(request.tournament_id, player, request.invite_code)
        return pb.JoinTournamentResponse(tournament=await self.messages.whole(found))

    @limit(CHANGES)
    async def leave_tournament(
        self, request: pb.LeaveTournamentRequest, caller: Caller
    ) -> pb.LeaveTournamentResponse:
        found = await self.tournaments.leave(request.tournament_id, caller.require_player())
        return pb.LeaveTournamentResponse(tournament=await self.messages.whole(found))

    @limit(CHANGES)
    async def remove_entrant(
        self, request: pb.RemoveEntrantRequest, caller: Caller
    ) -> pb.RemoveEntrantResponse:
        organiser = caller.require_player()
        found = await self.tournaments.remove(request.tournament_id, organiser, request.player_id)
        return pb.RemoveEntrantResponse(tournament=await self.messages.whole(found))

    @limit(CHANGES)
    async def start_tournament(
        self, request: pb.StartTournamentRequest, caller: Caller
    ) -> pb.StartTournamentResponse:
        caller.check(KILOBYTES)
        found = await self.tournaments.start(request.tournament_id, caller.require_player())
        return pb.StartTournamentResponse(tournament=await self.messages.whole(found))

    @limit(CHANGES)
    async def cancel_tournament(
        self, request: pb.CancelTournamentRequest, caller: Caller
    ) -> pb.CancelTournamentResponse:
        found = await self.tournaments.cancel(request.tournament_id, caller.require_player())
        return pb.CancelTournamentResponse(tournament=await self.messages.whole(found))

    @limit(CHANGES)
    async def change_tournament_code(
        self, request: pb.ChangeTournamentCodeRequest, caller: Caller
    ) -> pb.ChangeTournamentCodeResponse:
        organiser, old = caller.require_player(), request.invite_code
        found = await self.tournaments.change_code(request.tournament_id, organiser, old)
        return pb.ChangeTournamentCodeResponse(tournament=await self.messages.whole(found))

    @limit(CALLS)
    async def get_tournament(
        self, request: pb.GetTournamentRequest, caller: Caller
    ) -> pb.GetTournamentResponse:
        found = await self.access.get(request.tournament_id, caller.player, request.invite_code)
        removed = found.tournament.is_removed(caller.player)
        return pb.GetTournamentResponse(
            tournament=await self.messages.whole(found), removed=removed
        )

    @limit(CALLS)
    async def list_tournaments(
        self, request: pb.ListTournamentsRequest, caller: Caller
    ) -> pb.ListTournamentsResponse:
        if request.state not in _STATES:
            raise Refusal("BAD_REQUEST", "unknown_tournament_state", state=request.state)
        player = caller.require_player() if request.mine else ""
        rows, token = await self.tournaments.page(
            player, _STATES[request.state], request.page_size, request.page_token
        )
        return pb.ListTournamentsResponse(
            tournaments=await self.messages.listed(rows), next_page_token=token
        )


def _read_rules(request: pb.CreateTournamentRequest, organiser: str) -> TournamentCreated:
    setup = replace(to_struct(request.setup, engine.Setup), crown=0)
    return TournamentCreated(
        organiser=organiser,
        rounds=request.rounds or _USUAL_ROUNDS,
        setup=engine.check(setup),
        time_limit=read_time_limit(request) or _USUAL_TIME_LIMIT,
        bot_pace=read_bot_pace(request),
        round_break=read_duration(request.round_break, 0, _LONGEST_BREAK, Sentence("bad_break")),
        private=request.private,
        rated=request.rated,
        start_at=read_time(request.start_time) if request.HasField("start_time") else None,
        final=request.final_table,
    )
