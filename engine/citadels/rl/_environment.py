"""A game behind PettingZoo's turn-based interface."""

import operator
from random import Random
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from citadels.engine import (
    SPECTATOR,
    Game,
    Move,
    Position,
    Setup,
    View,
    check,
    seen,
)
from citadels.engine.text import LANGUAGES
from citadels.rl._actions import ACTIONS, MoveBuilder
from citadels.rl._observations import HIGHEST, SIZE, observe

Observation = dict[str, NDArray[Any]]


def env(
    setup: Setup | Position | None = None, render_mode: str | None = None
) -> AECEnv[str, Observation, int | None]:
    """An environment for that set-up or position, or for four seats of `first_game`."""
    return OrderEnforcingWrapper(Environment(setup, render_mode))


class Environment(AECEnv[str, Observation, int | None]):
    """The agents are `seat_1`, `seat_2` and so on. The winners share a reward of 1 at the end."""

    metadata: ClassVar[dict[str, Any]] = {  # type: ignore[misc]
        "name": "citadels_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }
    game: Game
    """The game since the last `reset`. It holds every secret."""

    def __init__(self, setup: Setup | Position | None = None, render_mode: str | None = None):
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f'The render_mode is "ansi", "human" or None, not {render_mode!r}.')
        self.render_mode = render_mode
        self._origin = check(setup or Setup())
        seats = self._origin.seats
        numbers = range(1, (seats if isinstance(seats, int) else len(seats)) + 1)
        self._seats = {f"seat_{seat}": seat for seat in numbers}
        self.possible_agents = list(self._seats)
        self.action_spaces = {agent: _action_space() for agent in self._seats}
        self.observation_spaces = {agent: _observation_space() for agent in self._seats}
        # None until a seed is given, or copies of this environment would all deal the same games.
        self._seeds: Random | None = None

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deals a new game. A seed also decides the games of later resets that have none."""
        if seed is not None:
            self._seeds = Random(operator.index(seed))
        self.game = Game.create(self._origin, (self._seeds or Random()).getrandbits(63))
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._drafts: dict[tuple[int, int], list[list[str]]] = {}  # by round and seat
        self._rendered = 0
        self._ask()

    def observe(self, agent: str) -> Observation:
        seat, view = self._seats[agent], self.view(agent)
        builder = self._builder if seat == self.game.seat else None
        mask = np.zeros(len(ACTIONS), np.int8)
        if builder:
            mask[builder.legal()] = 1
        drafts = self._drafts.get((view.round, seat), [])
        return {"observation": observe(view, seat, drafts, builder), "action_mask": mask}

    def step(self, action: int | None) -> None:
        """Takes the selected agent's action. One that is masked raises, and changes nothing."""
        if self.game.over:
            self._was_dead_step(action)
            return
        legal = self._builder.legal()
        if action not in legal:
            allowed = ", ".join(f"{number} ({ACTIONS[number]})" for number in sorted(set(legal)))
            raise ValueError(f"The mask allows {allowed}, but not {action}.")
        if move := self._builder.add(int(action)):
            self.game.play(move)
            self._ask()

    def view(self, agent: str) -> View:
        """What the agent's seat knows, as a bot would be shown it."""
        return self.game.view(self._seats[agent])

    def actions_of(self, move: Move) -> list[int]:
        """The actions with which the selected agent makes that move. Raises `IllegalMove`."""
        self.game.copy().play(move)
        return self._builder.actions_of(move)

    def render(self) -> str | None:
        """The spectators' log since the last call: returned for "ansi", printed for "human"."""
        english, events = LANGUAGES[0], self.game.events[self._rendered :]
        names = [english.seat(seat) for seat in self._seats.values()]
        self._rendered += len(events)
        facts = [fact for event in events for fact in seen(event, SPECTATOR)]
        log = "".join(f"{english.fact(fact, names)}\n" for fact in facts)
        if self.render_mode != "human":
            return log
        print(log, end="")
        return None

    def close(self) -> None:
        """There is nothing to release."""

    def _ask(self) -> None:
        """Turns to the seat that must move, or ends the game."""
        game = self.game
        if seat := game.seat:
            offers = game.offers()
            self.agent_selection = self.possible_agents[seat - 1]
            self._builder = MoveBuilder(offers, seat, len(self._seats))
            if offers[0].move.verb == "pick":
                pool = [offer.move.character for offer in offers]
                self._drafts.setdefault((game.state.round, seat), []).append(pool)
        elif result := game.result:
            for agent, score in zip(self.agents, result.scores, strict=True):
                self.rewards[agent] = (score.seat in result.winners) / len(result.winners)
                self.terminations[agent] = True
                self.infos[agent] = {"score": score.total}
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()


def _action_space() -> spaces.Space[Any]:
    return spaces.Discrete(len(ACTIONS))


def _observation_space() -> spaces.Space[Any]:
    observation = spaces.Box(0, HIGHEST, (SIZE,), np.float32)
    mask = spaces.Box(0, 1, (len(ACTIONS),), np.int8)
    return spaces.Dict({"observation": observation, "action_mask": mask})
