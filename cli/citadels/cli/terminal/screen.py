"""Standard output, as a game's log with the board between its rounds."""

import errno
import sys

from google.protobuf.json_format import MessageToJson
from google.protobuf.message import Message
from rich.cells import cell_len, set_cell_size
from rich.console import Console, RenderableType
from rich.text import Text

from citadels.cli.terminal.board import Board
from citadels.cli.terminal.plain import plain
from citadels.cli.terminal.words import words
from citadels.cli.terminal.wrapping import fitted
from citadels.v1.board_pb2 import Fact
from citadels.v1.catalog_pb2 import GetCatalogResponse
from citadels.v1.table_pb2 import GAME_STATE_ENDED, GAME_STATE_OPEN, Update


class _Console(Console):
    def on_broken_pipe(self) -> None:
        # Rich would exit on the spot, before connections and a demo's server are closed.
        raise BrokenPipeError(errno.EPIPE, "The pipe was closed")


_HEADINGS = "began", "round", "revealed", "took_over", "won"
_STYLES = {
    **dict.fromkeys(_HEADINGS, "bold"),
    **dict.fromkeys(("marked", "turned", "destroyed", "moved"), "red"),
    **dict.fromkeys(("built", "completed"), "green"),
    **dict.fromkeys(("shuffled", "set_aside", "picked", "passed", "turn_ended"), "dim"),
    "crowned": "yellow",
}

_console = _Console(markup=False, emoji=False, highlight=False)


def say(sentence: str, style: str = "", *, hang: int | None = None) -> None:
    """Prints a sentence, which may hold anybody's text. If it wraps, it keeps its indent."""
    indent = len(sentence) - len(sentence.lstrip(" "))
    lines = fitted(sentence, sys.stdout, indent and indent + 2 if hang is None else hang)
    _console.print(Text(lines, style), soft_wrap=True)


def suggest(purpose: str, command: str) -> None:
    """Prints a command after its purpose, never broken, so that it can be copied."""
    if "\n" in fitted(f"{purpose} {command}", sys.stdout):
        say(purpose)
        purpose = " "
    _console.print(Text.assemble(f"{purpose} ", (plain(command), "bold")), soft_wrap=True)


def note(sentence: str) -> None:
    """Says something that is not part of the command's output."""
    print(fitted(sentence, sys.stderr), file=sys.stderr)


def draw(picture: RenderableType) -> None:
    """Prints something whose text has been through `plain`."""
    _console.print(picture)


def print_rows(rows: list[list[str]]) -> None:
    """Prints a heading and rows in columns. In a pipe each is one line, however wide."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    last_column = sum(width + 2 for width in widths[:-1])
    for number, row in enumerate(rows):
        cells = (set_cell_size(cell, width) for cell, width in zip(row, widths, strict=True))
        say("  ".join(cells).rstrip(), "" if number else "bold", hang=last_column)


def print_json(message: Message) -> None:
    print(MessageToJson(message, indent=None), flush=True)


def _say_fact(fact: Fact) -> None:
    if fact.text:
        say(fact.text if fact.kind in _HEADINGS else f"  {fact.text}", _STYLES.get(fact.kind, ""))


class Screen:
    """Shows a game's updates in the order in which they are given."""

    def __init__(self, catalog: GetCatalogResponse, *, as_json: bool = False) -> None:
        self._catalog = catalog
        self.words = words(catalog.language)
        self.language = catalog.language
        self._as_json = as_json
        self._round: int | None = None

    def board(self, update: Update) -> Board:
        return Board(self._catalog, update)

    def show(self, update: Update) -> None:
        """The update's log, and the board if it is the first, a round's first or the last."""
        if self._as_json:
            print_json(update)
            return
        self.log(update)
        if update.view.round != self._round or update.game.state == GAME_STATE_ENDED:
            self.table(update)
        self._round = update.view.round

    def log(self, update: Update) -> None:
        self.recall([update])

    def recall(self, updates: list[Update], round_number: int | None = None) -> None:
        """The log of these updates, or only that of one round, which may begin within an update."""
        present = 0
        for update in updates:
            if update.action.text and round_number in (None, present):
                say(update.action.text, "italic")
            for fact in (*update.earlier_facts, *update.facts):
                present = fact.count if fact.kind == "round" else present
                if round_number in (None, present):
                    _say_fact(fact)

    def table(self, update: Update) -> None:
        """The board, or the seats before the start, and the scores if there are any."""
        board = self.board(update)
        if update.game.state == GAME_STATE_OPEN:
            draw(board.seats())
        if update.HasField("view"):
            draw(board)
        if update.view.HasField("result"):
            draw(board.scores())
