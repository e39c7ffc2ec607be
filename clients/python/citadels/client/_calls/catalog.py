"""The calls of `CatalogService`."""

from citadels.client._calls.base import Calls
from citadels.v1 import catalog_pb2 as pb
from citadels.v1.catalog_pb2_grpc import CatalogServiceStub as Stub
from citadels.v1.setup_pb2 import Setup


class CatalogCalls(Calls):
    async def get_site(self) -> pb.Site:
        """What the operator says of the site: its name, address and pages."""
        request = pb.GetSiteRequest(language=self._server.language)
        return (await self._server.call(lambda c: Stub(c).GetSite, request)).site

    async def get_catalog(self) -> pb.GetCatalogResponse:
        """The names and rules text of every card, preset and bot."""
        request = pb.GetCatalogRequest(language=self._server.language)
        return await self._server.call(lambda c: Stub(c).GetCatalog, request)

    async def preview_setup(self, setup: Setup) -> pb.PreviewSetupResponse:
        """The cards that a set-up plays at its number of seats."""
        request = pb.PreviewSetupRequest(setup=setup)
        return await self._server.call(lambda c: Stub(c).PreviewSetup, request)
