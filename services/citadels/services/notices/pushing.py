"""Takes a notice to one device, and tries again for as long as the notice is true."""

from http import HTTPStatus
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, bindparam, delete, select, update

from citadels.engine.text import find_language
from citadels.eventstore import Database, Frequent, milliseconds
from citadels.services.notices.schema import notices, push_devices
from citadels.services.notices.web_push import Subscription, WebPush
from citadels.services.notices.wording import NoticeWording
from citadels.services.players.notifying import PlayerNotice
from citadels.services.runtime import metrics
from citadels.services.runtime.jobs import JobKind, Jobs
from citadels.services.runtime.logs import log
from citadels.services.runtime.pacing import next_slice
from citadels.services.runtime.parts import Now
from citadels.tables.clock import DAY_MS

_AT_ONCE = 200  # so that 1,000 go within a minute even if each takes the longest that it may
_LIFE = 3 * DAY_MS
_LONGEST_PAUSE = 3600  # seconds


class _Push(NamedTuple):
    device: str
    notice_key: str


_PUSH = JobKind("push", _Push, attempts=10)
_READ = Frequent(
    select(
        *push_devices.c["endpoint", "p256dh", "auth", "language", "resting_until_ms"],
        notices.c.notice,
        milliseconds(notices.c.at),
    )
    .join(notices, notices.c.player_id == push_devices.c.player_id)
    .where(push_devices.c.id == bindparam("device"), notices.c.key == bindparam("notice_key"))
)


def enter(connection: Connection, device: str, notice: PlayerNotice) -> None:
    """A game's newer notice takes the place of one that has not gone yet."""
    _PUSH.enter(connection, f"{device} {_tag(notice)}", _Push(device, notice.key))


class Pushing:
    def __init__(
        self, database: Database, web_push: WebPush, wording: NoticeWording, jobs: Jobs, now: Now
    ) -> None:
        self._database = database
        self._web_push = web_push
        self._wording = wording
        self._now = now
        jobs.handle(_PUSH, self._push, _AT_ONCE)

    async def _push(self, key: str, push: _Push) -> float | None:
        await next_slice()
        if not (rows := await self._database.execute(_READ, push._asdict())):
            return None
        [(endpoint, p256dh, auth, language, resting_until, stored, at)] = rows
        if (rest := resting_until - self._now()) > 0:
            return float(rest / 1000)
        notice = msgspec.convert(stored, PlayerNotice)
        text = await self._wording.of(notice, find_language(language))
        if (
            text is None
            or (ttl := min(at + _LIFE, text.expires_at or at + _LIFE) - self._now()) < 0
        ):
            return None
        await next_slice()
        shown = {"title": text.title, "body": text.body, "tag": _tag(notice), "url": notice.link}
        status, retry_after = await self._web_push.send(
            Subscription(endpoint, p256dh, auth),
            msgspec.json.encode(shown),
            f"{push.device} {_tag(notice)}",
            ttl // 1000,
            urgent=notice.kind != "end",
        )
        device = push_devices.c.id == push.device
        if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
            await self._database.execute(delete(push_devices).where(device))
        elif status in (0, HTTPStatus.TOO_MANY_REQUESTS) or status >= 500:
            metrics.NOTICES.labels("push", "delayed").inc()
            if retry_after > 0:
                until = self._now() + round(min(1000 * retry_after, _LIFE))
                resting = update(push_devices).where(device).values(resting_until_ms=until)
                await self._database.execute(resting)
            # Waiting for as long as the notice has already waited doubles each pause.
            return float(min(max((self._now() - at) / 1000, 1), _LONGEST_PAUSE))
        elif status >= 300:
            log.warning("push refused", service=self._web_push.origin_of(endpoint), status=status)
        metrics.NOTICES.labels("push", "sent" if status < 300 else "refused").inc()
        return None


def _tag(notice: PlayerNotice) -> str:
    return notice.game_id or notice.key
