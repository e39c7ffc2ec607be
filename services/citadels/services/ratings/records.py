"""What is kept of each player and bot that has finished a rated game."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from citadels.competition.ratings import Career, Rating, bot_rating, rated_as
from citadels.tables.clock import DAY_MS

BOT = "bot:"  # begins the id of one of the server's bots, as no player's id can
RECENT = 90 * DAY_MS  # for how long a rated game keeps a player on the leaderboard


def entrant_of(player: str, bot: str) -> str:
    """Whose record a seat plays for. A bot that only holds a seat has no stake in it."""
    return player or BOT + rated_as(bot)


class CharacterRecord(NamedTuple):
    picks: int = 0
    games: int = 0  # with at least one pick
    wins: int = 0  # among those


class Record(Struct, frozen=True, omit_defaults=True):
    """The sum of an entrant's rated games. The default is a newcomer's."""

    career: Career = Career()  # not used for a bot
    games: int = 0
    wins: int = 0
    characters: Mapping[str, CharacterRecord] = field(default_factory=dict)
    played_at: int = 0

    def rating_of(self, entrant: str) -> Rating:
        is_bot = entrant.startswith(BOT)
        return bot_rating(entrant.removeprefix(BOT)) if is_bot else self.career.rating

    def after(self, career: Career, picked: Iterable[str], at: int, *, won: bool) -> "Record":
        """With one more game."""
        characters = dict(self.characters)
        for character, count in Counter(picked).items():
            picks, games, wins = characters.get(character, CharacterRecord())
            characters[character] = CharacterRecord(picks + count, games + 1, wins + won)
        return replace(
            self,
            career=career,
            games=self.games + 1,
            wins=self.wins + won,
            characters=characters,
            played_at=at,
        )


class Point(NamedTuple):
    """A player's rating after their game of that number. A private game has no id or time."""

    id: str
    number: int
    rating: float
    deviation: float
    game_id: str | None
    at_ms: int | None
