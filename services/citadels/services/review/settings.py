"""What an operator can set about reviews."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class ReviewSettings:
    review_processes: int = 1
