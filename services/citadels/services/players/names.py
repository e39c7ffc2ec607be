"""What a player may be called, and which names look alike."""

import re
import unicodedata
from functools import lru_cache

import disarm

from citadels.tables.refusal import Refusal

# Marks of direction, hyphenation and line breaking, which come along when a name is pasted.
_STRAY = re.compile("[\u00ad\u061c\u200b\u200e\u200f\u2060\ufeff]")
# Invisible, but part of real names: joiners, Mongolian's vowel separator and the tags of flags.
_SHAPING = re.compile("[\u180e\u200c\u200d\U000e0020-\U000e007f]")
# Not spaces or control characters, yet drawn as nothing: fillers, variation selectors and the like.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\ufff0-\ufffc\U00013441\U00013442\U00016fe4\U0001d159\U000e0000-\U000e0fff]"
)


def checked_name(name: str, longest: int) -> str:
    """The name as it is to be stored."""
    name = unicodedata.normalize("NFC", _STRAY.sub("", name)).strip()
    if len(name) > longest:
        raise Refusal("BAD_NAME", "name_too_long", limit=longest)
    for character in _SHAPING.sub("", name):
        if unicodedata.category(character) in ("Cc", "Cf", "Zl", "Zp"):
            raise Refusal("BAD_NAME", "name_has_control", code=f"U+{ord(character):04X}")
    if all(unicodedata.category(character)[0] == "M" for character in _drawn(name)):
        raise Refusal("BAD_NAME", "name_invisible" if name else "name_empty")
    return name


@lru_cache(4096)
def appearance(name: str) -> str:
    """The same text for names that differ only in case, width, spacing or look-alike letters."""
    skeleton = disarm.skeleton_key(_drawn(name), digit_policy="tr39")
    return skeleton.replace("i", "l").replace("rn", "m")


def _drawn(name: str) -> str:
    return "".join(_BLANK.sub("", _SHAPING.sub("", name)).split())
