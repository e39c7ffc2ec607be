"""Stores a notice, once, with a job for each way that it goes."""

from functools import partial

import msgspec
from sqlalchemy import Boolean, Connection, Text, bindparam, exists, select
from sqlalchemy.dialects.postgresql import JSONB, insert

from citadels.eventstore import Database
from citadels.services.notices import gathering, pushing
from citadels.services.notices.rows import MAILED, is_reachable
from citadels.services.notices.schema import emails, notices, push_devices, unwanted
from citadels.services.notices.settings import NoticeOptions
from citadels.services.players.notifying import PlayerNotice
from citadels.services.runtime.jobs import Jobs

_PLAYER = bindparam("player", type_=Text)
_row = select(
    _PLAYER,
    bindparam("own_key", type_=Text),
    bindparam("stored", type_=JSONB),
    exists().where(emails.c.player_id == _PLAYER, MAILED, bindparam("mails", type_=Boolean)),
).where(
    is_reachable(_PLAYER),
    ~exists().where(unwanted.c.player_id == _PLAYER, unwanted.c.kind == bindparam("kind")),
)
_ADD = (
    insert(notices)
    .from_select(["player_id", "key", "notice", "to_mail"], _row)
    .on_conflict_do_nothing()
    .returning(notices.c.to_mail)
)
_DEVICES = select(push_devices.c.id).where(push_devices.c.player_id == _PLAYER).order_by("id")


class Dispatch:
    def __init__(self, database: Database, jobs: Jobs, options: NoticeOptions) -> None:
        self._database = database
        self._jobs = jobs
        self._mails = options.smtp is not None

    async def send(self, notice: PlayerNotice) -> None:
        """Does nothing if the player has had its key, or does not want its kind."""
        await self._database.transact(partial(self._send, notice))
        self._jobs.wake()

    def _send(self, notice: PlayerNotice, connection: Connection) -> None:
        values = {"player": notice.player, "own_key": notice.key, "kind": notice.kind}
        stored = {"stored": msgspec.to_builtins(notice), "mails": self._mails}
        to_mail = connection.scalar(_ADD, {**values, **stored})
        if to_mail is None:
            return
        for device in connection.scalars(_DEVICES, values).all():
            pushing.enter(connection, device, notice)
        if to_mail:
            gathering.enter(connection, notice.player)
