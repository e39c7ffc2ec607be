"""Stores a notice, once, with a job for each way that it goes."""

from functools import partial

import msgspec
from sqlalchemy import Connection, exists, literal, select
from sqlalchemy.dialects.postgresql import JSONB, insert

from citadels.eventstore import Database
from citadels.services.notices import gathering, pushing
from citadels.services.notices.rows import MAILED, is_reachable
from citadels.services.notices.schema import emails, notices, push_devices, unwanted
from citadels.services.notices.settings import NoticeOptions
from citadels.services.players.notifying import PlayerNotice
from citadels.services.runtime.jobs import Jobs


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
        player, document = literal(notice.player), literal(msgspec.to_builtins(notice), JSONB)
        refused = exists().where(unwanted.c.player_id == player, unwanted.c.kind == notice.kind)
        mailed = exists().where(emails.c.player_id == player, MAILED, literal(self._mails))
        row = select(player, literal(notice.key), document, mailed)
        add = insert(notices).from_select(
            ["player_id", "key", "notice", "to_mail"], row.where(~refused, is_reachable(player))
        )
        to_mail = connection.scalar(add.on_conflict_do_nothing().returning(notices.c.to_mail))
        if to_mail is None:
            return
        devices = select(push_devices.c.id).where(push_devices.c.player_id == player)
        for device in connection.scalars(devices.order_by(push_devices.c.id)).all():
            pushing.enter(connection, device, notice)
        if to_mail:
            gathering.enter(connection, notice.player)
