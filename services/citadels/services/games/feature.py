"""Games' place in a node."""

from citadels.eventstore import EventStore, StreamKind
from citadels.services.games import bot_moves, follower, pool_jobs, schema, streams, timekeeper
from citadels.services.games.checking import check_game
from citadels.services.games.registry import Games
from citadels.services.games.renames import announce_renames
from citadels.services.games.sealed_events import SealedEvents
from citadels.services.games.settings import GameSettings
from citadels.services.games.stored_games import StoredGames
from citadels.services.games.upgrading import DERIVE_AGAIN
from citadels.services.players.directory import Directory
from citadels.services.runtime import metrics
from citadels.services.runtime.background import Background
from citadels.services.runtime.feature import Feature
from citadels.services.runtime.heartbeat import DatabaseHeartbeat
from citadels.services.runtime.limits import Limits
from citadels.services.runtime.parts import Parts
from citadels.services.runtime.pool import ProcessPool


def _start(parts: Parts) -> None:
    settings, limits, background = parts[GameSettings], parts[Limits], parts[Background]
    games = parts.build(Games, timing=settings.timing, size=limits.cached_games)
    pool = ProcessPool(settings.bot_processes, bot_moves.NICENESS, pool_jobs.prepare, background)
    parts.build(bot_moves.Thinking, pool=pool, think_time=settings.think_time)
    open_streams, stored_games = parts[streams.Streams], parts[StoredGames]

    parts.build(SealedEvents)
    announce_renames(parts[Directory], games, parts[EventStore], background)
    games.dropped.subscribe(stored_games.forget)
    went_back = parts[DatabaseHeartbeat].went_back
    went_back.subscribe(lambda _: stored_games.forget_all())
    went_back.subscribe(lambda _: games.drop_all())
    went_back.subscribe(lambda _: open_streams.went_back())

    background.every(timekeeper.POLL_SECONDS, parts[timekeeper.Timekeeper].poll)
    parts.build(follower.Follower)
    background.every(streams.TICK_SECONDS, open_streams.tick)
    background.every(streams.FREQUENT_TICK_SECONDS, open_streams.tick_frequent)
    metrics.STREAMS.set_function(open_streams.__len__)
    metrics.CACHED_GAMES.set_function(games.live.__len__)


GAMES = Feature(
    _start, schema, streams={StreamKind(""): check_game}, upgrade_steps={"games": DERIVE_AGAIN}
)
