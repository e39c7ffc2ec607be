"""`citadels compare`: which of two bots is stronger."""

import json
import secrets
from contextlib import closing
from itertools import cycle, islice
from typing import Annotated

import typer

from citadels.cli import options
from citadels.cli.bots import series
from citadels.cli.bots.sequential import SequentialTest
from citadels.cli.bots.simulation import Outcome, Simulation
from citadels.cli.terminal.plain import plain
from citadels.cli.terminal.progress import progress_bar
from citadels.engine import Setup

_BOT = "random, greedy, easy, normal, hard or module:Class."


@options.with_groups
def compare(
    first: Annotated[str, typer.Argument(metavar="BOT", help=_BOT)],
    second: Annotated[str, typer.Argument(metavar="BOT", help="The bot to compare it with.")],
    games: Annotated[
        int, typer.Option(min=2, max=10**9, metavar="N", help="Give up after this many games.")
    ] = 4000,
    seats: Annotated[
        int, typer.Option(min=2, max=8, metavar="N", help="The bots take turns to fill them.")
    ] = 4,
    seed: series.Seed = "",
    *,
    cards: options.CardOptions,
    jobs: series.Jobs = 1,
    only: series.Only = 0,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print only the verdict, as JSON.")
    ] = False,
) -> None:
    """Find out which of two bots is stronger, with no server.

    Each deal is played twice, with the seats swapped. It stops as soon as the result is clear.
    """
    seed = seed or secrets.token_hex(4)
    seatings = [tuple(islice(cycle(pair), seats)) for pair in ((first, second), (second, first))]
    simulation = Simulation(Setup(seats=seats, **cards.setup_fields()), seatings, seed, paired=True)
    command = ["compare", first, second, "--seats", str(seats)]
    if only:
        series.play_only(simulation, only)
        return
    test, played = SequentialTest(), 0
    with (
        series.running(simulation, command, cards),
        closing(simulation.outcomes(games - games % 2, jobs)) as outcomes,
        progress_bar() as bar,
    ):
        task = bar.add_task("Playing", total=games)
        for one, swapped in zip(outcomes, outcomes, strict=True):
            test.add((_odd_seats_share(one) + 1 - _odd_seats_share(swapped)) / 2)
            bar.update(task, completed=(played := played + 2))
            if test.verdict != "undecided":
                break

    if as_json:
        print(json.dumps({"verdict": test.verdict, "games": played}))
        return
    verdicts = {
        "first": f"{first} is stronger than {second}.",
        "second": f"{second} is stronger than {first}.",
        "undecided": "Undecided: any difference is too small to show. More --games may show it.",
    }
    low, high = test.interval
    print(verdicts[test.verdict])
    print(f"{first} won {test.mean:.1%}, where par is 50%. 95% interval: {low:.1%} to {high:.1%}.")
    print(f"{played:,} games. Seed: {plain(seed)}")


def _odd_seats_share(outcome: Outcome) -> float:
    winners = outcome.result.winners
    return sum(seat % 2 for seat in winners) / len(winners)
