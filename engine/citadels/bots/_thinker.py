"""The bots that think: the expert, and its levels. They load numpy and their weights when asked."""

from collections.abc import Callable, Sequence
from random import Random

from citadels.bots._bot import Bot, BotError
from citadels.engine import Knowledge, Move, SeenFact, View

LEVELS = ("easy", "normal", "hard")
"""The levels that people choose from. `expert` is another name for `hard`."""

THINKING_BOTS = (*LEVELS, "expert")
"""The bots that may take long enough to hold up an event loop."""


def think(
    name: str,
    knowledge: Knowledge,
    seed: int | str | bytes | None = None,
    stop: Callable[[], bool] | None = None,
) -> Move:
    """The move of one of `THINKING_BOTS`, for a seat that must move and has that knowledge.

    The same knowledge and seed give the same move, unless `stop` cuts the search short by
    returning True. It is asked every few milliseconds.
    """
    from citadels.bots._expert import search, thinking

    if name not in THINKING_BOTS:
        raise BotError(f'The bot "{name}" does not think: use {", ".join(THINKING_BOTS)}.')
    prompt = knowledge.view.prompt if knowledge.view else None
    if not (prompt and prompt.offers):
        raise BotError("It is not this seat's move.")
    if len(prompt.offers) == 1 and not prompt.offers[0].blank:
        return prompt.offers[0].move
    level = thinking.LEVELS["hard" if name == "expert" else name]
    return thinking.choose(knowledge, level, Random(seed), stop or search.never)


class Thinker(Bot):
    """Remembers what its seat has seen, and thinks from that alone."""

    def __init__(self, name: str) -> None:
        self._name, self._knowledge = name, Knowledge()

    def observe(self, view: View, facts: Sequence[SeenFact]) -> None:
        self._knowledge.observe(view, facts)

    def choose(self, view: View) -> Move:
        self._knowledge.observe(view)
        return think(self._name, self._knowledge, self.random.getrandbits(64))
