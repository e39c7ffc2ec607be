"""Tells the watchers of a player's games of a new name, or a new mark as a program."""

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
        new = (await directory.get(old.id)).row
        if (new.name, new.program) != (old.row.name, old.row.program):
            for game_id in await lists.unfinished_games(store, old.id):
                if game := games.live.get(game_id):
                    game.notify(Notice.RENAMED)

    directory.changed.subscribe(lambda old: background.start(announce(old)))
