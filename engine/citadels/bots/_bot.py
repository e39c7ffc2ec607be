"""What every bot is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from random import Random

from citadels.engine import Move, SeenFact, View


class BotError(Exception):
    """A bot cannot be loaded, failed, or chose an illegal move. The message is one sentence."""


class Bot(ABC):
    """Plays one seat of one game."""

    @cached_property
    def random(self) -> Random:
        """The bot's own source of chance, which `load` seeds."""
        return Random()

    @cached_property
    def observes(self) -> bool:
        """Whether `observe` does anything, so that a caller can save making views for it."""
        return type(self).observe is not Bot.observe

    def observe(self, view: View, facts: Sequence[SeenFact]) -> None:  # noqa: B027
        """Called after each event of the game, with what the seat then sees and what it learnt."""

    @abstractmethod
    def choose(self, view: View) -> Move:
        """The move of one of `view.prompt.offers`, with its blank filled if it has one."""
