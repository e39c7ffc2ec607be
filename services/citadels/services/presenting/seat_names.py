"""What a table's seats are called."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache

from citadels.engine.text import LANGUAGES
from citadels.services.players.names import appearance
from citadels.tables.table import Occupant

_BOT_NAMES = ("Aldric", "Berta", "Cosimo", "Delphine", "Edmund", "Fenna", "Gaspard", "Hilde")


def name_of(number: int, seat: Occupant, names: Mapping[str, str]) -> str:
    if seat.player:
        return names.get(seat.player, "")
    return _BOT_NAMES[number - 1] if seat.bot else ""


def labels_of(seats: Sequence[Occupant], names: Mapping[str, str]) -> tuple[str, ...]:
    """Each seat's name, marked if it is a bot's or like another's: "Bot Berta", "Sam (2)"."""
    plain = [
        ("Bot " if seat.bot and not seat.player else "") + name_of(number, seat, names)
        for number, seat in enumerate(seats, 1)
    ]
    labels = list(plain)
    # Again until nothing changes, since a third player may be called "Sam (2)".
    while True:
        uses = Counter([*map(appearance, labels), *_nameless_seats()])
        numbered = [
            f"{name} ({number})" if name and uses[appearance(label)] > 1 else label
            for number, (name, label) in enumerate(zip(plain, labels, strict=True), 1)
        ]
        if numbered == labels:
            return tuple(labels)
        labels = numbered


@cache
def _nameless_seats() -> frozenset[str]:
    """How "Seat 3" and the like appear, in every language."""
    numbers = range(1, len(_BOT_NAMES) + 1)
    return frozenset(appearance(language.seat(seat)) for language in LANGUAGES for seat in numbers)
