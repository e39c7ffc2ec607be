"""A small network that scores a table, and each option at it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from threading import Lock
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]
Rows = tuple[bytes, Sequence[bytes]]

_BLAS = ThreadpoolController().select(user_api="blas")  # type: ignore[no-untyped-call]
_LIMITING = Lock()


@contextmanager
def one_thread() -> Iterator[None]:
    """Keeps BLAS to one thread meanwhile, since on matrices this small more threads only spin.

    The limit is the whole process's. The lock keeps two bots from restoring each other's.
    """
    with _LIMITING, _BLAS.limit(limits=1):
        yield


class Batch(NamedTuple):
    """Some decisions. The options of all of them stand in one array, each decision's together."""

    tables: NDArray[np.uint8]
    options: NDArray[np.uint8]
    counts: Indices

    @classmethod
    def of(cls, decisions: Sequence[Rows]) -> Batch:
        counts = np.array([len(options) for _, options in decisions])
        options = [row for _, rows in decisions for row in rows]
        return cls(matrix([table for table, _ in decisions]), matrix(options), counts)

    @property
    def starts(self) -> Indices:
        """Where each decision's options begin."""
        return np.cumsum(self.counts) - self.counts

    def log_softmax(self, scores: Floats) -> Floats:
        starts = self.starts
        scores = scores - np.maximum.reduceat(scores, starts).repeat(self.counts)
        total: Floats = np.log(np.add.reduceat(np.exp(scores), starts)).repeat(self.counts)
        return scores - total

    def best(self, scores: Floats) -> Indices:
        """For each decision, which of its options scores most."""
        starts = self.starts
        top = np.flatnonzero(scores == np.maximum.reduceat(scores, starts).repeat(self.counts))
        return top[np.searchsorted(top, starts)] - starts


def matrix(rows: Sequence[bytes]) -> NDArray[np.uint8]:
    return np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), -1)


class Network:
    """Two layers read the table. One more reads each option in the light of the table.

    Each method returns its layers, input first, since training needs them.
    """

    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self.weights = dict(weights)

    @one_thread()
    def read(self, tables: NDArray[np.uint8]) -> tuple[Floats, Floats, Floats]:
        w = self.weights
        table = (tables - w["table_mean"]) * w["table_scale"]
        first = _relu(table @ w["first"] + w["first_bias"])
        return table, first, _relu(first @ w["second"] + w["second_bias"])

    @one_thread()
    def value(self, summary: Floats) -> Floats:
        """How well each table stands for its seat, as a logit."""
        return summary @ self.weights["value"] + self.weights["value_bias"]

    @one_thread()
    def weigh(self, batch: Batch, summary: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        w = self.weights
        options = batch.options * w["option_scale"]
        context = (summary @ w["context"] + w["context_bias"]).repeat(batch.counts, axis=0)
        hidden = _relu(options @ w["option"] + context)
        query = (summary @ w["query"] + w["query_bias"]).repeat(batch.counts, axis=0)
        return options, hidden, query, np.einsum("ij,ij->i", hidden, query)

    def policy(self, batch: Batch) -> Floats:
        """The logarithm of each option's probability."""
        return batch.log_softmax(self.weigh(batch, self.read(batch.tables)[-1])[-1])

    def values(self, tables: Sequence[bytes]) -> Floats:
        return self.value(self.read(matrix(tables))[-1])


def _relu(layer: Floats) -> Floats:
    np.maximum(layer, 0, out=layer)
    return layer


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), np.float32)


@cache
def trained(name: str) -> Network:
    """One of the networks that come with the package: "player", "rival" or "judge"."""
    with (
        (files(__package__) / "weights" / f"{name}.npz").open("rb") as file,
        np.load(file) as saved,
    ):
        return Network({key: saved[key].astype(np.float32) for key in saved})
