"""Someone else's bot, whose faults are told in a sentence."""

import reprlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from inspect import signature
from pathlib import PurePath
from traceback import walk_tb

import msgspec

from citadels.bots._bot import Bot, BotError
from citadels.engine import Move, Offer, SeenFact, View
from citadels.engine.model.moves import fits, offer_of

_OFFERS_SHOWN = 8


class Guest(Bot):
    """Passes on the moves of another bot, if they are legal."""

    def __init__(self, name: str, bot: Bot) -> None:
        self._name = name
        self._bot = bot
        self.observes = _takes_facts(bot)

    def observe(self, view: View, facts: Sequence[SeenFact]) -> None:
        if self.observes:
            with blamed_on(self._name):
                self._bot.observe(view, facts)

    def choose(self, view: View) -> Move:
        with blamed_on(self._name):
            answer = self._bot.choose(view)
        move = self._as_move(answer)
        offers = view.prompt.offers if view.prompt else ()
        if fits(move, offers):
            return move
        if (offer := offer_of(move, offers)) and offer.blank:
            raise BotError(
                f'The bot {self._name} chose "{move}", but "{offer}" must be filled with '
                f"{offer.blank}."
            )
        shown = ", ".join(map(str, offers[:_OFFERS_SHOWN]))
        more = f" and {len(offers) - _OFFERS_SHOWN} more" if offers[_OFFERS_SHOWN:] else ""
        raise BotError(f'The bot {self._name} chose "{move}", but its offers were: {shown}{more}.')

    def _as_move(self, answer: object) -> Move:
        if isinstance(answer, Offer):
            raise BotError(
                f"The bot {self._name} returned an Offer: return its move, or fill(offer, chosen)."
            )
        if not isinstance(answer, Move):
            raise BotError(f"The bot {self._name} returned {reprlib.repr(answer)}, not a Move.")
        try:  # A struct's constructor checks no types.
            return msgspec.convert(msgspec.structs.asdict(answer), Move)
        except msgspec.ValidationError as error:
            raise BotError(f"The bot {self._name} returned a malformed Move: {error}.") from None


def _takes_facts(bot: Bot) -> bool:
    """A class may have no `observe`, or a method of that name that serves its own ends."""
    if getattr(type(bot), "observe", Bot.observe) is Bot.observe:
        return False
    try:
        signature(bot.observe).bind("view", "facts")
    except TypeError:
        return False
    return True


@contextmanager
def blamed_on(name: str) -> Iterator[None]:
    """Turns whatever a bot's code raises into a `BotError` that says where."""
    try:
        yield
    except BotError:
        raise
    except (Exception, SystemExit) as error:
        package = name.partition(":")[0].partition(".")[0]
        place = ""
        for frame, line in walk_tb(error.__traceback__):
            if frame.f_globals.get("__name__", "").partition(".")[0] == package:
                place = f" at {PurePath(frame.f_code.co_filename).name}:{line}"
        detail = " ".join(str(error).split()).rstrip(".")
        raise BotError(
            f"The bot {name} raised {type(error).__name__}{place}{detail and ': '}{detail}."
        ) from error
