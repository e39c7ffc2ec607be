"""Breaks text into lines between words, or anywhere in Chinese."""

import os
import re
import shutil
from collections.abc import Iterator
from typing import TextIO

from rich.cells import cell_len, chop_cells

from citadels.cli.terminal.plain import plain

_NARROWEST = 20  # columns that an indent must leave
_IDEOGRAPH = "\u3400-\u9fff"
# Punctuation stays with its word, even where French sets it off with a space.
_PIECE = re.compile(
    rf" *(?:« |[「（“])*(?:[{_IDEOGRAPH}]|[^ {_IDEOGRAPH}]+)(?: [:;?!»]|[，。：；？！、」）”.,])*"
)


def fitted(text: str, stream: TextIO, hang: int = 0) -> str:
    """Anybody's text, safe to print and wrapped to the terminal. A pipe gets one line, for grep."""
    if not (stream.isatty() or "COLUMNS" in os.environ):
        return plain(text)
    return "\n".join(wrap(plain(text), shutil.get_terminal_size().columns, hang))


def wrap(text: str, width: int, hang: int = 0) -> Iterator[str]:
    """The text's lines. Those after the first start with `hang` spaces."""
    indent = " " * (hang if hang <= width - _NARROWEST else 2)
    line = ""
    for piece in _PIECE.findall(text):
        if line and cell_len(line + piece) > width:
            yield line
            line, piece = indent, piece.lstrip(" ")
        *full, line = chop_cells(line + piece, width)
        yield from full
    yield line
