"""How any feature sends a player a notice. `notices` delivers it."""

from typing import Literal

from msgspec import Struct, convert
from sqlalchemy import Connection

from citadels.engine.text import Sentence
from citadels.services.runtime.jobs import JobKind

NoticeKind = Literal["move", "clock", "invitation", "round", "end", "site", "test"]


class PlayerNotice(Struct, frozen=True, omit_defaults=True):
    """It is worded only when it is delivered, so it stores no name."""

    player: str
    key: str  # the player is told once of each key
    kind: NoticeKind
    link: str  # an address in the web client, such as "#/game/ID"
    game_id: str = ""
    prompt_revision: int = 0  # of the prompt that it tells of
    sentence: str = ""  # the key of what it says, if it is not of a game
    arguments: dict[str, int | str] = {}


NOTICE = JobKind("notice", PlayerNotice)


def notify(connection: Connection, player: str, key: str, text: Sentence, link: str = "#/") -> None:
    """Sends a notice if the caller's transaction commits. Its text must hold nobody's words."""
    arguments = convert(text.arguments, dict[str, int | str])
    enter(connection, PlayerNotice(player, key, "site", link, "", 0, text.key, arguments))


def enter(connection: Connection, notice: PlayerNotice, after: float = 0) -> None:
    NOTICE.enter(connection, f"{notice.player} {notice.key}", notice, after)
