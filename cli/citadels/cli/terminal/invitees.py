"""Players whom a user names, to invite them."""

import re

from citadels.client import Client


async def player_id(client: Client, name: str) -> str:
    """From an id or a username. What looks like an id is one, so no username can pass for it."""
    return name if re.fullmatch("[0-9a-f]{16}", name) else (await client.find_player(name)).id
