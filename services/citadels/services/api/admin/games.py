"""A moderator's calls on games, their chat and tournaments."""

from dataclasses import dataclass

from citadels.services.api.admin.moderating import Moderating
from citadels.services.api.requests import read_state
from citadels.services.api.service import limit
from citadels.services.chat.talk import Talk
from citadels.services.games import lists
from citadels.services.games.aborts import abort_game
from citadels.services.games.registry import Games
from citadels.services.games.stakes import Stakes
from citadels.services.lobby.pages import GamePages
from citadels.services.players.acts import Act, Acts
from citadels.services.players.caller import Caller
from citadels.services.presenting.chat import ChatMessages
from citadels.services.presenting.game import GameMessages
from citadels.services.ratings.voids import Voids
from citadels.services.runtime.limits import CALLS, CHANGES
from citadels.services.tournaments.organising import Tournaments
from citadels.v1 import admin_pb2 as pb


@dataclass(frozen=True)
class AdminGameCalls(Moderating):
    acts: Acts
    games: Games
    stakes: Stakes
    pages: GamePages
    messages: GameMessages
    talk: Talk
    chat: ChatMessages
    voids: Voids
    tournaments: Tournaments

    @limit(CALLS)
    async def list_all_games(
        self, request: pb.ListAllGamesRequest, caller: Caller
    ) -> pb.ListAllGamesResponse:
        await self._moderator(caller)
        state, player = read_state(request.state), await self._filter(request.player)
        labels = [lists.of_player(player, state)] if player else lists.of_everyone(state)
        page = await self.pages.merged(labels, request.page_size, request.page_token)
        return pb.ListAllGamesResponse(
            games=await self.messages.games(dict(page.items)), next_page_token=page.next_token
        )

    @limit(CHANGES)
    async def abort_game(
        self, request: pb.AbortGameRequest, caller: Caller
    ) -> pb.AbortGameResponse:
        author = await self._moderator(caller)
        act = Act(author, "abort", game_id=request.game_id, reason=request.reason)
        outline = await abort_game(self.games, self.acts, self.stakes, act)
        return pb.AbortGameResponse(game=await self.messages.game(request.game_id, outline))

    @limit(CHANGES)
    async def void_game(self, request: pb.VoidGameRequest, caller: Caller) -> pb.VoidGameResponse:
        author, kind = (
            await self._moderator(caller),
            "restore_game" if request.undo else "void_game",
        )
        await self.voids.of_game(Act(author, kind, game_id=request.game_id, reason=request.reason))
        return pb.VoidGameResponse()

    @limit(CALLS)
    async def inspect_chat(
        self, request: pb.InspectChatRequest, caller: Caller
    ) -> pb.InspectChatResponse:
        said = await self.talk.everything(request.game_id, await self._moderator(caller))
        return pb.InspectChatResponse(messages=await self.chat.messages(said))

    @limit(CHANGES)
    async def delete_message(
        self, request: pb.DeleteMessageRequest, caller: Caller
    ) -> pb.DeleteMessageResponse:
        await self.talk.delete(request.message_id, await self._moderator(caller), request.reason)
        return pb.DeleteMessageResponse()

    @limit(CHANGES)
    async def remove_tournament_name(
        self, request: pb.RemoveTournamentNameRequest, caller: Caller
    ) -> pb.RemoveTournamentNameResponse:
        author = await self._moderator(caller)
        await self.tournaments.unname(request.tournament_id, author, request.reason)
        return pb.RemoveTournamentNameResponse()
