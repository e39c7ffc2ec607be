"""`citadels simulate`: games between bots, in the engine alone."""

import json
import secrets
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import redirect_stdout
from random import Random
from statistics import NormalDist
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import track
from rich.table import Column, Table

from citadels.bots import BotError, load, play
from citadels.cli import options
from citadels.cli.errors import CommandError
from citadels.cli.plain import plain
from citadels.engine import Game, IllegalSetup, Setup, check

_Z = NormalDist().inv_cdf(0.975)


def simulate(
    games: Annotated[
        int, typer.Option(min=1, max=10**9, metavar="N", help="How many games.")
    ] = 100,
    bots: Annotated[
        str, typer.Option(help="A bot for each seat, with commas: random, greedy or module:Class.")
    ] = "greedy,random,random,random",
    seed: Annotated[str, typer.Option(help="Any text. The same one plays the same games.")] = "",
    edition: options.Edition = "",
    preset: options.Preset = "",
    as_json: Annotated[
        bool, typer.Option("--json", help="Print only the totals, as JSON.")
    ] = False,
) -> None:
    """Play games between bots, with no server, and compare their win rates.

    The bots move on one seat after each game.
    """
    names = [name.strip() for name in bots.split(",")]
    seed = seed or secrets.token_hex(4)
    setup = Setup(edition=edition, seats=len(names), preset=preset)
    # A bot's own prints must not mix with the results.
    with redirect_stdout(sys.stderr):
        _check(setup, names)
        tally = _run(setup, names, games, seed)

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


def _check(setup: Setup, names: Sequence[str]) -> None:
    try:
        for name in names:
            load(name)
        if len(names) == 1:
            raise CommandError(f"Name a bot for each seat, as in --bots {names[0]},random.")
        check(setup)
    except (BotError, IllegalSetup) as error:
        raise CommandError(str(error)) from error


def _run(setup: Setup, names: list[str], games: int, seed: str) -> "_Tally":
    tally = _Tally(names)
    stderr = Console(stderr=True)
    for number in track(
        range(games), "Playing", console=stderr, transient=True, disable=not sys.stderr.isatty()
    ):
        shift = -number % len(names)
        seated = names[shift:] + names[:shift]
        try:
            tally.add(seated, _play(setup, seated, Random(ascii((seed, number)))))
        except BotError as error:
            raise CommandError(f"Game {number + 1} of seed {seed}: {error}") from error
    return tally


def _play(setup: Setup, names: Sequence[str], seeds: Random) -> Game:
    game = Game.create(setup, seed=seeds.getrandbits(63))
    return play(game, [load(name, seeds.getrandbits(63)) for name in names])


class _Tally:
    """The results so far, by bot. A bot with several seats wins a game when any of them does."""

    def __init__(self, names: Sequence[str]) -> None:
        self.seats = Counter(names)
        self.wins = dict.fromkeys(names, 0)
        self.points = dict.fromkeys(names, 0)
        self.games = self.moves = self.rounds = 0

    def add(self, seated: Sequence[str], game: Game) -> None:
        assert game.result
        self.games += 1
        self.moves += sum(event.move is not None for event in game.events)
        self.rounds += game.state.round
        for name in {seated[seat - 1] for seat in game.result.winners}:
            self.wins[name] += 1
        for name, score in zip(seated, game.result.scores, strict=True):
            self.points[name] += score.total

    def table(self) -> Table:
        figures = ("Seats", "Wins", "Win rate", "95% interval", "Mean score")
        columns = [Column(heading, justify="right") for heading in figures]
        table = Table("Bot", *columns, box=None, pad_edge=False)
        for name, seats in self.seats.items():
            wins = self.wins[name]
            low, high = wilson_interval(wins, self.games)
            table.add_row(
                name,
                str(seats),
                f"{wins:,}",
                f"{wins / self.games:.1%}",
                f"{low:.1%} to {high:.1%}",
                f"{self.points[name] / seats / self.games:.1f}",
            )
        return table


def wilson_interval(wins: int, games: int) -> tuple[float, float]:
    """The 95% interval of a win rate. Unlike the normal one, it holds near 0% and 100%."""
    centre = (wins + _Z**2 / 2) / (games + _Z**2)
    margin = _Z * (wins * (games - wins) / games + _Z**2 / 4) ** 0.5 / (games + _Z**2)
    return max(0.0, centre - margin), min(1.0, centre + margin)
