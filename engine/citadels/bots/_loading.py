"""From a bot's name to an instance."""

import sys
from importlib import import_module, invalidate_caches
from random import Random
from typing import Any

from citadels.bots._bot import Bot, BotError
from citadels.bots._greedy import GreedyBot
from citadels.bots._guest import Guest, blamed_on
from citadels.bots._random import RandomBot
from citadels.bots._thinker import THINKING_BOTS, Thinker

_OURS: dict[str, type[Bot]] = {"random": RandomBot, "greedy": GreedyBot}

BOTS = (*_OURS, *THINKING_BOTS)
"""The ids of the bots that come with the package."""


def load(name: str, seed: int | str | bytes | None = None) -> Bot:
    """A new bot: one of `BOTS`, or your own class, named as `module:Class`.

    The same seed gives the same `random`. Loading a class runs its module, so never pass a
    stranger's name. Raises `BotError`, as does the `choose` of a class that fails or cheats.
    """
    if name in _OURS:
        return _create(_OURS[name], seed)
    if name in THINKING_BOTS:
        thinker = Thinker(name)
        thinker.random = Random(seed)
        return thinker
    kind = _find(name)
    with blamed_on(name):
        return Guest(name, _create(kind, seed) if issubclass(kind, Bot) else kind())


def _create(kind: type[Bot], seed: int | str | bytes | None) -> Bot:
    # Seeded before `__init__`, which may then use `random` and need not take or pass on a seed.
    bot = kind.__new__(kind)
    bot.random = Random(seed)
    kind.__init__(bot)
    return bot


def _find(name: str) -> type[Any]:
    module_name, _, class_name = name.partition(":")
    if module_name.endswith(".py") or not all(
        word.isidentifier() for word in (*module_name.split("."), class_name)
    ):
        raise BotError(
            f'There is no bot "{name}": use {", ".join(BOTS)} or module:Class, '
            "such as my_bot:MyBot for a class in my_bot.py."
        )
    if module_name not in sys.modules:
        if "" not in sys.path:
            sys.path.append("")  # the current directory; last, so that it hides nothing we import
        invalidate_caches()
    with blamed_on(name):
        try:
            kind = getattr(import_module(module_name), class_name, None)
        except ModuleNotFoundError as error:
            if not f"{module_name}.".startswith(f"{error.name}."):
                raise
            raise BotError(
                f'There is no module "{module_name}", installed or in the current directory.'
            ) from None
    if not isinstance(kind, type):
        raise BotError(f'The module "{module_name}" has no class "{class_name}".')
    if getattr(kind, "choose", Bot.choose) is Bot.choose:
        raise BotError(f"The bot {name} has no method choose(self, view).")
    return kind
