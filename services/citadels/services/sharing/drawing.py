"""Draws a picture from the web client's art, which its build exports to `art/`."""

import json
import math
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import jinja2
import resvg_py
from rich.cells import cell_len, set_cell_size

from citadels.services.sharing.subjects import BoardPicture, Subject

WIDTH, HEIGHT = 1200, 630
_HERE = Path(__file__).parent
_FONT = "Source Sans 3 ExtraLight"  # the name inside the file, although its letters are bold
_WIDE_FONTS = "Noto Sans CJK SC, PingFang SC"
_CELL = 0.53  # a usual letter's width, as a share of the font's size


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def grid(self, count: int, columns: int, gap: float) -> Iterator["Box"]:
        rows = math.ceil(count / columns)
        width, height = (self.width + gap) / columns, (self.height + gap) / rows
        for index in range(count):
            row, column = divmod(index, columns)
            yield Box(self.x + column * width, self.y + row * height, width - gap, height - gap)

    def plots(self, count: int) -> Iterator["Box"]:
        """That many places for cards, in as many rows as makes the cards largest."""

        def size(columns: int) -> float:
            return min(self.width / columns, self.height / math.ceil(count / columns))

        return self.grid(count, max(range(1, count + 1), key=size), gap=5)


def prepare() -> None:
    _templates()


def draw(subject: Subject) -> bytes:
    """The PNG file. Letters that our font lacks come from the system's fonts."""
    name = "board.svg" if isinstance(subject, BoardPicture) else "list.svg"
    svg = _templates().get_template(name).render(subject._asdict())
    fonts = [str(_HERE / "art/font.ttf")]
    return bytes(resvg_py.svg_to_bytes(svg_string=svg, font_files=fonts, font_family=_FONT))


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    art = json.loads((_HERE / "art/art.json").read_text())
    templates.globals.update(art=art, root=art["colours"][":root"], Box=Box)
    templates.globals.update(WIDTH=WIDTH, HEIGHT=HEIGHT)
    templates.filters.update(fitted=_fitted, fonts=_fonts, painted=_painted)
    return templates


def _fitted(text: str, width: float, size: float) -> str:
    """The text, cut with an ellipsis to about that width."""
    text, cells = "".join(filter(str.isprintable, text)), int(width / size / _CELL)
    return text if cell_len(text) <= cells else set_cell_size(text, cells - 1).rstrip() + "…"


def _fonts(text: str) -> str:
    """Left to itself, the renderer takes any font that has a missing letter, even a thin one."""
    return f"{_WIDE_FONTS}, '{_FONT}'" if cell_len(text) > len(text) else f"'{_FONT}'"


def _painted(colour: str, palette: dict[str, str]) -> str:
    return re.sub(r"var\(--(\w+)\)", lambda variable: palette[variable[1]], colour)
