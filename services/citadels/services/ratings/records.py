"""What is kept of each player and bot that has finished a rated game."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from citadels.competition.ratings import Rating

BOT = "bot:"  # begins the id of one of the server's bots, as no player's id can

_SETTLED = 150  # a deviation
_ENOUGH_GAMES = 30  # since the deviation of someone who always wins hardly falls


def entrant_of(player: str, bot: str) -> str:
    """Whose rating a seat plays for. A bot that only holds a seat has no stake in it."""
    return player or BOT + bot


class CharacterRecord(NamedTuple):
    picks: int = 0
    games: int = 0  # with at least one pick
    wins: int = 0  # among those


class Record(NamedTuple):
    """The sum of an entrant's rated games. The default is a newcomer's."""

    rating: Rating = Rating()
    games: int = 0
    wins: int = 0
    characters: Mapping[str, CharacterRecord] = {}

    @property
    def provisional(self) -> bool:
        """Whether the rating is still too uncertain to be ranked."""
        return self.rating.deviation > _SETTLED and self.games < _ENOUGH_GAMES

    def after(self, rating: Rating, picked: Iterable[str], *, won: bool) -> "Record":
        """With one more game."""
        characters = dict(self.characters)
        for character, count in Counter(picked).items():
            picks, games, wins = characters.get(character, CharacterRecord())
            characters[character] = CharacterRecord(picks + count, games + 1, wins + won)
        return Record(rating, self.games + 1, self.wins + won, characters)


class Point(NamedTuple):
    """An entrant's rating after its game of that number. A private game has no id or time."""

    number: int
    rating: Rating
    game_id: str | None
    at: int | None
