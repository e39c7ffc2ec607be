"""Reads a move from its line of notation."""

from functools import lru_cache
from typing import Any

from citadels.engine.model.city import plain
from citadels.engine.model.errors import UnreadableMove
from citadels.engine.model.moves import VERBS, Move
from citadels.engine.model.sentence import Sentence
from citadels.engine.setup.editions import CHARACTERS, DISTRICTS
from citadels.engine.text.respelling import is_number, respell

_MAX_LENGTH = 20_000
_MAX_LOOSE_LENGTH = 1_000
_MAX_CACHED_LENGTH = 80


def parse_move(text: str) -> Move:
    """The move that a line stands for, legal or not. Raises `UnreadableMove`.

    Cards may be named in any language, and case, accents and spacing make no difference.
    """
    return _parse_short(text) if len(text) <= _MAX_CACHED_LENGTH else _parse(text)


def _parse(text: str) -> Move:
    if len(text) > _MAX_LENGTH:
        raise UnreadableMove(Sentence("move_too_long", limit=_MAX_LENGTH))
    if move := _exact(text.split()):
        return move
    if len(text) > _MAX_LOOSE_LENGTH:
        raise UnreadableMove(Sentence("loose_move_too_long", limit=_MAX_LOOSE_LENGTH))
    move = _exact(respell(text))
    assert move, "respell follows the same forms"
    return move


_parse_short = lru_cache(4096)(_parse)


def _exact(words: list[str]) -> Move | None:
    for form in VERBS.get(words[0], ()) if words else ():
        if (fields := _match(form.split(), words[1:])) is not None:
            return Move(words[0], **fields)
    return None


def _match(slots: list[str], words: list[str]) -> dict[str, Any] | None:
    fields: dict[str, Any] = {}
    if slots and slots[-1].endswith("..."):
        known = CHARACTERS if slots[-1] == "CHARACTER..." else DISTRICTS
        slots, words, items = slots[:-1], words[: len(slots) - 1], words[len(slots) - 1 :]
        if not items or not all(item in known for item in items):
            return None
        fields["items"] = tuple(items)
    if len(slots) != len(words):
        return None
    for slot, word in zip(slots, words, strict=True):
        if slot in ("SEAT", "COUNT") and is_number(word):
            fields[slot.lower()] = int(word)
        elif slot == "CHARACTER" and word in CHARACTERS:
            fields["character"] = word
        elif slot in ("DISTRICT", "OTHER_DISTRICT") and plain(word) in DISTRICTS:
            fields[slot.lower()] = word
        elif slot.isupper() or word not in slot.split("|"):
            return None
        elif word not in ("for", "from", "sacrificing"):
            fields["option"] = word
    return fields
