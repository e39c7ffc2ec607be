"""The lobby's place in a node."""

from citadels.services.games.streams import Streams
from citadels.services.lobby import schema, seeking_tables
from citadels.services.lobby.exhibition import Exhibition
from citadels.services.lobby.invitations import Invitations
from citadels.services.lobby.pages import GamePages
from citadels.services.lobby.tables import Tables
from citadels.services.players.departures import Departures
from citadels.services.runtime.background import Background
from citadels.services.runtime.feature import Feature
from citadels.services.runtime.jobs import Jobs
from citadels.services.runtime.limits import Limits
from citadels.services.runtime.parts import Parts


def _start(parts: Parts) -> None:
    background, departures = parts[Background], parts[Departures]
    parts.build(GamePages, largest=parts[Limits].page_size)
    seeking = parts.build(seeking_tables.SeekingTables, has_stream=parts[Streams].has)
    departures.leaving += [parts[Invitations].decline_all, parts[Tables].leave_all]
    background.every(seeking_tables.SWEEP_SECONDS, seeking.sweep)
    parts[Jobs].every("prune_exhibitions", 3600, parts[Exhibition].prune)


LOBBY = Feature(_start, schema)
