"""What a tournament allows. Each command gives the events to add: none if it has been done."""

from collections.abc import Callable, Mapping

from citadels.competition.pairing import pair
from citadels.competition.standings import standings
from citadels.competition.tournament import Entrant, Tournament
from citadels.competition.tournament_events import (
    CarriedOut,
    Ended,
    EntrantResult,
    Event,
    Joined,
    Paired,
    TableScored,
    Withdrew,
)
from citadels.tables.clock import DAY_MS
from citadels.tables.refusal import Refusal

MAX_ROUNDS = 20
MAX_ENTRANTS = 1000
# These two keep coming and going from growing a tournament without bound.
MAX_JOININGS = 10  # of one player
MAX_EVER = 3 * MAX_ENTRANTS
OPEN_FOR = 90 * DAY_MS  # after which one that has not started is abandoned

Derive = Callable[..., str]  # an id that the same texts give again, and that nobody can work out


def join(tournament: Tournament, player: str) -> list[Event]:
    if tournament.is_active(player):
        return []
    entrant = tournament.entrants.get(player, Entrant())
    if entrant.removed:
        raise Refusal("BARRED", "removed_from_tournament")
    _require_not_ended(tournament)
    if len(tournament.rounds) >= tournament.rules.rounds:
        raise Refusal("TOURNAMENT_ENDED", "last_round_begun")
    if entrant.joinings >= MAX_JOININGS:
        raise Refusal("TOO_LARGE", "too_many_returns", limit=MAX_JOININGS)
    if tournament.summary.entrants >= MAX_ENTRANTS:
        raise Refusal("TOURNAMENT_FULL", "tournament_full", limit=MAX_ENTRANTS)
    if not entrant.joinings and len(tournament.entrants) >= MAX_EVER:
        raise Refusal("TOURNAMENT_FULL", "tournament_worn_out", limit=MAX_EVER)
    return [Joined(player)]


def withdraw(tournament: Tournament, player: str) -> list[Event]:
    return [Withdrew(player)] if tournament.is_active(player) and not tournament.ended else []


def remove(tournament: Tournament, organiser: str, player: str) -> list[Event]:
    require_organiser(tournament, organiser)
    if player not in tournament.entrants or player == organiser:
        raise Refusal("BAD_REQUEST", "no_such_entrant")
    if tournament.entrants[player].removed:
        return []
    _require_not_ended(tournament)
    return [Withdrew(player, removed=True)]


def dismiss(tournament: Tournament, player: str) -> list[Event]:
    """Takes out a player who is erased or banned. Once started, a tournament needs no organiser."""
    events = withdraw(tournament, player)
    if player == tournament.rules.organiser and tournament.summary.state == "open":
        events.append(Ended("cancelled"))
    return events


def start(tournament: Tournament, organiser: str, derive: Derive) -> list[Event]:
    require_organiser(tournament, organiser)
    if tournament.rounds:
        return []
    _require_not_ended(tournament)
    if tournament.summary.entrants < 2:
        raise Refusal("TOO_FEW_ENTRANTS", "too_few_entrants", count=tournament.summary.entrants)
    return [_next_round(tournament, derive)]


def cancel(tournament: Tournament, organiser: str) -> list[Event]:
    require_organiser(tournament, organiser)
    if tournament.summary.end_reason == "cancelled":
        return []
    _require_not_ended(tournament)
    return [Ended("cancelled")]


def note_carried_out(tournament: Tournament, revision: int) -> list[Event]:
    # A restore may have taken the revision away. Noting it would skip the next round's tables.
    new = tournament.carried_out < revision <= tournament.revision
    return [CarriedOut(revision)] if new else []


def score(tournament: Tournament, results: Mapping[str, tuple[EntrantResult, ...]]) -> list[Event]:
    unscored = {} if tournament.ended else tournament.unscored
    return [TableScored(game_id, results[game_id]) for game_id in unscored if game_id in results]


def go_on(tournament: Tournament, now: int, derive: Derive) -> list[Event]:
    """Begins the next round, or ends the tournament, if it is time to."""
    if (time := next_step_at(tournament)) is None or now < time:
        return []
    if not tournament.rounds and tournament.rules.start_at is None:
        return [Ended("abandoned")]
    if tournament.in_last_round:
        return [Ended("finished")]
    if tournament.summary.entrants < 2:
        return [
            Ended("finished" if len(tournament.rounds) == tournament.rules.rounds else "too_few")
        ]
    return [_next_round(tournament, derive)]


def next_step_at(tournament: Tournament) -> int | None:
    """When `go_on` has something to do. None while tables are playing, and after the end."""
    if tournament.summary.state == "open":
        return tournament.next_round_at or tournament.summary.created_at + OPEN_FOR
    if tournament.in_last_round and not (tournament.ended or tournament.unscored):
        return tournament.scored_at  # no break follows the last round
    return tournament.next_round_at


def _next_round(tournament: Tournament, derive: Derive) -> Paired:
    number, seats = str(len(tournament.rounds) + 1), tournament.rules.setup.seats
    table = standings(tournament, lot=lambda player: derive("lot", number, player))
    points = {row.player: row.points for row in table if not row.withdrawn}
    if len(tournament.rounds) == tournament.rules.rounds:
        tables = [tuple(points)[:seats]]  # the final, in which the leader has the crown
    else:
        past = [table.players for paired in tournament.rounds for table in paired.values()]
        tables = pair(points, seats, past)
    # The players are in the id, so that a round paired anew after a restore meets no older game.
    # So is the time, since a pruned tournament's id can be used again.
    of_round = "table", str(tournament.summary.created_at), number
    return Paired(tuple((derive(*of_round, *players), players) for players in tables))


def require_organiser(tournament: Tournament, player: str) -> None:
    if player != tournament.rules.organiser:
        raise Refusal("NOT_ORGANISER", "not_organiser")


def _require_not_ended(tournament: Tournament) -> None:
    if tournament.ended:
        raise Refusal("TOURNAMENT_ENDED", "tournament_ended")
