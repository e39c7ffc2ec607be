"""`ShareService`."""

from dataclasses import dataclass

from citadels.engine import SPECTATOR
from citadels.engine.text import find_language
from citadels.services.api.service import Service, limit
from citadels.services.games.access import Access
from citadels.services.games.history import HistoryReader
from citadels.services.players.caller import Caller
from citadels.services.presenting.previews import Previews
from citadels.services.presenting.tournament import TournamentMessages
from citadels.services.presenting.updates import Updates
from citadels.services.runtime.limits import CALLS
from citadels.services.sharing.pictures import Pictures
from citadels.services.site.face import Site
from citadels.services.tournaments.access import TournamentAccess
from citadels.v1 import share_pb2 as pb
from citadels.v1.game_pb2 import GetGameResponse
from citadels.v1.tournament_pb2 import TOURNAMENT_STATE_ENDED


@dataclass(frozen=True)
class ShareService(Service):
    DESCRIPTOR = pb.DESCRIPTOR.services_by_name["ShareService"]

    site: Site
    access: Access
    history: HistoryReader
    updates: Updates
    tournaments: TournamentAccess
    tournament_messages: TournamentMessages
    pictures: Pictures

    @limit(CALLS)
    async def get_preview(
        self, request: pb.GetPreviewRequest, caller: Caller
    ) -> pb.GetPreviewResponse:
        language, response = find_language(request.language), pb.GetPreviewResponse()
        previews = Previews(self.site.name, language)
        if tournament_id := request.tournament_id:
            found = await self.tournaments.get(tournament_id, caller.player, request.invite_code)
            cup = await self.tournament_messages.whole(found)
            preview = previews.of_tournament(cup)
            response.settled = cup.state == TOURNAMENT_STATE_ENDED and not cup.private
        else:
            game = await self.access.game(request, caller)
            revision = await self.history.at(game, request.revision)
            seen = await self.updates.update(revision, SPECTATOR, language)
            update = GetGameResponse.FromString(seen).update
            preview, response.revision = previews.of_game(update), update.revision
            is_past = bool(request.revision) or revision.table.ended
            response.settled = is_past and not update.game.private
        response.settled &= not self.site.members_only
        response.title, response.description = preview.title, preview.description
        if request.with_picture:
            response.picture = await self.pictures.png(preview.subject, caller)
        return response
