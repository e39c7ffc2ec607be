"""A tournament's points, and the order that they put its entrants in."""

from collections.abc import Callable
from dataclasses import dataclass

from citadels.competition.tournament import Tournament
from citadels.competition.tournament_events import EntrantResult


@dataclass(slots=True)
class Standing:
    player: str
    withdrawn: bool
    rank: int = 0  # from 1. Entrants who are equal in every tie-break share one
    points: int = 0
    games: int = 0  # that were played to their end
    wins: int = 0
    opponent_points: int = 0
    score: int = 0
    finalist: bool = False
    final_place: int = 0  # among all the seats of the final, once that has been played out

    @property
    def merit(self) -> tuple[int, ...]:
        """The final, then the points, and then the tie-breaks in order."""
        final = self.finalist, -self.final_place
        return *final, self.points, self.wins, self.opponent_points, self.score


def result_of(seats: int, place: int, score: int, cause: str = "") -> EntrantResult:
    """The last place earns 1, and each above it 1 more. Place 0 counts as a middle place.

    A seat with a `cause` has forfeited, and earns nothing.
    """
    points = seats + 1 - place if place else (seats + 1) // 2
    return EntrantResult(0 if cause else points, place, score, bool(cause), cause)


def standings(tournament: Tournament, lot: Callable[[str], str] = lambda _: "") -> list[Standing]:
    """Everyone who is in or has had a table, best first. Equals go by `lot`, or as they joined."""
    rounds = tournament.rounds[: tournament.rules.rounds]
    tables = [table for paired in rounds for table in paired.values()]
    seated = {one for paired in tournament.rounds for t in paired.values() for one in t.players}
    rows = {
        player: Standing(player, bool(entrant.withdrawn_in))
        for player, entrant in tournament.entrants.items()
        if player in seated or not entrant.withdrawn_in
    }
    scored = [table for table in tables if table.results]
    for table in scored:
        for player, result in zip(table.players, table.results, strict=False):
            row = rows[player]
            row.points += result.points
            row.games += bool(result.place)
            if not result.held:
                row.wins += result.place == 1
                row.score += result.score
    for table in scored:
        total = sum(rows[player].points for player in table.players)
        for player in table.players:
            rows[player].opponent_points += total - rows[player].points
    if final := tournament.final_table:
        for seat, player in enumerate(final.players):
            rows[player].finalist = True
            rows[player].final_place = final.results[seat].place if final.results else 0

    ranked = sorted(rows.values(), key=lambda row: (row.merit, lot(row.player)), reverse=True)
    ranks: dict[tuple[int, ...], int] = {}
    for rank, row in enumerate(ranked, 1):
        row.rank = ranks.setdefault(row.merit, rank)
    return ranked
