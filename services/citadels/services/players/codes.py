"""Codes that let someone in, which are easy to read out and slow to guess."""

import re
import secrets
import unicodedata
from urllib.parse import unquote

from citadels.tables.links import find_link

_SYMBOLS = "23456789BCDFGHJKMNPQRSTVWXYZ"  # no look-alikes, and no vowels to spell words with
_LONGEST_TYPED = 2000


def new_code(length: int) -> str:
    return "".join(map(secrets.choice, [_SYMBOLS] * length))


def is_code(code: str, length: int) -> bool:
    return len(code) == length and set(code) <= set(_SYMBOLS)


def with_dashes(code: str) -> str:
    return "-".join(code[start : start + 4] for start in range(0, len(code), 4))


def read_code(typed: str) -> str:
    """The code as it is stored, from a link or as people type it: any case, width and dashes."""
    text = unicodedata.normalize("NFKC", unquote(typed[:_LONGEST_TYPED]))
    text = find_link(text).invite or text
    # A Japanese keyboard gives its long-vowel mark for a hyphen.
    return re.sub(r"[\W_\u30fc]", "", text).upper()
