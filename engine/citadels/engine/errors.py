"""What the engine raises. Each message is a sentence for a person, and gives away no secret."""

from typing import Literal

Reason = Literal["NOT_YOUR_MOVE", "NOT_ON_OFFER", "UNKNOWN_CARD", "GAME_ENDED"]


class IllegalSetup(ValueError):
    """A set-up or position breaks a rule, or its file cannot be read."""


class UnreadableMove(ValueError):
    """A line is not a move."""


class IllegalMove(ValueError):
    """A move cannot be made now."""

    def __init__(self, message: str, reason: Reason = "NOT_ON_OFFER") -> None:
        super().__init__(message)
        self.reason = reason


class InconsistentEvent(ValueError):
    """An event's facts do not fit the state, as when a card leaves a hand that lacks it."""
