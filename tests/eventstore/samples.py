"""Short ways to write and read test events."""

import asyncio
import json

from citadels.eventstore import Listing, NewEvent

AT = 1_800_000_000_123


def events(*values):
    return [NewEvent(AT, 1, json.dumps(value).encode()) for value in values]


def listing(*labels, sort_key=0, summary=None):
    return Listing(labels, json.dumps(summary).encode(), sort_key)


async def values(store, game_id):
    return [json.loads(event.payload) for event in await store.read(game_id)]


async def on_list(store, label):
    return [line.game_id for line in await store.listed(label, None, 100)]


async def outcomes(*calls):
    """Makes the calls at once, and gives the type of each one's error, or None."""
    results = await asyncio.gather(*calls, return_exceptions=True)
    return [type(result) if isinstance(result, BaseException) else None for result in results]
