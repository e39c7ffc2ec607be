"""`python -m training.measure`: the figures of docs/bots.md, from games that no training saw."""

import os
from collections.abc import Sequence
from random import Random
from time import process_time
from typing import Annotated

import typer

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before numpy loads

import numpy as np

from citadels.bots import Bot, load, play
from citadels.bots._expert.judge import judged, tables_batch
from citadels.bots._expert.network import trained
from citadels.cli.bots.simulate import wilson_interval
from citadels.engine import PRESETS, Game, Move, SeenFact, Setup, View
from citadels.review import review as review_game
from training.judging import games_between_equals

ROWS = {
    **{preset: ("greedy", Setup(seats=4, preset=preset)) for preset in PRESETS},
    "classic": ("greedy", Setup("classic", 4)),
    "random": ("greedy", Setup(seats=5, random=True)),
    "killer": ("citadels.bots.habits:Killer", Setup(seats=2)),
    "robber": ("citadels.bots.habits:Robber", Setup(seats=2)),
    "monarch": ("citadels.bots.habits:Monarch", Setup(seats=2)),
    "hunter": ("citadels.bots.habits:Hunter", Setup(seats=2)),
    "hunters": ("citadels.bots.habits:Hunter", Setup(seats=4)),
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


@app.command()
def strength(
    rows: Annotated[list[str], typer.Argument(help=f"Any of: {', '.join(ROWS)}.")],
    bot: str = "expert",
    games: Annotated[int, typer.Option(min=1)] = 400,
    seed: str = "1",
) -> None:
    """A bot's win rate, from a seat that moves on after each game."""
    if unknown := set(rows) - set(ROWS):
        raise typer.BadParameter(f"There is no row {min(unknown)}. Choose from: {', '.join(ROWS)}.")
    for row in rows:
        won, timers = zip(*[trial(row, bot, seed, number) for number in range(games)], strict=True)
        each = sum(t.seconds for t in timers) / sum(t.decisions for t in timers)
        print(f"{bot}, {row}: {_rate(won)}, {1000 * each:.0f} ms of CPU a decision", flush=True)


def trial(row: str, bot: str, seed: str, number: int) -> tuple[bool, Timed]:
    """Plays one game of a row, and says whether the bot won."""
    (rival, setup), random = ROWS[row], Random(f"{seed} {row} {number}")
    bots = [load(rival, random.random().hex()) for _ in range(setup.seats)]
    seat = number % setup.seats + 1
    bots[seat - 1] = timer = Timed(load(bot, random.random().hex()))
    result = play(Game.create(setup, random.random().hex()), bots).result
    return result is not None and seat in result.winners, timer


def _rate(won: Sequence[bool]) -> str:
    low, high = wilson_interval(sum(won), len(won))
    return f"{sum(won)} of {len(won)}, {sum(won) / len(won):.1%} ({low:.1%} to {high:.1%})"


@app.command()
def calibration(games: Annotated[int, typer.Option(min=1)] = 1500, seed: int = 1000) -> None:
    """How often the seats that were given each chance went on to win."""
    said, won = [], []
    for lot in games_between_equals([trained("player"), trained("rival")], games, seed):
        for game in lot:
            said.append(judged(trained("judge"), tables_batch(game.positions)))
            won.append(np.tile(game.outcome, len(game.positions)))
    chances, wins = np.concatenate(said), np.concatenate(won)
    tenths = np.minimum(9, (10 * chances).astype(int))
    for tenth in np.unique(tenths):
        within = tenths == tenth
        print(
            f"{tenth / 10:.0%} to {(tenth + 1) / 10:.0%}: {within.sum()} chances, "
            f"{chances[within].mean():.1%} said, {wins[within].mean():.1%} won"
        )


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
