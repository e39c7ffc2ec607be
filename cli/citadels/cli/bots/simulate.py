"""`citadels simulate`: games between bots, in the engine alone."""

import json
import secrets
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import NormalDist
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Column, Table

from citadels.cli import options
from citadels.cli.bots import series
from citadels.cli.bots.simulation import Outcome, Simulation
from citadels.cli.terminal.plain import plain
from citadels.cli.terminal.progress import progress_bar
from citadels.engine import Setup

_Z = NormalDist().inv_cdf(0.975)


@options.with_groups
def simulate(
    games: Annotated[
        int, typer.Option(min=1, max=10**9, metavar="N", help="How many games.")
    ] = 100,
    bots: Annotated[
        str,
        typer.Option(
            help="A bot for each seat, with commas: random, greedy, expert or module:Class."
        ),
    ] = "greedy,random,random,random",
    seed: series.Seed = "",
    *,
    cards: options.CardOptions,
    jobs: series.Jobs = 1,
    only: series.Only = 0,
    records: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each game's record in this folder.")
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print only the totals, as JSON.")
    ] = False,
) -> None:
    """Play games between bots, with no server, and compare their win rates.

    The bots move on one seat after each game.
    """
    names = tuple(name.strip() for name in bots.split(","))
    seed = seed or secrets.token_hex(4)
    setup = Setup(seats=len(names), **cards.setup_fields())
    seatings = [names[-shift:] + names[:-shift] for shift in range(len(names))]
    simulation, tally = Simulation(setup, seatings, seed, records), _Tally(names)
    if only:
        series.play_only(simulation, only)
        return
    command = ["simulate", "--bots", ",".join(names)]
    with series.running(simulation, command, cards), progress_bar() as bar:
        for outcome in bar.track(simulation.outcomes(games, jobs), games, description="Playing"):
            tally.add(outcome)

    if as_json:
        print(json.dumps({"games": games, "moves": tally.moves, "wins": tally.wins}))
    else:
        # Wider than any terminal, since Rich would drop the names to fit a narrow one.
        stdout = Console(width=1000, markup=False, emoji=False, highlight=False)
        stdout.print(tally.table())
        stdout.print(
            f"{games:,} game{'s' * (games > 1)}, {tally.moves:,} moves, "
            f"{tally.rounds / games:.1f} rounds a game. Seed: {plain(seed)}"
        )


class _Tally:
    """The results so far, by bot. A bot with several seats wins a game when any of them does."""

    def __init__(self, names: Sequence[str]) -> None:
        self.seats = Counter(names)
        self.wins = dict.fromkeys(names, 0)
        self.points = dict.fromkeys(names, 0)
        self.games = self.moves = self.rounds = 0

    def add(self, outcome: Outcome) -> None:
        self.games += 1
        self.moves += outcome.moves
        self.rounds += outcome.rounds
        for name in {outcome.seated[seat - 1] for seat in outcome.result.winners}:
            self.wins[name] += 1
        for name, score in zip(outcome.seated, outcome.result.scores, strict=True):
            self.points[name] += score.total

    def table(self) -> Table:
        figures = ("Seats", "Wins", "Per seat", "95% interval", "Par", "Mean score")
        columns = [Column(heading, justify="right") for heading in figures]
        table = Table("Bot", *columns, box=None, pad_edge=False)
        for name, seats in self.seats.items():
            wins = self.wins[name]
            low, high = wilson_interval(wins, self.games)
            table.add_row(
                name,
                str(seats),
                f"{wins:,}",
                f"{wins / self.games / seats:.1%}",
                f"{low / seats:.1%} to {high / seats:.1%}",
                f"{1 / self.seats.total():.1%}",
                f"{self.points[name] / seats / self.games:.1f}",
            )
        return table


def wilson_interval(wins: int, games: int) -> tuple[float, float]:
    """The 95% interval of a win rate. Unlike the normal one, it holds near 0% and 100%."""
    centre = (wins + _Z**2 / 2) / (games + _Z**2)
    margin = _Z * (wins * (games - wins) / games + _Z**2 / 4) ** 0.5 / (games + _Z**2)
    return max(0.0, centre - margin), min(1.0, centre + margin)
