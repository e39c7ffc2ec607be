"""What `simulate` and `compare` share: options, and what happens when a bot fails."""

import shlex
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from citadels.bots import BotError, load
from citadels.cli.bots.simulation import Crash, Simulation
from citadels.cli.errors import CommandError
from citadels.cli.files import write_whole
from citadels.cli.options import CardOptions
from citadels.engine import IllegalSetup, check

Seed = Annotated[str, typer.Option(help="Any text. The same one plays the same games.")]
Jobs = Annotated[int, typer.Option(min=1, max=256, metavar="N", help="How many processes play.")]
Only = Annotated[
    int,
    typer.Option(
        min=0,
        max=10**9,
        metavar="N",
        show_default=False,
        help="Play only this game of the seed, and show a bot's traceback.",
    ),
]


@contextmanager
def running(simulation: Simulation, command: Sequence[str], cards: CardOptions) -> Iterator[None]:
    """If a bot fails, writes that game's record, and says which command plays it again."""
    with _checked(simulation):
        try:
            yield
        except Crash as crash:
            again = [*command, *_flags(cards), "--seed", simulation.seed, "--only", str(crash.game)]
            path = (simulation.records or Path()) / f"failed-{crash.file_name}"
            try:
                write_whole(path, crash.record)
                kept = f"Its record is {path}."
            except OSError as error:
                kept = f"Its record could not be written: {error.strerror}."
            raise CommandError(
                f"Game {crash.game} of seed {simulation.seed}: {crash.cause} {kept} "
                f"To play only that game: citadels {shlex.join(again)}"
            ) from None


def play_only(simulation: Simulation, game: int) -> None:
    """Plays the game of that number, from 1, and prints its scores."""
    with _checked(simulation):
        try:
            outcome = simulation.play(game - 1)
        except Crash as crash:
            if crash.__cause__ and (raised := crash.__cause__.__cause__):
                traceback.print_exception(raised)
            raise CommandError(f"Game {game} of seed {simulation.seed}: {crash.cause}") from None
    for name, score in zip(outcome.seated, outcome.result.scores, strict=True):
        won = ", and the win" if score.seat in outcome.result.winners else ""
        print(f"Seat {score.seat}, {name}: {score.total} points{won}")


@contextmanager
def _checked(simulation: Simulation) -> Iterator[None]:
    with redirect_stdout(sys.stderr):  # a bot's own prints must not mix with the results
        try:
            for name in simulation.seatings[0]:
                load(name)
            if simulation.setup.seats == 1:
                raise CommandError(f"Name a bot for each seat, as in --bots {name},random.")
            check(simulation.setup)
        except (BotError, IllegalSetup) as error:
            raise CommandError(str(error)) from error
        if simulation.records:
            simulation.records.mkdir(parents=True, exist_ok=True)
        yield


def _flags(cards: CardOptions) -> Iterator[str]:
    for name, value in asdict(cards).items():
        if value:
            yield f"--{name.replace('_', '-')}"
            if value is not True:
                yield str(value)
