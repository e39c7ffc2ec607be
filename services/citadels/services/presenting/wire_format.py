"""Protobuf's wire format, for joining parts that are already serialised. Nothing else writes it.

A message's bytes are those of its fields, end to end, in any order. No field but a repeated one
may appear twice: the protobuf specification would merge them, but protobuf.js does not.

The library can join parts only by parsing them and writing them out again, which takes several
times as long. `benchmarks/parts/encoding.py` measures both ways.
"""

from functools import lru_cache


def field(field_number: int, content: bytes) -> bytes:
    """A field that holds a message or a string."""
    return _head(field_number << 3 | 2, len(content)) + content


def number(field_number: int, value: int) -> bytes:
    """A field that holds a number, which is not negative."""
    return _head(field_number << 3, value) if value else b""


def time(milliseconds: int) -> bytes:
    """A `Timestamp`."""
    return number(1, milliseconds // 1000) + number(2, milliseconds % 1000 * 1_000_000)


@lru_cache(8192)
def _head(tag: int, value: int) -> bytes:
    return _varint(tag) + _varint(value)


def _varint(value: int) -> bytes:
    low_first = bytearray()
    while value > 127:
        low_first.append(value & 127 | 128)
        value >>= 7
    low_first.append(value)
    return bytes(low_first)
