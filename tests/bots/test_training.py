from random import Random

import numpy as np
import pytest

from citadels.bots._expert.network import Batch, trained
from training import measure
from training.__main__ import train
from training.learning import Pass, read, untrained
from training.tables import new_game


def decisions():
    game, rows = new_game(Random(1)), []
    for _ in range(30):
        rows.append(game.rows())
        game.take(0)
    return Batch.of(rows)


def test_the_gradients_are_those_of_the_loss():
    batch, random = decisions(), np.random.default_rng(1)
    network = untrained(batch, random)
    network.weights = {name: array.astype(float) for name, array in network.weights.items()}
    network.weights["value"] += random.normal(size=network.weights["value"].shape)

    def loss():
        forward = Pass(network, batch)
        return forward.values.sum() - forward.policy[batch.starts].sum()

    d_scores = np.exp(Pass(network, batch).policy)
    d_scores[batch.starts] -= 1
    gradients = Pass(network, batch).gradients(np.ones(len(batch.counts)), d_scores)
    assert len(gradients) == 11
    for name, gradient in gradients.items():
        before, nudge = loss(), 1e-8 * random.normal(size=gradient.shape)
        network.weights[name] += nudge
        assert loss() - before == pytest.approx((gradient * nudge).sum(), rel=1e-3), name


def test_the_command_trains_networks_of_the_shape_that_the_bot_reads(tmp_path, monkeypatch):
    monkeypatch.setattr("gc.set_threshold", lambda _: None)
    train(tmp_path, games=3, anew=True)
    first = (tmp_path / "player.npz").read_bytes(), *(tmp_path / "league").iterdir()
    monkeypatch.setattr("training.reinforcement._learn", None)  # a finished run learns no more
    train(tmp_path, games=3, anew=True)
    assert first == ((tmp_path / "player.npz").read_bytes(), *(tmp_path / "league").iterdir())
    for name in ("rival", "player", "judge"):
        network = read(tmp_path / f"{name}.npz")
        shapes = {key: array.shape for key, array in network.weights.items()}
        assert shapes == {key: array.shape for key, array in trained(name).weights.items()}
        assert np.isfinite(network.policy(decisions())).all()


def test_a_measurement_goes_on_from_its_log(capsys, tmp_path):
    for games, log in ((4, None), (2, tmp_path), (4, tmp_path)):
        measure.strength(["hunter"], bot="greedy", games=games, log=log)
    whole, part, resumed = [
        line.split("rivals")[0] for line in capsys.readouterr().out.splitlines()
    ]
    assert (" of 2, " in part, " of 4, " in whole, resumed) == (True, True, whole)
