"""`python -m training`: trains the three networks from nothing, and writes their weights."""

import gc
import logging
import os
from pathlib import Path
from typing import Annotated

import typer

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before numpy loads

from training.imitation import imitate
from training.judging import train_judge
from training.learning import save
from training.reinforcement import reinforce, softened

WEIGHTS = Path(__file__).parents[1] / "engine/citadels/bots/_expert/weights"
IMITATED, PLAYED, JUDGED = 2500, 32_000, 2400
"""How many games each stage takes."""
RATES = (2.4e-3, 1e-4)


def train(
    out: Annotated[Path, typer.Option(file_okay=False, help="Where the weights go.")] = WEIGHTS,
    scale: Annotated[float, typer.Option(min=0.001, help="Multiplies the games played.")] = 1,
    seed: Annotated[int, typer.Option(min=0)] = 1,
) -> None:
    """Train the expert bot's networks. Nothing is written until all three are done."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%X")
    gc.set_threshold(100_000)  # play makes many small objects and no cycles
    out.mkdir(parents=True, exist_ok=True)
    rival = imitate(round(IMITATED * scale), seed)
    *_, player = reinforce(softened(rival), rival, round(PLAYED * scale), seed + 1, RATES)
    judge = train_judge(player, rival, round(JUDGED * scale), seed + 2)
    for name, network in {"rival": rival, "player": player, "judge": judge}.items():
        save(network, out / f"{name}.npz")


if __name__ == "__main__":
    typer.run(train)
