"""Reads a position from a file, as people save them."""

import tomllib

import msgspec

from citadels.engine.legality import check
from citadels.engine.origins import Position


def read_position(source: bytes | str) -> Position:
    """The legal position in a TOML file. Raises `IllegalSetup`, naming the line and the cause."""
    text = source if isinstance(source, str) else source.decode("utf-8-sig")
    return check(msgspec.convert(tomllib.loads(text.lower()), Position))
