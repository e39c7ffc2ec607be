"""What every bot is."""

from abc import ABC, abstractmethod
from functools import cached_property
from random import Random

from citadels.engine import Move, View


class BotError(Exception):
    """A bot cannot be loaded, failed, or chose an illegal move. The message is one sentence."""


class Bot(ABC):
    """Plays one seat of one game."""

    @cached_property
    def random(self) -> Random:
        """The bot's own source of chance, which `load` seeds."""
        return Random()

    @abstractmethod
    def choose(self, view: View) -> Move:
        """The move of one of `view.prompt.offers`, with its blank filled if it has one."""
