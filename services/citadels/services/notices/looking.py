"""Which players are looking at which games, on any node. A player looks while they watch it."""

import secrets
from collections import Counter

import msgspec
from sqlalchemy import BigInteger, Text, bindparam, cast, column, func, literal, select
from sqlalchemy.dialects.postgresql import JSONB, insert

from citadels.eventstore import Database, Frequent
from citadels.services.games.watching import Look, Watching
from citadels.services.notices.rows import is_reachable
from citadels.services.notices.schema import looks
from citadels.services.runtime.parts import Now

SHARE_SECONDS = 1
_RENEW, _LASTS = 15_000, 35_000  # ms. A dead node's looks lapse after `_LASTS`

_new = (
    func.jsonb_to_recordset(cast(bindparam("looks", type_=Text), JSONB))
    .table_valued(column("player", Text), column("game", Text), column("until", BigInteger))
    .render_derived(with_types=True)
)
_LOOKED = Frequent(
    select(looks.c.node).where(
        looks.c.player_id == bindparam("player"),
        looks.c.game_id == bindparam("game"),
        looks.c.until_ms >= bindparam("since"),
    )
)


class Looking:
    """Stores only the looks of players who get notices, in one statement a second."""

    def __init__(self, database: Database, watching: Watching, now: Now) -> None:
        self._database = database
        self._now = now
        self._open: Counter[tuple[str, str]] = Counter()
        self._unshared: dict[tuple[str, str], int] = {}  # until when each was looked at
        self._renewed_at = 0
        node = literal(secrets.token_hex(8))
        rows = select(_new.c.player, _new.c.game, node, _new.c.until)
        add = insert(looks).from_select(looks.c.keys(), rows.where(is_reachable(_new.c.player)))
        self._store = add.on_conflict_do_update(
            index_elements=["player_id", "game_id", "node"],
            set_={"until_ms": add.excluded.until_ms},
        )
        watching.looked.subscribe(self._looked)

    async def has_looked(self, player: str, game_id: str, since: int) -> bool:
        if (player, game_id) in self._open or self._unshared.get((player, game_id), 0) > since:
            return True
        values = {"player": player, "game": game_id, "since": since}
        return bool(await self._database.execute(_LOOKED, values))

    async def share(self) -> None:
        now = self._now()
        if now > self._renewed_at + _RENEW:
            self._renewed_at = now
            self._unshared |= dict.fromkeys(self._open, now + _LASTS)
        unshared, self._unshared = self._unshared, {}
        if rows := [{"player": p, "game": g, "until": until} for (p, g), until in unshared.items()]:
            await self._database.execute(self._store, {"looks": msgspec.json.encode(rows).decode()})

    def _looked(self, look: Look) -> None:
        key = look.player, look.game_id
        self._open[key] += 1 if look.begins else -1
        # Clocks differ a little, so a look that closed with its game could seem to precede the end.
        lasts = self._open[key] or look.saw_the_end
        self._unshared[key] = self._now() + (_LASTS if lasts else 0)
        if not self._open[key]:
            del self._open[key]
