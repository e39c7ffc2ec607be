"""Plays sampled games on to their next round, after each of the moves that a seat might make."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from citadels.bots._expert.features.codes import RANK, RANKS
from citadels.bots._expert.network import Batch, Floats, sigmoid, trained
from citadels.bots._expert.outcome import utility
from citadels.bots._expert.playout import Playout
from citadels.bots._expert.worlds import STRONG_RIVALS, World
from citadels.engine import Move, offers
from citadels.engine.model.moves import fits

Stop = Callable[[], bool]


class Line(NamedTuple):
    """How the seat to move begins. Its policy makes the rest of its moves."""

    first: Move | None = None
    then: Move | None = None
    """Played as soon as it is on offer in the same turn."""
    preferred: Move | None = None
    """Played in the same turn, in place of any move of its `kind` that the policy chooses."""


def kind(move: Move) -> str:
    """Moves of one kind answer the same question, such as whom to kill or what to gather."""
    return "gather" if move.verb in ("take_gold", "draw") else move.verb


def never() -> bool:
    return False


def utilities(games: Sequence[Playout], seat: int) -> Floats:
    """What each game is worth to the seat, which must be the one to move unless it is over."""
    worth = np.array([utility(g.state.result, seat) if g.state.result else 0 for g in games], "f")
    if running := [index for index, game in enumerate(games) if not game.state.over]:
        tables = [games[index].table_row(seat) for index in running]
        worth[running] = sigmoid(trained("player").values(tables))
    return worth


def play_out(
    worlds: Sequence[World], lines: Sequence[Line], stop: Stop = never
) -> list[Playout] | None:
    """The first line's game in each world, then the second's, and so on; None if it was stopped.

    A game goes on to the seat's first choice in the next round. If the line has no first move, it
    stops as that round begins.
    """
    whims = [_Whims(world) for world in worlds]
    running = trials = [
        _Trial(world, line, each)
        for line in lines
        for world, each in zip(worlds, whims, strict=True)
    ]
    while running := [trial for trial in running if trial.advance()]:
        if stop():
            return None
        movers: dict[str, list[_Trial]] = {}
        for trial in running:
            movers.setdefault(trial.network(), []).append(trial)
        for network, group in movers.items():
            batch = Batch.of([trial.game.rows() for trial in group])
            noise = np.array([whim for trial in group for whim in trial.whims()], np.float32)
            chosen = batch.best(trained(network).policy(batch) + noise)
            for trial, index in zip(group, chosen.tolist(), strict=True):
                trial.take(index)
    return [trial.game for trial in trials]


class _Whims:
    """How each seat of one world leans to each rank, alike whichever line is being tried."""

    def __init__(self, world: World) -> None:
        random = np.random.default_rng(world.seed)
        self.strong = random.random() < STRONG_RIVALS
        shape = (2, len(world.state.seats) + 1, RANKS.stop)
        # The highest of some logarithms of chances, each plus Gumbel noise, is a fair draw.
        self.picking, self.naming = random.gumbel(size=shape).tolist()


class _Trial:
    """One line in one world."""

    def __init__(self, world: World, line: Line, whims: _Whims) -> None:
        self.game, self._whims = world.playout(), whims
        self._round, self._character = world.state.round, world.state.turn.character
        self._seat = world.state.seat if line.first else None
        self._then, self._preferred = line.then, line.preferred
        if line.first:
            self.game.play(line.first)

    def advance(self) -> bool:
        """Plays on to a choice for a network. False if the trial has ended."""
        game, state = self.game, self.game.state
        game.skip_forced()
        if self._then and self._on_offer(self._then):
            game.play(self._then)
            self._then = None
            game.skip_forced()
        return not (state.over or (state.round > self._round and self._seat in (None, state.seat)))

    def network(self) -> str:
        return "player" if self._whims.strong or self.game.state.seat == self._seat else "rival"

    def whims(self) -> list[float]:
        """Noise for each option. Only moves that name a character are left to chance."""
        seat, whims = self.game.state.seat or 0, self._whims
        return [
            (whims.picking if move.verb == "pick" else whims.naming)[seat][RANK[move.character]]
            if (move := offer.move).character
            else 0.0
            for offer, _ in self.game.options
        ]

    def take(self, index: int) -> None:
        game, preferred = self.game, self._preferred
        chosen = game.options[index][0].move
        if preferred and kind(chosen) == kind(preferred) and self._on_offer(preferred):
            game.play(preferred)
            self._preferred = None
        else:
            game.take(index)

    def _on_offer(self, move: Move) -> bool:
        state = self.game.state
        turn = (state.round, state.turn.character, state.seat)
        return turn == (self._round, self._character, self._seat) and fits(move, offers(state))
