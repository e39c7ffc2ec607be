"""Tournaments' place in a node."""

from citadels.services.games.access import TournamentGate
from citadels.services.games.creation import Creation
from citadels.services.players.departures import Departures
from citadels.services.runtime.background import Background
from citadels.services.runtime.feature import Feature
from citadels.services.runtime.limits import Limits
from citadels.services.runtime.parts import Parts
from citadels.services.runtime.projectors import Projectors
from citadels.services.tournaments import schema
from citadels.services.tournaments.access import TournamentAccess
from citadels.services.tournaments.director import SWEEP_SECONDS, Director
from citadels.services.tournaments.organising import Tournaments


def _start(parts: Parts) -> None:
    # A private tournament's entrants may watch its games.
    parts.add(parts.build(TournamentAccess, derive=parts[Creation].derive_id), TournamentGate)
    tournaments = parts.build(Tournaments, largest_page=parts[Limits].page_size)
    parts[Departures].leaving.append(tournaments.dismiss)
    parts[Projectors].run(parts[Director].projection)
    parts[Background].every(SWEEP_SECONDS, parts[Director].sweep)


TOURNAMENTS = Feature(_start, schema)
