"""Tells the watchers of a player's games that its name has changed."""

from citadels.eventstore import EventStore
from citadels.services.games import lists
from citadels.services.games.live import Notice
from citadels.services.games.registry import Games
from citadels.services.players.directory import Directory, Identity
from citadels.services.runtime.background import Background


def announce_renames(
    directory: Directory, games: Games, store: EventStore, background: Background
) -> None:
    async def announce(old: Identity) -> None:
        if (await directory.get(old.id)).row.name != old.row.name:
            for game_id in await lists.unfinished_games(store, old.id):
                if game := games.live.get(game_id):
                    game.notify(Notice.RENAMED)

    directory.changed.subscribe(lambda old: background.start(announce(old)))
