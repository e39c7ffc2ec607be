"""A tournament after one of its events, and the fold that gives it."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, assert_never

from msgspec import Struct
from msgspec.structs import replace

from citadels.competition.tournament_events import (
    CarriedOut,
    Ended,
    EndReason,
    EntrantResult,
    Event,
    Joined,
    Paired,
    TableScored,
    TournamentCreated,
    Withdrew,
)

State = Literal["open", "running", "ended"]


class Entrant(NamedTuple):
    joinings: int = 0
    withdrawn_in: int = 0  # the revision of their withdrawal, while they are out
    removed: bool = False


class PairedTable(NamedTuple):
    players: tuple[str, ...]  # from seat 1 on. Bots have the seats that remain
    results: tuple[EntrantResult, ...] = ()  # each seat's, once the table has ended


Round = Mapping[str, PairedTable]  # by game id, the leader's table first


class Summary(Struct, frozen=True, omit_defaults=True):
    """What a list shows of a tournament. Lists store it, so a new field needs a default."""

    rules: TournamentCreated
    created_at: int
    entrants: int = 0  # who have not withdrawn
    round: int = 0  # the last that has begun
    end_reason: EndReason | None = None

    @property
    def state(self) -> State:
        return "ended" if self.end_reason else "running" if self.round else "open"


class Tournament(Struct, frozen=True):
    revision: int
    at: int
    summary: Summary
    entrants: Mapping[str, Entrant]  # everyone who ever joined, in that order
    rounds: tuple[Round, ...] = ()
    paired_in: int = 0  # the revision that began the last round
    scored_at: int = 0  # when a table last ended
    asked: int = 0  # the last revision that needs games to be made, left or aborted
    carried_out: int = 0  # the last revision for which that has been done

    @property
    def rules(self) -> TournamentCreated:
        return self.summary.rules

    @property
    def ended(self) -> bool:
        return self.summary.end_reason is not None

    @property
    def active(self) -> list[str]:
        """The entrants who have not withdrawn."""
        return [player for player, entrant in self.entrants.items() if not entrant.withdrawn_in]

    def is_active(self, player: str) -> bool:
        return player in self.entrants and not self.entrants[player].withdrawn_in

    def is_removed(self, player: str) -> bool:
        return player in self.entrants and self.entrants[player].removed

    @property
    def in_last_round(self) -> bool:
        """Whether no round follows the one that has begun. A final counts as a round."""
        return len(self.rounds) == self.rules.rounds + self.rules.final

    @property
    def final_table(self) -> PairedTable | None:
        tables = (table for paired in self.rounds[self.rules.rounds :] for table in paired.values())
        return next(tables, None)

    @property
    def unscored(self) -> Round:
        """The tables of the last round that have no result."""
        last = self.rounds[-1] if self.rounds else {}
        return {game_id: table for game_id, table in last.items() if not table.results}

    @property
    def next_round_at(self) -> int | None:
        """When the next round begins, if it waits only for the start time or the break."""
        if self.summary.state == "open":
            return self.rules.start_at
        if self.ended or self.unscored or self.in_last_round:
            return None
        return self.scored_at + self.rules.round_break


def evolve(tournament: Tournament | None, event: Event, at: int) -> Tournament:
    """The tournament after its next event. It runs no rule."""
    if tournament is None and isinstance(event, TournamentCreated):
        return Tournament(1, at, Summary(event, at), {})
    if tournament is None or isinstance(event, TournamentCreated):
        raise ValueError("a tournament is created by its first event, and by no other")
    revision, summary = tournament.revision + 1, tournament.summary
    tournament = replace(tournament, revision=revision, at=at)
    match event:
        case Joined(player):
            joinings = tournament.entrants.get(player, Entrant()).joinings
            return _with_entrant(tournament, player, Entrant(joinings + 1))
        case Withdrew(player, removed):
            if tournament.unscored:
                tournament = replace(tournament, asked=revision)
            joinings = tournament.entrants[player].joinings
            return _with_entrant(tournament, player, Entrant(joinings, revision, removed))
        case Paired(tables):
            rounds = *tournament.rounds, {game: PairedTable(players) for game, players in tables}
            summary = replace(summary, round=len(rounds))
            return replace(
                tournament, summary=summary, rounds=rounds, paired_in=revision, asked=revision
            )
        case TableScored(game_id, results):
            *earlier, last = tournament.rounds
            scored = {**last, game_id: PairedTable(last[game_id].players, results)}
            return replace(tournament, rounds=(*earlier, scored), scored_at=at)
        case CarriedOut():
            return replace(tournament, carried_out=event.revision)
        case Ended(reason):
            asked = revision if tournament.unscored else tournament.asked
            return replace(tournament, summary=replace(summary, end_reason=reason), asked=asked)
    assert_never(event)


def _with_entrant(tournament: Tournament, player: str, entrant: Entrant) -> Tournament:
    count = tournament.summary.entrants - tournament.is_active(player) + (not entrant.withdrawn_in)
    summary = replace(tournament.summary, entrants=count)
    return replace(tournament, summary=summary, entrants={**tournament.entrants, player: entrant})
