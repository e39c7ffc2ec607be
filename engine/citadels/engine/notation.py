"""Reads a move from its line of notation."""

from typing import Any

from citadels.engine.city import plain
from citadels.engine.editions import CHARACTERS, DISTRICTS
from citadels.engine.errors import UnreadableMove, quoted
from citadels.engine.moves import VERBS, Move

_MAX_LENGTH = 20_000


def parse_move(text: str) -> Move:
    """The move that a line stands for, legal or not. Raises `UnreadableMove`."""
    if len(text) > _MAX_LENGTH:
        raise UnreadableMove(f"A move has at most {_MAX_LENGTH} characters.")
    verb, *words = text.split() or [""]
    if verb not in VERBS:
        raise UnreadableMove(f"There is no move {quoted(verb)}.")
    for form in VERBS[verb]:
        if (fields := _match(form.split(), words)) is not None:
            return Move(verb, **fields)
    forms = " or ".join(f'"{verb} {form}'.strip() + '"' for form in VERBS[verb])
    raise UnreadableMove(f"{quoted(text)} does not have the form {forms}.")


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
        if slot in ("SEAT", "COUNT") and word.isdecimal() and len(word) < 4 and int(word):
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
