"""Each seat's chance of winning, if all play equally well from here."""

from collections.abc import Sequence

import numpy as np

from citadels.bots._expert.network import Batch, Floats, Network, matrix, trained
from citadels.bots._expert.outcome import winners
from citadels.bots._expert.playout import Playout


def table_rows(game: Playout) -> list[bytes]:
    return [game.table_row(seat.number) for seat in game.state.seats]


def tables_batch(games: Sequence[Sequence[bytes]]) -> Batch:
    """The seats' rows of some games, each game's together as the options of a decision are."""
    rows = matrix([row for game in games for row in game])
    return Batch(rows, np.zeros((0, 0), np.uint8), np.array([len(game) for game in games]))


def judged(network: Network, batch: Batch) -> Floats:
    return np.exp(batch.log_softmax(network.value(network.read(batch.tables)[-1])))


def chances(games: Sequence[Playout]) -> Floats:
    """A row for each game, which all have as many seats, and a column for each seat."""
    found = np.zeros((len(games), len(games[0].state.seats)), np.float32)
    for row, game in zip(found, games, strict=True):
        row[[seat - 1 for seat in winners(game.state, game.forfeits)]] = 1
    if running := [index for index, game in enumerate(games) if not game.state.over]:
        batch = tables_batch([table_rows(games[index]) for index in running])
        found[running] = judged(trained("judge"), batch).reshape(len(running), -1)
    for row, game in zip(found, games, strict=True):
        row[[seat - 1 for seat in game.forfeits]] = 0
    found /= found.sum(1, keepdims=True)
    return found
