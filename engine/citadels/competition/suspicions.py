"""Patterns of traded wins in one player's rated games. See docs/hosting.md."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

Pattern = Literal["same_pair", "early_forfeits", "only_loses"]

_WALKOVERS = 6  # in a row, between the same two
_STREAK = 25  # wins in a row, with the same rival in each
_EARLY_WINS, _OF_LATEST = 6, 8
_ONLY_LOSSES = 10


class Showing(NamedTuple):
    """How one person came out of a game."""

    score: int
    won: bool
    forfeited: bool = False
    forfeited_early: bool = False


class RatedGame(NamedTuple):
    id: str
    people: Mapping[str, Showing]  # without the server's bots


class Suspicion(NamedTuple):
    pattern: Pattern
    player: str  # who gains
    other: str  # who gives the wins away, if that is one player
    game_ids: tuple[str, ...]


def suspicions(player: str, games: Sequence[RatedGame], *, whole: bool) -> Iterator[Suspicion]:
    """`games` are the player's latest, newest first. `whole` says that they have no others."""
    if not games:
        return
    gifts = [game for game in games[:_OF_LATEST] if _won_by_early_forfeits(game, player)]
    if len(gifts) >= _EARLY_WINS:
        yield Suspicion("early_forfeits", player, "", _ids(gifts))
    for rival in sorted(games[0].people.keys() - {player}):
        met = [game for game in games if rival in game.people][:_WALKOVERS]
        streak = [game for game in games[:_STREAK] if _beat(game, player, rival)]
        if len(streak) == _STREAK:
            yield Suspicion("same_pair", player, rival, _ids(streak))
        elif _beat(games[0], player, rival) and _all_walkovers(met, player, rival):
            yield Suspicion("same_pair", player, rival, _ids(met))
        if whole and len(games) >= _ONLY_LOSSES and all(_beat(one, rival, player) for one in games):
            yield Suspicion("only_loses", rival, player, _ids(games))


def _won_by_early_forfeits(game: RatedGame, player: str) -> bool:
    rivals = [showing for one, showing in game.people.items() if one != player]
    return game.people[player].won and bool(rivals) and all(one.forfeited_early for one in rivals)


def _beat(game: RatedGame, winner: str, loser: str) -> bool:
    people = game.people
    return winner in people and loser in people and people[winner].won and not people[loser].won


def _all_walkovers(met: Sequence[RatedGame], one: str, other: str) -> bool:
    """Whether, each time, either won and the other forfeited or had under a third as much."""

    def walkover(game: RatedGame, winner: str, loser: str) -> bool:
        first, second = game.people[winner], game.people[loser]
        return _beat(game, winner, loser) and (second.forfeited or 3 * second.score < first.score)

    walkovers = (walkover(game, one, other) or walkover(game, other, one) for game in met)
    return len(met) == _WALKOVERS and all(walkovers)


def _ids(games: Sequence[RatedGame]) -> tuple[str, ...]:
    return tuple(game.id for game in games)
