"""What each viewer is sent of an event. Everything that a client sees of a board is chosen here."""

from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from time import monotonic, thread_time
from typing import NamedTuple
from weakref import WeakKeyDictionary

from msgspec import Struct
from msgspec.structs import replace

from citadels import engine
from citadels.engine import OPEN, SPECTATOR
from citadels.engine.serving import insiders, secrets
from citadels.engine.text import Language
from citadels.services.games.live import GameRevision, Lineage
from citadels.services.players.directory import Directory, Identity, PlayerNames
from citadels.services.presenting.actions import describe_action
from citadels.services.presenting.game import to_game
from citadels.services.presenting.seat_names import labels_of
from citadels.services.presenting.update_parts import (
    Boards,
    Names,
    earlier_facts,
    facts,
    question,
)
from citadels.services.presenting.wire_format import field, number, time
from citadels.services.ratings.changes import KEPT_SECONDS, Changes, RatingChanges, moves_ratings
from citadels.services.runtime.fairness import note_step
from citadels.tables.clock import bot_to_move
from citadels.tables.events import Moved, Started, Uninvited, Unseated
from citadels.tables.table import Outline, Table
from citadels.tables.take_backs import revision_to_take_back
from citadels.v1.board_pb2 import Prompt, View
from citadels.v1.table_pb2 import Action, Game, Update

_UPDATE = 1  # its field in every response that holds one, so that they share the bytes
_PLAYS = Moved, Started
_STALE = attrgetter("stale")


class _Roster(NamedTuple):
    """Who is at the table, which moves do not change."""

    outline: Outline
    players: list[Identity]
    names: dict[str, str]
    seat_names: Names
    game_id: bytes  # as the field of an `Update`
    game: bytes  # a `Game`, but for its `waiting_seat`
    expiry: float | None = None  # with changes of ratings, which a void may alter

    @property
    def stale(self) -> bool:
        expired = self.expiry is not None and self.expiry < monotonic()
        return expired or any(map(_STALE, self.players))


class _Carried:
    """What one revision's updates leave for the next revision's."""

    __slots__ = ("boards", "roster")

    def __init__(self) -> None:
        self.boards = Boards()
        self.roster: _Roster | None = None


class _Parts(Struct):
    """The serialised parts of the spectators' update, or of the open one.

    `facts` and `prompt` are empty until an update needs them, since a seat may have its own.
    """

    viewer: int
    names: Names
    head: bytes
    action: bytes
    play: engine.Event | None = None
    insiders: frozenset[int] = frozenset()
    facts: bytes = b""
    view: engine.View | None = None
    board: bytes = b""
    prompt: bytes = b""


class Updates:
    """Builds a revision's update once for each audience and language.

    It keeps the bytes for as long as anything else keeps the revision.
    """

    def __init__(self, directory: Directory, changes: RatingChanges) -> None:
        self._directory = directory
        self._changes = changes
        self._builders: WeakKeyDictionary[GameRevision, _Builder] = WeakKeyDictionary()
        self._carried: WeakKeyDictionary[Lineage, _Carried] = WeakKeyDictionary()
        # A revision's streams ask one after another. No player has changed since this was checked.
        self._last: _Builder | None = None
        directory.changed.subscribe(self._forget_last)

    async def update(self, revision: GameRevision, viewer: int, language: Language) -> bytes:
        """A serialised response that holds the viewer's update."""
        builder = self._last
        if builder is None or builder.table is not revision.table:
            builder = self._builders.get(revision)
            if builder is None or builder.roster.stale:
                builder = await self._start(revision)
            elif builder.roster.expiry is None:
                self._last = builder
        return builder.built.get((viewer, language)) or builder.update(viewer, language)

    def _forget_last(self, changed: Identity) -> None:
        self._last = None

    async def _start(self, revision: GameRevision) -> "_Builder":
        lineage, table = revision.lineage, revision.table
        carried = self._carried.get(lineage) or self._carried.setdefault(lineage, _Carried())
        roster = carried.roster
        if roster is None or roster.outline is not table.outline or roster.stale:
            roster = carried.roster = await self._load_names(revision)
            if (builder := self._builders.get(revision)) and not builder.roster.stale:
                return builder  # another stream made it while this one waited
        builder = self._builders[revision] = _Builder(table, roster, carried.boards)
        return builder

    async def _load_names(self, revision: GameRevision) -> _Roster:
        game_id, outline, event = revision.game_id, revision.table.outline, revision.table.event
        gone = {event.player} if isinstance(event, Unseated | Uninvited) and event.player else set()
        players = await self._directory.get_all(outline.named | gone)
        if not moves_ratings(outline):
            return _roster(game_id, outline, players, PlayerNames(players))
        changes = (await self._changes.of({game_id: outline})).get(game_id)
        roster = _roster(game_id, outline, players, PlayerNames(players), changes)
        return roster._replace(expiry=monotonic() + KEPT_SECONDS)


def record_updates(
    game_id: str,
    history: Iterable[Table],
    names: dict[str, str],
    viewer: Callable[[Table], int],
    language: Language,
) -> Iterator[bytes]:
    """The same responses for a game that no server holds."""
    boards, named = Boards(), PlayerNames()
    named.update(names)
    for table in history:
        builder = _Builder(table, _roster(game_id, table.outline, [], named), boards)
        yield builder.update(viewer(table), language)


def _roster(
    game_id: str,
    outline: Outline,
    players: list[Identity],
    names: PlayerNames,
    changes: Changes | None = None,
) -> _Roster:
    named = field(Update.GAME_ID_FIELD_NUMBER, game_id.encode())
    game = to_game(game_id, outline, names, changes=changes).SerializeToString()
    return _Roster(outline, players, names, labels_of(outline.seats, names), named, game)


class _Builder:
    """The updates of one revision, under one set of names."""

    __slots__ = ("_boards", "_parts", "built", "roster", "table")

    def __init__(self, table: Table, roster: _Roster, boards: Boards) -> None:
        self.table = table
        self.roster = roster
        self._boards = boards
        self._parts: dict[tuple[int, Language], _Parts] = {}
        self.built: dict[tuple[int, Language], bytes] = {}

    def update(self, viewer: int, language: Language) -> bytes:
        """Builds an update, and keeps it in `built`."""
        began = thread_time()
        key = OPEN if viewer == OPEN else SPECTATOR, language
        parts = self._parts.get(key) or self._parts.setdefault(key, self._shared(*key))
        built = self.built[viewer, language] = self._assemble(viewer, language, parts)
        note_step(began)
        return built

    def _shared(self, viewer: int, language: Language) -> _Parts:
        roster = self.roster
        table, event, names = self.table, self.table.event, roster.seat_names
        if not all(names):
            names = tuple(name or language.seat(seat) for seat, name in enumerate(names, 1))
        game = roster.game + number(Game.WAITING_SEAT_FIELD_NUMBER, table.waiting_on)
        head = roster.game_id + field(Update.GAME_FIELD_NUMBER, game)
        head += number(Update.REVISION_FIELD_NUMBER, table.revision)
        head += field(Update.TIME_FIELD_NUMBER, time(table.at))
        parts = _Parts(viewer, names, head, describe_action(table, roster.names, language))
        if isinstance(event, _PLAYS):
            parts.play, parts.insiders = event.play, insiders(event.play)
        if table.state is not None:
            view = engine.view(table.state, OPEN if table.ended else viewer)
            if table.outline.result:
                view = replace(view, result=engine.Result(table.outline.winners, table.scores))
            parts.view = view
            parts.board = self._boards.board(view, language)
        return parts

    def _assemble(self, viewer: int, language: Language, parts: _Parts) -> bytes:
        """The shared parts, and for a seat what only that seat knows."""
        table, play, view = self.table, parts.play, parts.view
        action, board, prompt = parts.action, parts.board, b""
        seat = 0 if viewer == OPEN else viewer
        if play and play.move and viewer in (play.seat, OPEN):
            action += field(Action.NOTATION_FIELD_NUMBER, str(play.move).encode())
        if viewer == OPEN and isinstance(table.event, Moved):  # it tells that there was a choice
            action += number(Action.HURRIED_FIELD_NUMBER, table.event.hurried)
        result = table.outline.result
        if seat in parts.insiders:
            seen = facts(play, result, seat, parts.names, language)
        else:
            seen = parts.facts or facts(play, result, parts.viewer, parts.names, language)
            parts.facts = seen
        if type(table.event) is Started and (fork := table.created.fork):
            seen += earlier_facts(fork, viewer, parts.names, language)
        if view and view.prompt and table.state and not table.ended:
            if seat:
                board += self._boards.entry("secrets", secrets(table.state, view.seats[seat - 1]))
            if seat == view.prompt.seat and not table.outline.seats[seat - 1].held:
                offered = replace(view.prompt, offers=engine.offers(table.state))
                prompt = _prompt(
                    table, replace(view, prompt=offered), parts.names, language, own=True
                )
            else:
                prompt = parts.prompt or _prompt(table, view, parts.names, language, own=False)
                parts.prompt = prompt
        fields = (
            parts.head,
            number(Update.SEAT_FIELD_NUMBER, seat),
            field(Update.ACTION_FIELD_NUMBER, action),
            seen,
            field(Update.VIEW_FIELD_NUMBER, board + prompt) if view else b"",
        )
        return field(_UPDATE, b"".join(fields))


def _prompt(table: Table, view: engine.View, names: Names, language: Language, own: bool) -> bytes:
    """The `prompt` of a `View`."""
    prompt = question(view, names, language, own=own)
    prompt += number(Prompt.REVISION_FIELD_NUMBER, table.prompt_revision)
    if own:
        prompt += number(Prompt.TAKE_BACK_REVISION_FIELD_NUMBER, revision_to_take_back(table))
    if table.deadline is not None and table.timed and not bot_to_move(table):
        prompt += field(Prompt.DEADLINE_FIELD_NUMBER, time(table.deadline))
    return field(View.PROMPT_FIELD_NUMBER, prompt)
