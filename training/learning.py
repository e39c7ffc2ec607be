"""Gradients of the network, and the steps along them."""

from pathlib import Path

import numpy as np

from citadels.bots._expert.network import Batch, Floats, Indices, Network

FIRST, SECOND, HIDDEN = 192, 128, 96


def untrained(examples: Batch, random: np.random.Generator) -> Network:
    """A network whose inputs are scaled to suit the examples."""
    tables, options = examples.tables.astype(np.float32), examples.options.astype(np.float32)
    typical = np.sqrt((options**2).sum(0) / np.maximum(1, (options > 0).sum(0)))
    weights = {
        "table_mean": tables.mean(0),
        "table_scale": 1 / np.maximum(1, 1.5 * tables.std(0)),
        "option_scale": 1 / np.maximum(1, typical / 1.5),
        "value": np.zeros(SECOND),
        "value_bias": np.full(1, -0.8),
        "first_bias": np.zeros(FIRST),
        "second_bias": np.zeros(SECOND),
        "context_bias": np.zeros(HIDDEN),
        "query_bias": random.normal(0, 0.1, HIDDEN),
    }
    for name, shape, spread in (
        ("first", (tables.shape[1], FIRST), 0.07),
        ("second", (FIRST, SECOND), 0.1),
        ("context", (SECOND, HIDDEN), 0.05),
        ("option", (options.shape[1], HIDDEN), 0.15),
        ("query", (SECOND, HIDDEN), 0.01),
    ):
        weights[name] = random.normal(0, spread, shape)
    return Network({name: array.astype(np.float32) for name, array in weights.items()})


def copy(network: Network) -> Network:
    return Network({name: array.copy() for name, array in network.weights.items()})


def save(network: Network, path: Path) -> None:
    """Replaces the file in one step, so that a run can be stopped at any time."""
    halves = {name: array.astype(np.float16) for name, array in network.weights.items()}
    with (draft := path.with_suffix(".part")).open("wb") as file:
        np.savez_compressed(file, **halves)  # type: ignore[arg-type]
    draft.replace(path)


def read(path: Path) -> Network:
    with np.load(path) as saved:
        return Network({name: saved[name].astype(np.float32) for name in saved})


def select(batch: Batch, decisions: Indices) -> Batch:
    counts = batch.counts[decisions]
    offsets = batch.starts[decisions] - (np.cumsum(counts) - counts)
    rows = np.arange(counts.sum()) + offsets.repeat(counts)
    return Batch(batch.tables[decisions], batch.options[rows], counts)


class Pass:
    """One pass through a network, forward and then back."""

    def __init__(self, network: Network, batch: Batch) -> None:
        self._weights, self._batch = network.weights, batch
        self._table, self._first, self._summary = network.read(batch.tables)
        self.values = network.value(self._summary)
        if batch.options.size:
            self._options, self._hidden, self._query, scores = network.weigh(batch, self._summary)
            self.policy = batch.log_softmax(scores)

    def gradients(self, d_values: Floats, d_scores: Floats | None = None) -> dict[str, Floats]:
        """The gradient of a loss, from its gradient at the values and the options' scores."""
        w, summary = self._weights, self._summary
        found = {"value": d_values @ summary, "value_bias": d_values.sum(keepdims=True)}
        d_summary = np.outer(d_values, w["value"])
        if d_scores is not None:
            d_hidden = d_scores[:, None] * self._query * (self._hidden > 0)
            found["option"] = self._options.T @ d_hidden
            for name, rows in (("context", d_hidden), ("query", d_scores[:, None] * self._hidden)):
                d_layer = np.add.reduceat(rows, self._batch.starts)
                found[name], found[f"{name}_bias"] = summary.T @ d_layer, d_layer.sum(0)
                d_summary += d_layer @ w[name].T
        d_summary *= summary > 0
        found["second"], found["second_bias"] = self._first.T @ d_summary, d_summary.sum(0)
        d_first = (d_summary @ w["second"].T) * (self._first > 0)
        found["first"], found["first_bias"] = self._table.T @ d_first, d_first.sum(0)
        return found


class Optimiser:
    """Adam, with each matrix's step made orthogonal, which learns more from each example."""

    def __init__(self, network: Network, decay: float = 0.02) -> None:
        self._weights, self._decay, self._steps = network.weights, decay, 0
        self._mean = {name: np.zeros_like(w) for name, w in network.weights.items()}
        self._square = {name: np.zeros_like(w) for name, w in network.weights.items()}

    def step(self, gradients: dict[str, Floats], rate: float) -> None:
        self._steps += 1
        for name, gradient in gradients.items():
            mean, square, weights = self._mean[name], self._square[name], self._weights[name]
            mean += 0.1 * (gradient - mean)
            square += max(0.005, 1 / self._steps) * (gradient * gradient - square)
            step = mean / (np.sqrt(square) + 1e-8)
            if weights.ndim == 2:
                step = _orthogonal(mean) * (0.2 * max(step.shape) ** 0.5) + self._decay * weights
            weights -= rate * step


def _orthogonal(matrix: Floats) -> Floats:
    """Newton-Schulz steps that bring a tall matrix's singular values near 1."""
    matrix = matrix / (np.linalg.norm(matrix) + 1e-12)
    for _ in range(4):
        gram = matrix.T @ matrix
        matrix = 3.4445 * matrix + matrix @ (2.0315 * gram @ gram - 4.775 * gram)
    return np.asarray(matrix, np.float32)
