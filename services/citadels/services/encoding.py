"""The parts of an update, serialised, so that what recurs is serialised once.

A message's bytes are those of its fields, end to end, in any order. No field but a repeated one
may appear twice: the protobuf specification would merge them, but protobuf.js does not.
"""

from functools import lru_cache
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from citadels import engine
from citadels.engine.text import Language
from citadels.services.wire import to_message
from citadels.v1.board_pb2 import Fact, Offer, Prompt, View
from citadels.v1.table_pb2 import Update

_RECURRING = 8192

Names = tuple[str, ...]


def field(number: int, content: bytes) -> bytes:
    """A field, numbered below 16, that holds a message or a string."""
    head, size = [number << 3 | 2], len(content)
    while size > 127:
        head.append(size & 127 | 128)
        size >>= 7
    head.append(size)
    return bytes(head) + content


class Boards:
    """Serialises one game's views. A move changes few of their parts, so it keeps the last ones."""

    __slots__ = ("_last",)

    def __init__(self) -> None:
        self._last: dict[tuple[str, int], tuple[tuple[Any, ...], bytes]] = {}

    def board(self, view: engine.View, language: Language) -> bytes:
        """The fields of a `View`, but for its prompt."""
        rest = to_message(replace(view, cast=(), uniques=(), seats=(), prompt=None), View)
        if view.result:
            for line in (line for score in rest.result.scores for line in score.lines):
                line.label = language.name(line.cause)
        parts = [self._part("cast", 0, view.cast), self._part("uniques", 0, view.uniques)]
        parts += [self._part("seats", seat.seat, (seat,)) for seat in view.seats]
        return rest.SerializeToString() + b"".join(parts)

    def secrets(self, secrets: engine.Secrets) -> bytes:
        """A field of a `View`."""
        return self._part("secrets", secrets.seat, (secrets,))

    def _part(self, name: str, seat: int, values: tuple[Any, ...]) -> bytes:
        last = self._last.get((name, seat))
        if last is None or last[0] != values:
            encoded = View(**{name: to_builtins(values)}).SerializeToString()
            last = self._last[name, seat] = values, encoded
        return last[1]


def facts(play: engine.Event, viewer: int, names: Names, language: Language) -> bytes:
    """The `facts` of an `Update`."""
    return b"".join(
        [
            field(
                Update.FACTS_FIELD_NUMBER,
                _fact(fact) + field(Fact.TEXT_FIELD_NUMBER, language.fact(fact, names).encode()),
            )
            for fact in engine.seen(play, viewer)
        ]
    )


def question(view: engine.View, names: Names, language: Language, *, own: bool) -> bytes:
    """The `text` and `offers` of a `Prompt`."""
    assert view.prompt is not None
    text = field(Prompt.TEXT_FIELD_NUMBER, language.prompt(view, names, own=own).encode())
    offers = [_offer(offer, language.offer(offer, view, names)) for offer in view.prompt.offers]
    return text + b"".join(offers)


@lru_cache(_RECURRING)
def _fact(fact: engine.SeenFact) -> bytes:
    return to_message(fact, Fact).SerializeToString()


@lru_cache(_RECURRING)
def _offer(offer: engine.Offer, label: str) -> bytes:
    message = Offer(**to_builtins(offer), notation=str(offer), label=label)
    return field(Prompt.OFFERS_FIELD_NUMBER, message.SerializeToString())
