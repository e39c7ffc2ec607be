"""`CatalogService`."""

from dataclasses import dataclass

from citadels.engine import Setup
from citadels.engine.serving import preview
from citadels.engine.text import find_language
from citadels.services.api.service import Service, Token, limit, open_to_strangers, token
from citadels.services.players.caller import Caller
from citadels.services.presenting.catalog import catalog_response
from citadels.services.presenting.structs import to_message, to_struct
from citadels.services.runtime.limits import CALLS, Limits
from citadels.services.site.face import Site
from citadels.services.site.pages import NOTICE, SitePages
from citadels.v1 import catalog_pb2 as pb


@dataclass(frozen=True)
class CatalogService(Service):
    DESCRIPTOR = pb.DESCRIPTOR.services_by_name["CatalogService"]

    limits: Limits
    site: Site
    pages: SitePages

    @open_to_strangers
    @token(Token.UNCHECKED)
    @limit(CALLS)
    async def get_site(self, request: pb.GetSiteRequest, caller: Caller) -> pb.GetSiteResponse:
        site = pb.Site(**vars(self.site))
        for page in self.pages.in_language(find_language(request.language)):
            (site.notice if page.id == NOTICE else site.pages.add()).CopyFrom(
                pb.SitePage(**page._asdict())
            )
        return pb.GetSiteResponse(site=site)

    @token(Token.UNCHECKED)
    @limit(CALLS)
    async def get_catalog(self, request: pb.GetCatalogRequest, caller: Caller) -> bytes:
        return catalog_response(find_language(request.language), self.limits.record_bytes)

    @token(Token.UNCHECKED)
    @limit(CALLS)
    async def preview_setup(
        self, request: pb.PreviewSetupRequest, caller: Caller
    ) -> pb.PreviewSetupResponse:
        return to_message(preview(to_struct(request.setup, Setup)), pb.PreviewSetupResponse)
