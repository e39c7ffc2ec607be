"""`python -m training.measure`: the figures of docs/bots.md, from games that no training saw."""

import json
import logging
import os
from collections.abc import Sequence
from pathlib import Path
from random import Random
from time import process_time
from typing import Annotated, NamedTuple

import typer

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before numpy loads

from citadels.bots import Bot, load, play
from citadels.bots._expert.network import Batch, Network, trained
from citadels.bots._expert.options import move_of
from citadels.bots._expert.worlds import any_world
from citadels.cli.bots.simulate import wilson_interval
from citadels.engine import PRESETS, Game, Knowledge, Move, SeenFact, Setup, View
from citadels.review import review as review_game
from training import released, sharpness
from training.reinforcement import Schedule, reinforce

ROWS = {
    **{preset: ("greedy", Setup(seats=4, preset=preset)) for preset in PRESETS},
    "classic": ("greedy", Setup("classic", 4)),
    "random": ("greedy", Setup(seats=5, random=True)),
    "killer": ("citadels.bots.habits:Killer", Setup(seats=2)),
    "robber": ("citadels.bots.habits:Robber", Setup(seats=2)),
    "monarch": ("citadels.bots.habits:Monarch", Setup(seats=2)),
    "hunter": ("citadels.bots.habits:Hunter", Setup(seats=2)),
    "hunters": ("citadels.bots.habits:Hunter", Setup(seats=4)),
    "deducers": ("citadels.bots.habits:Deducer", Setup(seats=4)),
    "release": ("released.expert:Expert", Setup(seats=4)),
}
"""The rival in every other seat, and the set-up."""

app = typer.Typer(add_completion=False)


class Timed(Bot):
    """Counts a bot's CPU time, and the prompts at which it had a choice."""

    def __init__(self, bot: Bot) -> None:
        self._bot, self.seconds, self.decisions = bot, 0.0, 0

    def observe(self, view: View, facts: Sequence[SeenFact]) -> None:
        began = process_time()
        self._bot.observe(view, facts)
        self.seconds += process_time() - began

    def choose(self, view: View) -> Move:
        began = process_time()
        move = self._bot.choose(view)
        self.seconds += process_time() - began
        self.decisions += bool(view.prompt and len(view.prompt.offers) > 1)
        return move


class Trial(NamedTuple):
    """One game of the measured bot."""

    won: bool
    seconds: float
    decisions: int
    ahead: float
    """The share of its rivals that it outscored."""


Games = Annotated[int, typer.Option(min=1)]
Log = Annotated[
    Path | None, typer.Option(file_okay=False, help="Keep each game here, and go on from there.")
]


@app.command()
def strength(
    rows: Annotated[list[str], typer.Argument(help=f"Any of: {', '.join(ROWS)}.")],
    bot: str = "expert",
    games: Games = 400,
    seed: str = "1",
    log: Log = None,
) -> None:
    """A bot's win rate, from a seat that moves on after each game."""
    if unknown := set(rows) - set(ROWS):
        raise typer.BadParameter(f"There is no row {min(unknown)}. Choose from: {', '.join(ROWS)}.")
    if "release" in rows:
        released.install()
    for row in rows:
        file = log / f"{bot}-{row}-{seed}.jsonl" if log else Path(os.devnull)
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("a", buffering=1) as kept:
            trials = [Trial(*json.loads(line)) for line in file.read_text().splitlines()]
            for number in range(len(trials), games):
                random = Random(f"{seed} {row} {number}")
                trials.append(_trial(load(bot, random.random().hex()), *ROWS[row], number, random))
                print(json.dumps(trials[-1]), file=kept)
        print(f"{bot}, {row}: {_summary(trials)}", flush=True)


def _trial(bot: Bot, rival: str, setup: Setup, number: int, random: Random) -> Trial:
    bots = [load(rival, random.random().hex()) for _ in range(setup.seats)]
    seat = number % setup.seats + 1
    bots[seat - 1] = timer = Timed(bot)
    result = play(Game.create(setup, random.random().hex()), bots).result
    assert result
    totals = [score.total for score in result.scores]
    own = totals.pop(seat - 1)
    ahead = sum((own > other) + (own == other) / 2 for other in totals) / len(totals)
    return Trial(seat in result.winners, timer.seconds, timer.decisions, ahead)


def _summary(trials: Sequence[Trial]) -> str:
    won, seconds, decisions, ahead = map(sum, zip(*trials, strict=True))
    low, high = wilson_interval(won, len(trials))
    return (
        f"{won} of {len(trials)}, {won / len(trials):.1%} ({low:.1%} to {high:.1%}), "
        f"ahead of {ahead / len(trials):.1%} of rivals, "
        f"{1000 * seconds / decisions:.0f} ms of CPU a decision"
    )


class Exploiter(Bot):
    """Plays a network's favourite move."""

    def __init__(self, network: Network) -> None:
        self._network, self._knowledge = network, Knowledge()

    def observe(self, view: View, facts: Sequence[SeenFact]) -> None:
        self._knowledge.observe(view, facts)

    def choose(self, view: View) -> Move:
        game = any_world(self._knowledge, self.random).playout()
        favourite = int(self._network.policy(Batch.of([game.rows()])).argmax())
        return move_of(game.state, game.options[favourite], self.random)


@app.command()
def exploit(
    folder: Annotated[Path, typer.Argument(file_okay=False, help="For checkpoints.")],
    training: Games = 20_000,
    games: Games = 400,
    jobs: Games = 1,
) -> None:
    """Train a policy against the expert's alone, at two seats, and play it against the expert.

    Its training meets no search, which would take a few hundred times as long.
    """
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%X")
    schedule = Schedule(training, (1e-3, 2e-4), seed=1, jobs=jobs, duels=True)
    network = reinforce(trained("player"), trained("rival"), schedule, folder)
    trials = []
    for number in range(games):
        bot = Exploiter(network)
        bot.random = random = Random(f"exploit {number}")
        trials.append(_trial(bot, "expert", Setup(seats=2), number, random))
        if len(trials) % 20 == 0 or len(trials) == games:
            print(f"The exploiter: {_summary(trials)}", flush=True)


@app.command()
def chances(games: Games = 600, seed: str = "1") -> None:
    """The sharpness and calibration of a review's chances."""
    for line in sharpness.report([*sharpness.forecasts(games, seed)]):
        print(line)


@app.command()
def review(bot: str = "greedy", games: Annotated[int, typer.Option(min=1)] = 3) -> None:
    """The CPU time of reviewing four-seat games, and the mistakes found."""
    for number in range(games):
        game = play(Game.create(Setup(), number), [load(bot, 4 * number + n) for n in range(4)])
        began = process_time()
        moments = list(review_game(game.events))
        verdicts = [moment.verdict for moment in moments if moment.verdict]
        print(
            f"{len(verdicts)} decisions, {sum(verdict.mistake for verdict in verdicts)} mistakes, "
            f"{sum(moment.turning_point for moment in moments)} turning points, "
            f"{process_time() - began:.1f} s of CPU"
        )


if __name__ == "__main__":
    app()
