"""The e-mails that a stranger can cause: to confirm an address, and to reset a password.

They hold nothing that the sender of the request wrote, and an inbox gets only a few a day.
"""

from datetime import timedelta
from typing import Literal, NamedTuple

from sqlalchemy import Connection, func, insert, select

from citadels.engine.text import Sentence, find_language
from citadels.services.notices.codes import MailCodes
from citadels.services.notices.post import ATTEMPTS, Post
from citadels.services.notices.schema import letters
from citadels.services.runtime.jobs import JobKind, Jobs
from citadels.services.runtime.locks import lock_until_commit
from citadels.services.runtime.rates import Meter
from citadels.services.site.face import Site

# For each purpose. A link lasts a day, so the owner has one even if a stranger asked for all.
_A_DAY = 3


class Letter(NamedTuple):
    purpose: Literal["confirm", "reset"]
    player: str


_LETTER = JobKind("letter", Letter, ATTEMPTS)


class Letters:
    def __init__(self, codes: MailCodes, post: Post, site: Site, meter: Meter, jobs: Jobs) -> None:
        self._codes = codes
        self._post = post
        self._site = site
        self._meter = meter
        if post.offered:
            jobs.handle(_LETTER, self._send)

    def enter(self, connection: Connection, letter: Letter, address: str) -> None:
        """Does nothing if the inbox has had its letters for today."""
        inbox = self._inbox(letter, address)
        lock_until_commit(connection, "letters", inbox)
        today = letters.c.inbox == inbox, letters.c.at > func.now() - timedelta(days=1)
        if len(connection.execute(select(letters.c.at).where(*today)).all()) < _A_DAY:
            connection.execute(insert(letters).values(inbox=inbox))
            _LETTER.enter(connection, f"{letter.player} {inbox}", letter)

    async def _send(self, key: str, letter: Letter) -> None:
        to = await self._codes.addressee(letter.player)
        if to is None or key != f"{to.player} {self._inbox(letter, to.address)}":
            return  # the player has changed the address meanwhile
        if letter.purpose == "reset" and not to.confirmed:
            return
        link = (
            f"{self._site.url}/#/mail/{letter.purpose}?code={self._codes.make(letter.purpose, to)}"
        )
        if letter.purpose == "confirm":
            subject = Sentence("mail_confirm_subject")
            text = Sentence("mail_confirm", site=self._site.name, link=link)
        else:
            subject = Sentence("mail_reset_subject")
            text = Sentence("mail_reset", username=to.username, link=link)
        await self._post.send(to.address, *map(find_language(to.language).refusal, (subject, text)))

    def _inbox(self, letter: Letter, address: str) -> str:
        """The same for the spellings that large providers deliver to one inbox."""
        user, _, domain = address.lower().partition("@")
        plain = user.partition("+")[0].replace(".", "")
        return self._meter.hashed("inbox", letter.purpose, plain, domain)
