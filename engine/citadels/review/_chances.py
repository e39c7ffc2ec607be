"""Each seat's chance of winning."""

from collections.abc import Iterable
from random import Random

from citadels.bots._expert import judge
from citadels.bots._expert.features.memory import Habits, Memory
from citadels.bots._expert.outcome import share
from citadels.bots._expert.playout import Luck, Playout
from citadels.bots._expert.worlds import likely_worlds
from citadels.engine import SPECTATOR, Event, Knowledge, evolve, seen, view
from citadels.engine.model.facts import Fact, RoundBegan

Chances = tuple[float, ...]
"""One for each seat, from seat 1. They add up to 1."""

WORLDS = 24


def chances(events: Iterable[Event]) -> list[Chances]:
    """The chances after each of a game's events, given every hand and character.

    They tell secrets, so show them only once the game has ended.
    """
    public, state, games = Knowledge(), None, []
    facts: list[Fact] = []
    for event in events:
        state = evolve(state, event)
        public.observe(view(state, SPECTATOR), seen(event, SPECTATOR))
        for fact in event.facts:
            facts = [] if isinstance(fact, RoundBegan) else [*facts, fact]
        memory = Memory.of_draft(Habits.known_to(public), state, facts)
        games.append(Playout(state, memory, Luck(0)))
    return [tuple(row) for row in judge.chances(games).tolist()] if games else []


def public_chances(knowledge: Knowledge, seed: int | str | bytes = 0) -> Chances:
    """The chances as a viewer can tell them. A spectator's hold no secret."""
    if knowledge.view and (result := knowledge.view.result):
        return tuple(share(result, seat.seat) for seat in knowledge.view.seats)
    games = [world.playout() for world in likely_worlds(knowledge, WORLDS, Random(seed))]
    return tuple(judge.chances(games).mean(0).tolist())
