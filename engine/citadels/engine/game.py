"""A game as one object that remembers its events and its chance."""

from __future__ import annotations

from citadels.engine.history.decider import make_move, offers, start
from citadels.engine.history.events import Event, fold
from citadels.engine.knowledge.views import view
from citadels.engine.model.board import SPECTATOR, Result, View
from citadels.engine.model.chance import SeededChance, mix
from citadels.engine.model.moves import Move, Offer
from citadels.engine.model.origins import Position, Setup
from citadels.engine.model.state import State
from citadels.engine.text.notation import parse_move


class Game:
    """A game in progress. Begin one with `Game.create`."""

    __slots__ = ("_key", "_shared", "_state", "events")

    def __init__(self, key: bytes, events: list[Event], state: State | None = None) -> None:
        self._key = key
        self.events = events
        self._state = state or fold(events)
        self._shared = True  # someone else may hold the state, so the next move must copy it

    @classmethod
    def create(cls, origin: Setup | Position | None = None, seed: int | str | bytes = 0) -> Game:
        """Begins a game. The same origin, seed and moves always give the same game."""
        key = mix(seed if isinstance(seed, bytes) else str(seed).encode(), [])
        event, state = start(origin or Setup(), SeededChance(key, 0))
        return cls(key, [event], state)

    def __repr__(self) -> str:
        return repr(self._state).replace("State", "Game")

    def __reduce__(self) -> tuple[object, ...]:
        return Game, (self._key, self.events.copy(), self.state)

    @property
    def state(self) -> State:
        """The game as it is now. Later moves do not change it."""
        self._shared = True
        return self._state

    @state.setter
    def state(self, state: State) -> None:
        self._state, self._shared = state, True

    @property
    def seat(self) -> int | None:
        """The seat that must move, or None once the game is over."""
        return self._state.seat

    @property
    def over(self) -> bool:
        return self._state.result is not None

    @property
    def result(self) -> Result | None:
        return self._state.result

    def offers(self) -> tuple[Offer, ...]:
        """Every legal move of the seat that must move."""
        return offers(self._state)

    def play(self, move: Move | Offer | str) -> Event:
        """Makes a move for the seat that must move, or raises and changes nothing."""
        if not isinstance(move, Move):
            move = move.move if isinstance(move, Offer) else parse_move(move)
        state = self._state.copy() if self._shared else self._state
        seat = state.question.seat if state.question else 0
        event = make_move(state, seat, move, SeededChance(self._key, state.events))
        self._state, self._shared = state, False
        self.events.append(event)
        return event

    def view(self, viewer: int = SPECTATOR) -> View:
        """The board as a seat, `SPECTATOR` or `OPEN` knows it."""
        return view(self._state, viewer)

    def copy(self) -> Game:
        """A game that goes on independently, with the same secrets and the same luck to come."""
        return Game(self._key, self.events.copy(), self.state)
