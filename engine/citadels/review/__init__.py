"""Chances, mistakes and hints from the expert bot, with no I/O. See docs/review.md."""

from citadels.review._advice import Hint, Verdict, assess, hint
from citadels.review._chances import chances, public_chances
from citadels.review._moments import Moment, review

__all__ = ["Hint", "Moment", "Verdict", "assess", "chances", "hint", "public_chances", "review"]
