"""What a player may be called."""

import unicodedata

from citadels.tables.refusal import Refusal

_JOINERS = "\u200c\u200d"  # invisible, but some scripts and emoji need them


def checked_name(name: str, longest: int) -> str:
    """The name as it is to be stored."""
    name = unicodedata.normalize("NFC", name).strip()
    if len(name) > longest:
        raise Refusal("BAD_NAME", "name_too_long", limit=longest)
    if not name.strip(_JOINERS + " "):
        raise Refusal("BAD_NAME", "name_empty")
    for character in name:
        if (
            unicodedata.category(character) in ("Cc", "Cf", "Zl", "Zp")
            and character not in _JOINERS
        ):
            raise Refusal("BAD_NAME", "name_has_control", code=f"U+{ord(character):04X}")
    return name
