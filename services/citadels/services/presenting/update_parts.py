"""The parts of an update, serialised, so that what recurs is serialised once."""

from collections.abc import Iterable
from functools import lru_cache

from msgspec import to_builtins
from msgspec.structs import replace

from citadels import engine
from citadels.engine.text import Language
from citadels.services.presenting.closing_facts import BOARD_KINDS, closing_facts
from citadels.services.presenting.structs import to_message
from citadels.services.presenting.wire_format import field
from citadels.tables.events import Fork
from citadels.tables.result import TableResult
from citadels.v1.board_pb2 import Fact, Offer, Prompt, View
from citadels.v1.table_pb2 import Update

_RECURRING = 8192

_EARLIER_PLAYS = 400  # more than a usual game has

Names = tuple[str, ...]


class Boards:
    """Serialises one game's views. A move changes few seats, so it keeps their last bytes."""

    __slots__ = ("_last",)

    def __init__(self) -> None:
        self._last: dict[tuple[str, int], tuple[object, bytes]] = {}

    def board(self, view: engine.View, language: Language) -> bytes:
        """The fields of a `View`, but for its prompt."""
        rest = replace(view, cast=(), uniques=(), seats=(), turn=None, prompt=None)
        parts = [
            _opened(rest, language) if view.secrets else _recurring(rest),
            self._field("uniques", view.uniques),
            _recurring_fields(turn=view.turn),
            self._field("cast", view.cast),
        ]
        return b"".join(parts + [self.entry("seats", seat) for seat in view.seats])

    def entry(self, name: str, value: engine.SeatView | engine.Secrets) -> bytes:
        """One of a `View`'s `seats` or `secrets`."""
        last = self._last.get((name, value.seat))
        if last is None or last[0] != value:
            last = self._last[name, value.seat] = value, _view(**{name: (value,)})
        return last[1]

    def _field(self, name: str, value: object) -> bytes:
        last = self._last.get((name, 0))
        if last is None or last[0] is not value:
            last = self._last[name, 0] = value, _recurring_fields(**{name: value})
        return last[1]


def facts(
    play: engine.Event | None,
    result: TableResult | None,
    viewer: int,
    names: Names,
    language: Language,
) -> bytes:
    """The `facts` of an `Update`: those of its play, and then those of the game's result."""
    told = _told(play, viewer, names, language) if play else []
    if result:
        told += closing_facts(result, names, language)
    return _facts(Update.FACTS_FIELD_NUMBER, told)


def earlier_facts(fork: Fork, viewer: int, names: Names, language: Language) -> bytes:
    """The `earlier_facts` of a fork's first `Update` with a board."""
    plays = [play for chapter in fork.chapters for play in chapter.plays][-_EARLIER_PLAYS:]
    told = [each for play in plays for each in _told(play, viewer, names, language)]
    return _facts(Update.EARLIER_FACTS_FIELD_NUMBER, told)


def _told(
    play: engine.Event, viewer: int, names: Names, language: Language
) -> list[tuple[engine.SeenFact, str]]:
    seen = engine.seen(play, viewer)
    return [(fact, language.fact(fact, names)) for fact in seen if fact.kind not in BOARD_KINDS]


def _facts(key: int, told: Iterable[tuple[engine.SeenFact, str]]) -> bytes:
    return b"".join(
        [
            field(key, _fact(fact) + field(Fact.TEXT_FIELD_NUMBER, text.encode()))
            for fact, text in told
        ]
    )


def question(view: engine.View, names: Names, language: Language, *, own: bool) -> bytes:
    """The fields of a `Prompt`, but for its revision and deadline."""
    assert view.prompt is not None
    text = field(Prompt.TEXT_FIELD_NUMBER, language.prompt(view, names, own=own).encode())
    offers = [
        _offer(offer, terms := engine.terms(offer, view), language.offer(offer, view, names, terms))
        for offer in view.prompt.offers
    ]
    return _asking(replace(view.prompt, offers=())) + text + b"".join(offers)


@lru_cache(_RECURRING)
def _fact(fact: engine.SeenFact) -> bytes:
    return to_message(fact, Fact).SerializeToString()


@lru_cache(_RECURRING)
def _offer(offer: engine.Offer, terms: engine.Terms, label: str) -> bytes:
    message = Offer(
        **to_builtins(offer), notation=str(offer), label=label, terms=to_builtins(terms)
    )
    return field(Prompt.OFFERS_FIELD_NUMBER, message.SerializeToString())


@lru_cache(_RECURRING)
def _asking(prompt: engine.Prompt) -> bytes:
    return to_message(prompt, Prompt).SerializeToString()


def _view(**fields: object) -> bytes:
    return View(**to_builtins(fields)).SerializeToString()


_recurring_fields = lru_cache(_RECURRING)(_view)


def _opened(view: engine.View, language: Language) -> bytes:
    message = to_message(view, View)
    for score in message.result.scores:
        for line in score.lines:
            line.label = language.name(line.cause)
    return message.SerializeToString()


@lru_cache(_RECURRING)
def _recurring(view: engine.View) -> bytes:
    return to_message(view, View).SerializeToString()
