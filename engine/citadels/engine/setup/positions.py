"""Reads a position from a TOML file, as people save them."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec
import tomli
import webencodings

from citadels.engine.model.city import plain
from citadels.engine.model.errors import IllegalSetup
from citadels.engine.model.origins import Position, SeatPosition
from citadels.engine.model.sentence import Sentence
from citadels.engine.setup.legality import check

FORMAT = 1
MAX_SIZE = 64 * 1024
MAX_DOTS = 2000

_FROM_ONE = ("crown", "round", "city_size", "format")
_TOKEN = re.compile(r"""#.*|\[\[[ \t]*seats[ \t]*\]\]|\{|("[^"\n]*"|'[^'\n]*'|[\w+-]+)([ \t]*=)?""")


def read_position(source: bytes | str) -> Position:
    """The legal position in a file. Raises `IllegalSetup`, which names the line and the cause."""
    text = _decode(source)
    document = _parse(text)
    try:
        return check(_convert(document))
    except IllegalSetup as error:
        raise IllegalSetup(_at_line(_line_of(error, text), error.sentence)) from None


def _decode(source: bytes | str) -> str:
    if len(source) > MAX_SIZE:
        raise IllegalSetup(Sentence("position_too_large", limit=MAX_SIZE // 1024))
    if isinstance(source, bytes):
        try:
            source, _ = webencodings.decode(source, "utf-8", "strict")
        except UnicodeDecodeError as error:
            line = error.object[: error.start].count(b"\n") + 1
            raise IllegalSetup(_at_line(line, Sentence("not_text"))) from None
    # Text has the mark too if its file was opened as plain UTF-8.
    return io.StringIO(source.removeprefix("\ufeff"), newline=None).read()


def _parse(text: str) -> dict[str, Any]:
    # tomli takes quadratic time and memory over a long dotted key.
    if text.count(".") > MAX_DOTS:
        raise IllegalSetup(Sentence("too_many_dots", limit=MAX_DOTS))
    try:
        return tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        if error.pos < len(text):
            cause = Sentence("not_toml", detail=error.msg)
            raise IllegalSetup(_at_line(error.lineno, cause)) from None
        last = text.rstrip("\n").count("\n") + 1
        raise IllegalSetup(_at_line(last, Sentence("file_cut_short"))) from None
    except (RecursionError, ValueError):
        raise IllegalSetup(Sentence("file_too_deep")) from None


def _convert(document: dict[str, Any]) -> Position:
    version = _tidy("format", document.pop("format", FORMAT), 0)
    if version != FORMAT:
        message = Sentence("position_format", found=str(version), known=FORMAT)
        raise IllegalSetup(message, key="format")
    if document.get("edition") == 2016:
        document["edition"] = "2016"
    seats = document.pop("seats", [])
    if not (isinstance(seats, list) and all(isinstance(seat, dict) for seat in seats)):
        raise IllegalSetup(Sentence("seats_not_tables"), key="seats")
    fields = _fields(document, Position, 0)
    held = [SeatPosition(**_fields(seat, SeatPosition, n)) for n, seat in enumerate(seats, 1)]
    return Position(**fields, seats=tuple(held))


def _fields(table: dict[str, Any], kind: type[msgspec.Struct], seat: int) -> dict[str, Any]:
    types = {field.name: field.type for field in msgspec.structs.fields(kind)}
    fields = {}
    for key, value in table.items():
        if key not in types:
            message = Sentence("unknown_key", typed=key, choices=tuple(types))
            raise IllegalSetup(message, key=key, seat=seat)
        try:
            fields[key] = _tidy(key, msgspec.convert(value, types[key]), seat)
        except (msgspec.ValidationError, UnicodeError):
            raise IllegalSetup(_wanted(key, types[key]), key=key, seat=seat) from None
    return fields


def _tidy(key: str, value: Any, seat: int) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_as_id, value))
    if isinstance(value, str):
        return _as_id(value)
    # In a `Position` 0 stands for the default, but in a file it is a mistake.
    if not isinstance(value, int) or abs(value) >= 2**31 or (value == 0 and key in _FROM_ONE):
        raise IllegalSetup(Sentence("out_of_range", field=key), key=key, seat=seat)
    return value


def _as_id(name: str) -> str:
    return "_".join(re.sub("['’]", "", name).lower().split())


def _wanted(key: str, kind: type) -> Sentence:
    if kind is int:
        return Sentence("takes_number", field=key)
    return Sentence("takes_name" if kind is str else "takes_names", field=key)


def _at_line(line: int, cause: Sentence) -> Sentence:
    return Sentence("at_line", line=line, cause=cause)


def _line_of(error: IllegalSetup, text: str) -> int:
    key, seat, word = error.where
    lines = [
        line
        for line, at_key, at_seat, at_word in _words(text)
        if key in ("", at_key) and seat in (0, at_seat) and word in ("", at_word, plain(at_word))
    ]
    # Of a card that stands too often, the last is the one too many.
    return lines[-1 if word else 0] if lines else 1


def _words(text: str) -> Iterator[tuple[int, str, int, str]]:
    """Each key and value of the file: its line, the key and seat it is under, and its word."""
    key, seat = "", 0
    for number, line in enumerate(text.split("\n"), 1):
        for token in _TOKEN.finditer(line):
            word = (token[1] or "").strip("\"'")
            if "\\" in word:
                with suppress(tomli.TOMLDecodeError):
                    word = tomli.loads(f"word = {token[1]}")["word"]
            if token[0].startswith(("{", "[[")):
                key, seat = "seats", seat + 1
            elif token[2]:
                key, word = word, ""
            if not token[0].startswith("#"):
                yield number, key, seat, _as_id(word)
