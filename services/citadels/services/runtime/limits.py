"""How much a caller may ask of a node. `citadels serve` has a flag for each limit."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    """Counts of streams and rates are each node's own. Counts of games are the whole site's."""

    message_bytes: int = 64 * 1024
    record_bytes: int = 4 * 1024 * 1024
    name_length: int = 32
    page_size: int = 100
    games_per_player: int = 200
    games_per_address: int = 2000
    streams_per_player: int = 400
    streams_per_address: int = 10_000
    creations_per_minute: int = 1200
    imports_per_minute: int = 60
    invitations_per_player: int = 500
    invitations_per_minute: int = 600
    guesses_per_minute: int = 30
    chat_length: int = 500
    chats_per_minute: int = 30
    reviews_per_minute: int = 5
    hints_per_minute: int = 60
    cached_games: int = 12_000
    cached_players: int = 100_000
