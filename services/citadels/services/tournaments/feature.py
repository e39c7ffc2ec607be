"""Tournaments' place in a node."""

from citadels.services.games.access import TournamentGate
from citadels.services.games.pruning import TournamentPruner
from citadels.services.players.departures import Departures
from citadels.services.runtime.feature import Feature
from citadels.services.runtime.jobs import Jobs
from citadels.services.runtime.parts import Parts
from citadels.services.runtime.projectors import Projectors
from citadels.services.tournaments import schema
from citadels.services.tournaments.access import TournamentAccess
from citadels.services.tournaments.director import ENDED_TABLES, Director
from citadels.services.tournaments.organising import Tournaments
from citadels.services.tournaments.pruning import OldTournaments
from citadels.services.tournaments.registry import ADVANCE, check_tournament


def _start(parts: Parts) -> None:
    # A private tournament's entrants may watch its games.
    parts.add(parts[TournamentAccess], TournamentGate)
    parts.add(parts[OldTournaments], TournamentPruner)
    parts[Departures].leaving.append(parts[Tournaments].dismiss)
    parts[Jobs].handle(ADVANCE, parts[Director].run_job)
    parts[Projectors].run(ENDED_TABLES)


TOURNAMENTS = Feature(_start, schema, streams={schema.TOURNAMENT: check_tournament})
