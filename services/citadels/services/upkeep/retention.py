"""What `--keep-days` deletes."""

from dataclasses import dataclass

from citadels.eventstore import Database, EventStore
from citadels.services.games.pruning import TournamentPruner
from citadels.services.players.departures import Departures
from citadels.services.runtime.logs import log
from citadels.services.runtime.parts import Now
from citadels.services.upkeep.idle_guests import prune_guests
from citadels.services.upkeep.old_games import Keeping, prune_old_games
from citadels.services.upkeep.settings import UpkeepSettings
from citadels.tables.clock import DAY_MS


@dataclass(frozen=True)
class Retention:
    settings: UpkeepSettings
    database: Database
    store: EventStore
    departures: Departures
    tournaments: TournamentPruner
    now: Now

    async def prune(self) -> None:
        settings = self.settings
        if not settings.keep_days:
            return
        since = self.now() - round(settings.keep_days * DAY_MS)
        # Before the games, which show that a guest has played.
        guests = await prune_guests(self.database, self.departures, since)
        keeping = Keeping(since, settings.keep_rated, settings.keep_tournaments)
        games = await prune_old_games(self.database, self.store, keeping)
        tournaments = 0 if settings.keep_tournaments else await self.tournaments.prune(since)
        log.info("pruned", games=games, tournaments=tournaments, guests=guests)
