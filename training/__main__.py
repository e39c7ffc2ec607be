"""`python -m training FOLDER`: trains the expert's networks, and writes their weights there."""

import gc
import logging
import os
from pathlib import Path
from typing import Annotated

import typer

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before numpy loads

from citadels.bots._expert.network import trained
from training.imitation import imitate
from training.judging import train_judge
from training.learning import read, save
from training.reinforcement import Schedule, reinforce, softened

IMITATED_SHARE, JUDGED_SHARE = 0.04, 0.06
"""The games of the first and the last stage, for each game of self-play."""
FIRST_RATES, FURTHER_RATES = (2.4e-3, 1e-4), (9e-4, 6e-5)


def train(
    folder: Annotated[Path, typer.Argument(file_okay=False, help="For weights and checkpoints.")],
    games: Annotated[int, typer.Option(min=1, help="Of self-play.")] = 80_000,
    jobs: Annotated[int, typer.Option(min=1, help="How many processes play.")] = 1,
    anew: Annotated[bool, typer.Option(help="Start from nothing, not from today's.")] = False,
    seed: Annotated[int, typer.Option(min=0)] = 1,
) -> None:
    """Train the expert bot's networks. Run again, it goes on from its last checkpoint."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%X")
    gc.set_threshold(100_000)  # play makes many small objects and no cycles
    folder.mkdir(parents=True, exist_ok=True)
    if not (path := folder / "rival.npz").exists():
        save(
            imitate(max(2, round(IMITATED_SHARE * games)), seed) if anew else trained("rival"), path
        )
    rival = read(path)
    start, rates = (softened(rival), FIRST_RATES) if anew else (trained("player"), FURTHER_RATES)
    player = reinforce(start, rival, Schedule(games, rates, seed + 1, jobs), folder / "league")
    save(player, folder / "player.npz")
    start = player if anew else trained("judge")
    judge = train_judge(start, player, rival, max(2, round(JUDGED_SHARE * games)), seed + 2)
    save(judge, folder / "judge.npz")


if __name__ == "__main__":
    typer.run(train)
