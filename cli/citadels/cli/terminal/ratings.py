"""How a game moved a rating."""

from citadels.v1.table_pb2 import Game


def rating_change(game: Game, seat: int) -> str:
    """Such as " 1500→1614". Empty unless the game moved the rating of that seat's player."""
    if not (game.results and game.seats[seat - 1].player_id):
        return ""
    own = game.results[seat - 1]
    before, after = own.rating_before, own.rating_before + own.rating_change
    return f" {before:.0f}→{after:.0f}" if own.HasField("rating_before") else ""
