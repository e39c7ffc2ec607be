"""`CatalogService`."""

from citadels.engine.text import find_language
from citadels.services.api.service import Service, Token, token
from citadels.services.players.caller import Caller
from citadels.services.presenting.catalog import catalog_response
from citadels.v1 import catalog_pb2 as pb


class CatalogService(Service):
    DESCRIPTOR = pb.DESCRIPTOR.services_by_name["CatalogService"]

    @token(Token.UNCHECKED)
    async def get_catalog(self, request: pb.GetCatalogRequest, caller: Caller) -> bytes:
        return catalog_response(find_language(request.language))
