"""A game as one JSON Lines file: a header, then one event a line. See docs/records.md."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Annotated, NamedTuple, TypeVar

import msgspec
import webencodings
from msgspec.structs import replace

from citadels.engine.text import Sentence
from citadels.tables.events import (
    FORMAT,
    Barred,
    Created,
    Event,
    Invited,
    Left,
    Resigned,
    Seated,
    Stopped,
    Stored,
    Uninvited,
    Unseated,
    encode,
)
from citadels.tables.refusal import Refusal
from citadels.tables.table import Table

T = TypeVar("T")

_KIND = "citadels-record"
_NEXT_LINE = re.compile(rb"\s*+([^\n]+)")
_EPOCH = datetime.fromtimestamp(0, UTC)
_MILLISECOND = timedelta(milliseconds=1)


class BadRecord(Refusal):
    def __init__(self, line: int, cause: Sentence, revision: int = 0) -> None:
        if revision:
            super().__init__("BAD_RECORD", "at_revision", line=line, revision=revision, cause=cause)
        elif line:
            super().__init__("BAD_RECORD", "at_line", line=line, cause=cause)
        else:
            super().__init__("BAD_RECORD", cause)


class RecordedEvent(NamedTuple):
    """One event of a record, and the line that it stands on."""

    line: int
    revision: int
    at: int
    event: Event


class _Header(msgspec.Struct):
    format: str
    version: int


class _Heading(msgspec.Struct):
    game_id: str = ""
    players: dict[str, str] = {}


class _Line(Stored, frozen=True):
    revision: int
    time: Annotated[datetime, msgspec.Meta(tz=True)]
    event: Event


class _Aliases:
    """Numbers a game's players as they appear, so that a record names nobody on any server."""

    def __init__(self) -> None:
        self._given = {"": ""}

    def __call__(self, player: str) -> str:
        return self._given.setdefault(player, f"player_{len(self._given)}")


def write(game_id: str, history: Sequence[Table], names: Mapping[str, str]) -> Iterator[bytes]:
    """The lines of a record. `names` has the seated players' names, by their ids."""
    alias = _Aliases()
    events = [_detached(table.event, alias) for table in history]
    players = {alias(player): names[player] for player in sorted(names, key=alias)}
    yield (
        encode({"format": _KIND, "version": FORMAT, "game_id": game_id, "players": players}) + b"\n"
    )
    for table, event in zip(history, events, strict=True):
        yield encode(_Line(table.revision, _EPOCH + table.at * _MILLISECOND, event)) + b"\n"


def read(record: bytes) -> Iterator[RecordedEvent]:
    """The entries of a record, however it was saved. It checks their form, not their sense."""
    lines = _numbered(record)
    number, line = next(lines, (1, b""))
    if not line:
        raise BadRecord(number, Sentence("record_empty"))
    try:
        header = _parse(number, line, _Header)
    except BadRecord:
        header = None
    if header is None or header.format != _KIND or header.version < 1:
        raise BadRecord(0, Sentence("not_a_record"))
    if header.version > FORMAT:
        raise BadRecord(number, Sentence("record_too_new", version=header.version, known=FORMAT))
    alias = _Aliases()
    for number, line in lines:
        # An event holds only ids and numbers, so letter case never matters in it.
        parsed = _parse(number, line.lower(), _Line)
        at = (parsed.time - _EPOCH) // _MILLISECOND
        yield RecordedEvent(number, parsed.revision, at, _detached(parsed.event, alias))


def heading(record: bytes) -> tuple[str, dict[str, str]]:
    """The game's id and the players' names, from the header of a record that `read` accepts."""
    number, line = next(_numbered(record))
    try:
        found = _parse(number, line, _Heading)
    except BadRecord:
        raise BadRecord(number, Sentence("not_a_record")) from None
    return found.game_id, found.players


def _detached(event: Event, alias: _Aliases) -> Event:
    """The event without what ties it to this server's players and other games."""
    if isinstance(event, Unseated | Left | Resigned | Stopped) and event.by:
        event = replace(event, by=replace(event.by, player=alias(event.by.player)))
    match event:
        case Created():
            fork = event.fork and replace(event.fork, game_id="")
            host = alias(event.host)
            return replace(
                event,
                host=host,
                fork=fork,
                address="",
                rematch_of="",
                imported_at=None,
                importer="",
                rated=False,
                tournament="",
            )
        case Seated() | Invited() | Uninvited() | Barred():
            return replace(event, player=alias(event.player))
        case Unseated():
            return replace(event, player=alias(event.player), host=alias(event.host))
    return event


def _as_utf8(record: bytes) -> bytes:
    try:
        return webencodings.decode(record, "utf-8", "strict")[0].encode()
    except UnicodeDecodeError as error:
        if _KIND.encode() not in record:
            raise BadRecord(0, Sentence("not_a_record")) from None
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadRecord(line, Sentence("not_text")) from None


def _numbered(record: bytes) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank. It skips millions of blank ones in one step."""
    text = _as_utf8(record).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    number, counted_to = 1, 0
    while line := _NEXT_LINE.match(text, counted_to):
        number += text.count(b"\n", counted_to, line.start(1))
        counted_to = line.end()
        yield number, line[1]


def _parse(number: int, line: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(line, type=kind)
    except msgspec.ValidationError:
        raise BadRecord(number, Sentence("not_an_event")) from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise BadRecord(number, Sentence("not_json")) from None
