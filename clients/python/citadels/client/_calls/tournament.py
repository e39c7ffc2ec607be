"""The calls of `TournamentService`."""

from collections.abc import AsyncGenerator
from datetime import datetime, timedelta

from citadels.client._calls.base import Calls, new_request_id, to_duration
from citadels.v1 import tournament_pb2 as pb
from citadels.v1.setup_pb2 import Setup
from citadels.v1.tournament_pb2_grpc import TournamentServiceStub as Stub


class TournamentCalls(Calls):
    """An entrant's games arrive on `watch_player`, so a `Daemon` plays them."""

    async def create_tournament(
        self,
        name: str,
        rounds: int = 0,
        setup: Setup | None = None,
        *,
        time_limit: timedelta | None = None,
        bot_pace: timedelta | None = None,
        round_break: timedelta | None = None,
        private: bool = False,
        rated: bool = False,
        request_id: str = "",
        start_time: datetime | None = None,
        final_table: bool = False,
    ) -> pb.Tournament:
        """Makes a tournament, which the player organises but has not joined.

        A `start_time` with no time zone is local time.
        """
        request = pb.CreateTournamentRequest(
            name=name,
            rounds=rounds,
            setup=setup,
            time_limit=to_duration(time_limit),
            bot_pace=to_duration(bot_pace),
            round_break=to_duration(round_break),
            private=private,
            rated=rated,
            final_table=final_table,
            request_id=request_id or new_request_id(),
        )
        if start_time:
            request.start_time.FromDatetime(start_time.astimezone())
        response = await self._server.call(lambda c: Stub(c).CreateTournament, request)
        return response.tournament

    async def join_tournament(self, tournament_id: str, *, invite_code: str = "") -> pb.Tournament:
        """Enters the player, from the next round on."""
        request = pb.JoinTournamentRequest(tournament_id=tournament_id, invite_code=invite_code)
        response = await self._server.call(lambda c: Stub(c).JoinTournament, request)
        return response.tournament

    async def leave_tournament(self, tournament_id: str) -> pb.Tournament:
        """Withdraws the player. A bot takes its seat at a table that is playing."""
        request = pb.LeaveTournamentRequest(tournament_id=tournament_id)
        response = await self._server.call(lambda c: Stub(c).LeaveTournament, request)
        return response.tournament

    async def remove_entrant(self, tournament_id: str, player_id: str) -> pb.Tournament:
        """Withdraws an entrant for good, from a tournament that the player organises."""
        request = pb.RemoveEntrantRequest(tournament_id=tournament_id, player_id=player_id)
        response = await self._server.call(lambda c: Stub(c).RemoveEntrant, request)
        return response.tournament

    async def start_tournament(self, tournament_id: str) -> pb.Tournament:
        """Begins the first round. The others follow by themselves."""
        request = pb.StartTournamentRequest(tournament_id=tournament_id)
        response = await self._server.call(lambda c: Stub(c).StartTournament, request)
        return response.tournament

    async def cancel_tournament(self, tournament_id: str) -> pb.Tournament:
        """Calls off a tournament that the player organises."""
        request = pb.CancelTournamentRequest(tournament_id=tournament_id)
        response = await self._server.call(lambda c: Stub(c).CancelTournament, request)
        return response.tournament

    async def change_tournament_code(self, tournament_id: str) -> pb.Tournament:
        """Gives a private tournament that the player organises a new invite code."""
        old = (await self.get_tournament(tournament_id)).invite_code
        request = pb.ChangeTournamentCodeRequest(tournament_id=tournament_id, invite_code=old)
        response = await self._server.call(lambda c: Stub(c).ChangeTournamentCode, request)
        return response.tournament

    async def get_tournament(self, tournament_id: str, *, invite_code: str = "") -> pb.Tournament:
        """A tournament, with its standings and tables."""
        request = pb.GetTournamentRequest(tournament_id=tournament_id, invite_code=invite_code)
        response = await self._server.call(lambda c: Stub(c).GetTournament, request)
        return response.tournament

    def list_tournaments(
        self,
        state: pb.TournamentState.ValueType = pb.TOURNAMENT_STATE_UNSPECIFIED,
        *,
        mine: bool = False,
    ) -> AsyncGenerator[pb.Tournament, None]:
        """Yields tournaments, newest first and without standings, a page at a time."""
        request = pb.ListTournamentsRequest(state=state, mine=mine)
        return self._server.pages(
            lambda c: Stub(c).ListTournaments, request, lambda page: page.tournaments
        )
