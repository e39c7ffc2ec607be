"""Each seat's chance of winning."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from random import Random

import numpy as np

from citadels.bots._expert import judge
from citadels.bots._expert.features.memory import Habits, Memory
from citadels.bots._expert.outcome import may_end, share
from citadels.bots._expert.playout import Luck, Playout
from citadels.bots._expert.search import Line, play_out
from citadels.bots._expert.worlds import LikelyWorlds, World
from citadels.engine import SPECTATOR, Event, Knowledge, evolve, seen, view
from citadels.engine.model.facts import Fact, RoundBegan

Chances = tuple[float, ...]
"""One for each seat, from seat 1. They add up to 1."""

JUDGED_WORLDS, PLAYED_WORLDS = 24, 48
BLUNDERS = 0.03
"""The weight of random play in a last round, so that only a seat that cannot win is given 0."""


def chances(events: Iterable[Event]) -> list[Chances]:
    """The chances after each of a game's events, given every hand and character.

    They tell secrets, so show them only once the game has ended.
    """
    return [open_chances(world) for world in real_worlds(events)]


def real_worlds(events: Iterable[Event]) -> Iterator[World]:
    """The game after each event, with what its seats remember."""
    public, state = Knowledge(), None
    facts: list[Fact] = []
    for event in events:
        state = evolve(state, event)
        public.observe(view(state, SPECTATOR), seen(event, SPECTATOR))
        for fact in event.facts:
            facts = [] if isinstance(fact, RoundBegan) else [*facts, fact]
        yield World(state, Memory.of_draft(Habits.known_to(public), state, facts), 0)


def open_chances(world: World) -> Chances:
    """The chances given every hand and character, but not the order of the deck."""
    if world.state.over or not may_end(world.state):
        return _judged([world])
    # The same seeds at every event, so that the chances move only when the game does.
    return _played_out([_reshuffled(world, seed) for seed in range(PLAYED_WORLDS)])


def public_chances(
    knowledge: Knowledge, seed: int | str | bytes = 0, *, forfeits: Collection[int] = ()
) -> Chances:
    """The chances as a viewer can tell them. A spectator's hold no secret.

    In a running game, the seats in `forfeits` play on but cannot win.
    """
    if knowledge.view and (result := knowledge.view.result):
        return tuple(share(result, seat.seat) for seat in knowledge.view.seats)
    likely = LikelyWorlds(knowledge, Random(seed), forfeits)
    worlds = likely.draw(JUDGED_WORLDS)
    if any(may_end(world.state) for world in worlds):
        return _played_out(worlds + likely.draw(PLAYED_WORLDS - JUDGED_WORLDS))
    return _judged(worlds)


def _judged(worlds: Sequence[World]) -> Chances:
    return tuple(judge.chances([world.playout() for world in worlds]).mean(0).tolist())


def _played_out(worlds: Sequence[World]) -> Chances:
    games = play_out(worlds, [Line()])
    assert games
    found = judge.chances(games).mean(0, dtype=np.float64)
    if all(game.state.over for game in games):
        careless = judge.chances([_played_at_random(world) for world in worlds])
        found += BLUNDERS * (careless.mean(0) - found)
    return tuple(found.tolist())


def _played_at_random(world: World) -> Playout:
    game = world.playout()
    while not game.state.over and game.state.round == world.state.round:
        game.take(game.luck.randrange(len(game.options)))
    return game


def _reshuffled(world: World, seed: int) -> World:
    state = world.state.copy()
    state.deck = Luck(seed).shuffle(sorted(state.deck))
    return world._replace(state=state, seed=seed)
