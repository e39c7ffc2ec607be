"""Refusals that several parts make."""

from citadels.tables.refusal import Refusal


def game_not_found() -> Refusal:
    """A private game is refused in the same words as one that does not exist."""
    return Refusal("GAME_NOT_FOUND", "game_not_found")
