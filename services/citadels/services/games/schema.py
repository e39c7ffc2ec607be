"""The tables of games, and what becomes of the event store's own."""

from datetime import timedelta

from sqlalchemy import Boolean, Column, DateTime, Integer, Text

from citadels.eventstore import schema as store
from citadels.services.runtime.schema import (
    Care,
    Never,
    OlderThan,
    WithGame,
    declare,
    deleted_by,
    impersonal,
)

_ONLY_IDS = Never("It holds a player's id and no name. The id means nothing once they are erased.")
_AS_RECORDS = Never("It holds others' secrets, so a player's games are exported as records.")

for _table in store.events, store.games, store.listings, store.summaries:
    _table.info[Care] = Care(_ONLY_IDS, _AS_RECORDS, Never("`EventStore.prune` deletes a stream."))
for _table in store.outbox, store.feed:
    _table.info[Care] = Care(_ONLY_IDS, _AS_RECORDS, Never("Results outlive their games."))
for _table in store.feed_head, store.checkpoints, store.heartbeat, store.node_beats:
    impersonal(_table, "It holds positions and times, and does not grow.")

_OF_A_GAME = Never("A code is its game's, and no player's.")
invites = declare(
    "invites",
    Column("game_id", Text),
    Column("code", Text),
    Column("bars", Integer),
    erase=_OF_A_GAME,
    export=_OF_A_GAME,
    prune=WithGame("game_id"),
)
charges = declare(
    "charges",
    Column("id", Text),
    Column("address", Text),
    Column("player", Text),
    Column("tournament", Boolean),
    Column("at", DateTime(timezone=True)),
    erase=deleted_by("player"),
    export=Never("It tells only who made a game, as the game does, and a keyed hash."),
    prune=OlderThan("at", timedelta(days=30)),
)
_BRIEF = Never("A claim holds only ids, and lasts for one call.")
room_claims = declare(
    "room_claims",
    Column("id", Text),
    Column("label", Text),
    Column("game_id", Text),
    Column("at", DateTime(timezone=True)),
    erase=_BRIEF,
    export=_BRIEF,
    prune=OlderThan("at", timedelta(minutes=1)),
)
