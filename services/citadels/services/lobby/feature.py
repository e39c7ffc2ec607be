"""The lobby's place in a node."""

from functools import partial

from citadels.eventstore import EventStore
from citadels.services.games.creation import Creation
from citadels.services.games.streams import Streams
from citadels.services.lobby import exhibition, schema, seeking_tables
from citadels.services.lobby.invitations import Invitations
from citadels.services.lobby.pages import GamePages
from citadels.services.lobby.settings import LobbySettings
from citadels.services.lobby.tables import Tables
from citadels.services.players.departures import Departures
from citadels.services.runtime.background import Background
from citadels.services.runtime.feature import Feature
from citadels.services.runtime.limits import Limits
from citadels.services.runtime.parts import Parts


def _start(parts: Parts) -> None:
    background, departures = parts[Background], parts[Departures]
    parts.build(GamePages, largest=parts[Limits].page_size)
    seeking = parts.build(seeking_tables.SeekingTables, has_stream=parts[Streams].has)
    departures.leaving += [parts[Invitations].decline_all, parts[Tables].leave_all]
    background.every(seeking_tables.SWEEP_SECONDS, seeking.sweep)
    if parts[LobbySettings].exhibition:
        keep = partial(exhibition.keep_exhibition, parts[EventStore], parts[Creation])
        background.every(exhibition.CHECK_SECONDS, keep)


LOBBY = Feature(_start, schema)
