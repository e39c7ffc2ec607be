"""Players' place in a node."""

from citadels.services.players import directory, schema
from citadels.services.players.account_rows import index_usernames
from citadels.services.players.departures import Departures
from citadels.services.players.former_players import FormerPlayers
from citadels.services.players.players import Players
from citadels.services.players.sanctions import Sanctions
from citadels.services.players.tokens import Tokens
from citadels.services.runtime.background import Background
from citadels.services.runtime.feature import Feature
from citadels.services.runtime.heartbeat import DatabaseHeartbeat
from citadels.services.runtime.limits import Limits
from citadels.services.runtime.parts import Parts
from citadels.services.runtime.upgrade_steps import UpgradeStep


def _start(parts: Parts) -> None:
    limits, background = parts[Limits], parts[Background]
    known = parts.build(directory.Directory, size=limits.cached_players)
    parts.build(Tokens, size=limits.cached_players)
    parts.build(Players, name_length=limits.name_length)
    parts.build(Sanctions)

    parts[Departures].erasing.append(parts[FormerPlayers].remember)
    parts[DatabaseHeartbeat].went_back.subscribe(lambda _: background.start(known.forget_all()))


PLAYERS = Feature(_start, schema, upgrade_steps={"usernames": UpgradeStep(index_usernames)})
