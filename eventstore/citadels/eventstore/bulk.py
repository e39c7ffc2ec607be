"""Reading and rewriting many games in the caller's transaction, while no node serves."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec
from msgspec import Raw
from sqlalchemy import ARRAY, Connection, Text, any_, cast, func, literal, select, text
from sqlalchemy.dialects.postgresql import aggregate_order_by

from citadels.eventstore.appends import encode_listing, encode_milestones
from citadels.eventstore.rows import Listing, Milestone
from citadels.eventstore.schema import events, milliseconds

_decode = msgspec.json.Decoder(list[tuple[int, int, int, Raw]]).decode

_GAMES = """jsonb_to_recordset(CAST(:games AS jsonb))
    AS game (id text, revision integer, listing jsonb, milestones jsonb)"""
_UNPUBLISHED = text("DELETE FROM outbox WHERE game_id = ANY (:ids)")
_LIST = text(f"SELECT list_game(id, listing) FROM {_GAMES}")
# A milestone that the feed has gets the new payload, and any other goes to the outbox.
_ENTER = text(f"""
    WITH reached AS (
        SELECT id, revision, one, place
        FROM {_GAMES}, jsonb_array_elements(milestones) WITH ORDINALITY AS each (one, place)
    ), known AS (
        UPDATE feed SET payload = one -> 2 FROM reached
        WHERE game_id = ANY (:ids) AND (game_id, kind, at_ms) = (id, one ->> 0, (one -> 1)::bigint)
        RETURNING id, place
    )
    SELECT queue_milestones(id, revision, jsonb_agg(one ORDER BY place))
    FROM reached WHERE (id, place) NOT IN (TABLE known) GROUP BY id, revision
""")


class Derived(NamedTuple):
    """What a game's events decide."""

    id: str
    revision: int
    listing: Listing
    milestones: Sequence[Milestone]


def read_games(
    connection: Connection, game_ids: Sequence[str]
) -> Iterator[tuple[str, list[tuple[int, int, int, Raw]]]]:
    """Each game's id, with the revision, time, format and payload of each of its events."""
    # Starting parallel workers would cost more than the query.
    connection.execute(text("SET LOCAL max_parallel_workers_per_gather = 0"))
    event = events.c.revision, milliseconds(events.c.at), events.c.format, events.c.payload
    stream = func.json_agg(aggregate_order_by(func.json_build_array(*event), events.c.revision))
    among = events.c.game_id == any_(literal(list(game_ids), ARRAY(Text)))
    streams = select(events.c.game_id, cast(stream, Text)).where(among).group_by(events.c.game_id)
    return ((game_id, _decode(document)) for game_id, document in connection.execute(streams))


def rewrite_games(connection: Connection, games: Sequence[Derived]) -> None:
    encoded = [
        {
            **game._asdict(),
            "listing": Raw(encode_listing(game.listing)),
            "milestones": Raw(encode_milestones(game.milestones)),
        }
        for game in games
    ]
    values = {"games": msgspec.json.encode(encoded).decode(), "ids": [game.id for game in games]}
    for statement in _UNPUBLISHED, _LIST, _ENTER:
        connection.execute(statement, values)
