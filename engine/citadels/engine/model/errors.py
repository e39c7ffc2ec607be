"""What the engine raises. Each message is a sentence for a person, and gives away no secret."""

import json
from typing import Literal

from citadels.engine.model.sentence import Sentence

Reason = Literal["NOT_YOUR_MOVE", "NOT_ON_OFFER", "UNKNOWN_CARD", "GAME_ENDED"]


def quoted(text: str) -> str:
    """A user's words for a message: in quotes, cut short, and with nothing unprintable."""
    short = text if len(text) <= 60 else text[:57] + "..."
    return json.dumps(short, ensure_ascii=not short.isprintable())


class Refused(ValueError):
    """Its `str()` is English, and `Language.refusal` words its `sentence` in any language."""

    def __init__(self, message: Sentence | str) -> None:
        self.sentence = Sentence("verbatim", text=message) if isinstance(message, str) else message
        super().__init__(str(message))


class IllegalSetup(Refused):
    """A set-up or position breaks a rule, or its file cannot be read."""

    def __init__(
        self, message: Sentence | str, *, key: str = "", seat: int = 0, word: str = ""
    ) -> None:
        super().__init__(message)
        self.where = (key, seat, word)  # for the reader of a file, which names the line


class UnreadableMove(Refused):
    """A line is not a move."""

    def __init__(
        self,
        message: Sentence | str,
        reason: Literal["UNREADABLE_MOVE", "UNKNOWN_CARD"] = "UNREADABLE_MOVE",
    ) -> None:
        super().__init__(message)
        self.reason = reason


class IllegalMove(Refused):
    """A move cannot be made now."""

    def __init__(self, message: Sentence | str, reason: Reason = "NOT_ON_OFFER") -> None:
        super().__init__(message)
        self.reason = reason


class InconsistentEvent(ValueError):
    """An event's facts do not fit the state, as when a card leaves a hand that lacks it."""
