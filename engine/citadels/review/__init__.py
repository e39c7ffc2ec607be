"""Chances, mistakes and hints from the expert bot, with no I/O. See docs/bots.md."""

from citadels.review._advice import Hint, Verdict, assess, hint
from citadels.review._chances import chances, public_chances
from citadels.review._moments import Moment, review
from citadels.review._reasons import Reason
from citadels.review._records import game_at

__all__ = [
    "Hint",
    "Moment",
    "Reason",
    "Verdict",
    "assess",
    "chances",
    "game_at",
    "hint",
    "public_chances",
    "review",
]
