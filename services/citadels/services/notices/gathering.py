"""Gathers a player's notices into one e-mail."""

import msgspec
from sqlalchemy import Connection, select, update

from citadels.engine.text import Sentence, find_language
from citadels.eventstore import Database
from citadels.services.notices.codes import Addressee, MailCodes
from citadels.services.notices.post import ATTEMPTS, Post
from citadels.services.notices.schema import emails, notices
from citadels.services.notices.wording import NoticeWording
from citadels.services.players.notifying import PlayerNotice
from citadels.services.runtime.jobs import JobKind, Jobs
from citadels.services.runtime.parts import Now
from citadels.services.site.face import Site

GATHER_SECONDS = 30
GAP_SECONDS = 900  # between two e-mails to one player
_MOST = 50  # in one e-mail

_DIGEST = JobKind("digest", type(None), ATTEMPTS)  # its key is the player's id


def enter(connection: Connection, player: str) -> None:
    _DIGEST.enter(connection, player, None, GATHER_SECONDS)


class Gathering:
    def __init__(
        self,
        database: Database,
        codes: MailCodes,
        wording: NoticeWording,
        post: Post,
        site: Site,
        jobs: Jobs,
        now: Now,
    ) -> None:
        self._database = database
        self._codes = codes
        self._wording = wording
        self._post = post
        self._site = site
        self._now = now
        if post.offered:
            jobs.handle(_DIGEST, self._gather)

    async def _gather(self, player: str, payload: None) -> float | None:
        to = await self._codes.addressee(player)
        if to and (rest := GAP_SECONDS - (self._now() - to.mailed_at) / 1000) > 0:
            return rest
        waiting = notices.c.player_id == player, notices.c.to_mail
        rows = await self._database.execute(
            select(notices.c.notice).where(*waiting).order_by(notices.c.at)
        )
        gathered = [msgspec.convert(stored, PlayerNotice) for (stored,) in rows]
        mailed = to and to.confirmed and to.wants_notices and await self._mail(to, gathered)

        def note(connection: Connection) -> None:
            done = notices.c.key.in_([notice.key for notice in gathered])
            connection.execute(update(notices).where(*waiting, done).values(to_mail=False))
            if mailed:
                own = update(emails).where(emails.c.player_id == player)
                connection.execute(own.values(mailed_ms=self._now()))

        await self._database.transact(note)
        return None

    async def _mail(self, to: Addressee, gathered: list[PlayerNotice]) -> bool:
        """Sends the newest notice of each game that is still true. False if there is none."""
        language, site = find_language(to.language), self._site.url
        titles, parts = list[str](), list[str]()
        for notice in {one.game_id or one.sentence: one for one in gathered}.values():
            if len(parts) < _MOST and (text := await self._wording.of(notice, language)):
                titles.append(text.title if notice.game_id else text.body)
                parts.append(f"{text.title}\n{text.body}\n{site}/{notice.link}")
        if parts:
            unsubscribe = f"{site}/unsubscribe/{self._codes.make('unsubscribe', to)}"
            many = language.refusal(Sentence("mail_notices", count=len(parts)))
            foot = language.refusal(Sentence("mail_unsubscribe", link=unsubscribe))
            subject = many if parts[1:] else titles[0]
            await self._post.send(to.address, subject, "\n\n".join([*parts, foot]), unsubscribe)
        return bool(parts)
