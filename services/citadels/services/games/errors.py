"""Refusals that several parts make."""

from citadels.tables.refusal import Refusal


def game_not_found() -> Refusal:
    """The same for a private game as for none, so that it tells nothing."""
    return Refusal("GAME_NOT_FOUND", "game_not_found")
