"""Every call of the API."""

from citadels.services.api.catalog import CatalogCalls
from citadels.services.api.game import GameCalls
from citadels.services.api.lobby import LobbyCalls
from citadels.services.api.players import PlayerCalls
from citadels.services.api.replay import ReplayCalls
from citadels.v1 import catalog_pb2, game_pb2, lobby_pb2, replay_pb2

SERVICES = [
    service
    for file in (lobby_pb2, game_pb2, replay_pb2, catalog_pb2)
    for service in file.DESCRIPTOR.services_by_name.values()
]


class Handlers(PlayerCalls, LobbyCalls, GameCalls, ReplayCalls, CatalogCalls):
    """Has a method for each call, named in snake case. It returns the response, or its bytes."""
