"""Invitations to the site, and the record of moderators' acts."""

from dataclasses import dataclass

from citadels.services.api.admin.moderating import Moderating
from citadels.services.api.service import limit
from citadels.services.lobby.pages import GamePages
from citadels.services.players.acts import Acts
from citadels.services.players.caller import Caller
from citadels.services.players.site_invitations import SiteInvitations
from citadels.services.presenting.players import to_act, to_site_invitation
from citadels.services.runtime.limits import CALLS, CHANGES, CREATIONS
from citadels.v1 import admin_pb2 as pb


@dataclass(frozen=True)
class SiteCalls(Moderating):
    invitations: SiteInvitations
    acts: Acts
    pages: GamePages

    @limit(CREATIONS)
    async def create_site_invitation(
        self, request: pb.CreateSiteInvitationRequest, caller: Caller
    ) -> pb.CreateSiteInvitationResponse:
        author = await self._moderator(caller)
        made = await self.invitations.create(
            author, request.note, request.uses, request.lifetime.seconds
        )
        return pb.CreateSiteInvitationResponse(invitation=to_site_invitation(made))

    @limit(CALLS)
    async def list_site_invitations(
        self, request: pb.ListSiteInvitationsRequest, caller: Caller
    ) -> pb.ListSiteInvitationsResponse:
        await self._moderator(caller)
        found = await self.invitations.still_open()
        return pb.ListSiteInvitationsResponse(invitations=map(to_site_invitation, found))

    @limit(CHANGES)
    async def revoke_site_invitation(
        self, request: pb.RevokeSiteInvitationRequest, caller: Caller
    ) -> pb.RevokeSiteInvitationResponse:
        await self.invitations.revoke(await self._moderator(caller), request.code)
        return pb.RevokeSiteInvitationResponse()

    @limit(CALLS)
    async def list_acts(self, request: pb.ListActsRequest, caller: Caller) -> pb.ListActsResponse:
        await self._moderator(caller)
        player, size = await self._filter(request.player), self.pages.size(request.page_size)
        page, next_token = await self.acts.page(player, size, request.page_token)
        named = {one for _, _, act in page for one in (act.author_id, act.player_id) if one}
        names = await self.directory.names(named)
        return pb.ListActsResponse(
            acts=[to_act(recorded, names) for recorded in page], next_page_token=next_token
        )
