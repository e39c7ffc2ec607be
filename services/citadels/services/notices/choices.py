"""A player's devices, and the kinds of notice that they want."""

import hashlib
import secrets
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, delete, select, update
from sqlalchemy.dialects.postgresql import insert

from citadels.engine.text import Language, Sentence
from citadels.eventstore import Database
from citadels.services.notices.codes import Addressee, MailCodes
from citadels.services.notices.dispatch import Dispatch
from citadels.services.notices.schema import emails, push_devices, unwanted
from citadels.services.notices.web_push import Subscription
from citadels.services.players.caller import Caller
from citadels.services.players.notifying import PlayerNotice
from citadels.services.players.schema import devices
from citadels.services.players.tokens import hash_token, invalid_token
from citadels.services.runtime.limits import DAY, Rate
from citadels.tables.refusal import Refusal

TESTS = Rate("tests", 50, 1000, Sentence("rate_of_test_notices"), DAY)

MOST_DEVICES = 10
_LONGEST_LABEL = 60


class Chosen(NamedTuple):
    unwanted: set[str]
    devices: list[tuple[str, str, datetime]]  # the id, label and time of each
    email: Addressee | None


class NoticeChoices:
    def __init__(self, database: Database, codes: MailCodes, dispatch: Dispatch) -> None:
        self._database = database
        self._codes = codes
        self._dispatch = dispatch

    async def of(self, player: str) -> Chosen:
        off = select(unwanted.c.kind).where(unwanted.c.player_id == player)
        own = select(*push_devices.c["id", "label", "at"]).where(push_devices.c.player_id == player)
        return Chosen(
            {kind for (kind,) in await self._database.execute(off)},
            [
                (one.id, one.label, one.at)
                for one in await self._database.execute(own.order_by("at"))
            ],
            await self._codes.addressee(player),
        )

    async def choose(
        self, player: str, on: Collection[str], off: Collection[str], by_email: bool | None
    ) -> None:
        def choose(connection: Connection) -> None:
            wanted = unwanted.c.player_id == player, unwanted.c.kind.in_(on)
            connection.execute(delete(unwanted).where(*wanted))
            if rows := [{"player_id": player, "kind": kind} for kind in sorted(off)]:
                connection.execute(insert(unwanted).values(rows).on_conflict_do_nothing())
            if by_email is not None:
                own = update(emails).where(emails.c.player_id == player)
                connection.execute(own.values(wants_notices=by_email))

        await self._database.transact(choose)

    async def subscribe(
        self, caller: Caller, subscription: Subscription, language: Language, label: str
    ) -> str:
        """Returns the device's id. A browser that another player had subscribed changes hands."""
        if len(label) > _LONGEST_LABEL or not label.isprintable():
            raise Refusal("BAD_REQUEST", "bad_device_label", limit=_LONGEST_LABEL)
        player, token_hash = caller.require_player(), hash_token(caller.token)
        device = hashlib.sha256(subscription.endpoint.encode()).hexdigest()[:32]
        row = {"player_id": player, "token_hash": token_hash, "language": language.tag}
        row |= {"label": label, **subscription._asdict()}
        others = select(push_devices.c.id).where(
            push_devices.c.player_id == player, push_devices.c.id != device
        )
        too_old = others.order_by(push_devices.c.at.desc()).offset(MOST_DEVICES - 1).correlate(None)

        def subscribe(connection: Connection) -> None:
            signed_in = select(devices.c.player_id).where(devices.c.token_hash == token_hash)
            if connection.scalar(signed_in.with_for_update()) is None:
                raise invalid_token()
            connection.execute(delete(push_devices).where(push_devices.c.id.in_(too_old)))
            new = insert(push_devices).values(id=device, **row)
            connection.execute(new.on_conflict_do_update(index_elements=["id"], set_=row))

        await self._database.transact(subscribe)
        return device

    async def unsubscribe(self, player: str, device: str) -> None:
        if device.isalnum():
            own = push_devices.c.player_id == player, push_devices.c.id == device
            await self._database.execute(delete(push_devices).where(*own))

    async def test(self, player: str) -> None:
        key, text = f"test {secrets.token_hex(8)}", Sentence("notice_test")
        await self._dispatch.send(PlayerNotice(player, key, "test", "#/player", sentence=text.key))
