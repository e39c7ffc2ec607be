"""Draws an update: the seats, the board, a seat's secrets and the scores."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich import box
from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.padding import Padding
from rich.panel import Panel
from rich.table import Column, Table
from rich.text import Text

from citadels.cli.terminal.cards import CardCatalog
from citadels.cli.terminal.plain import plain
from citadels.cli.terminal.ratings import rating_change
from citadels.cli.terminal.words import words
from citadels.v1.board_pb2 import CharacterView, SeatView, Secrets
from citadels.v1.catalog_pb2 import GetCatalogResponse
from citadels.v1.table_pb2 import GAME_STATE_OPEN, Update

_MARKS = "face_up", "killed", "robbed", "bewitched", "warranted", "threatened"
_SIDE_BY_SIDE, _WIDEST = 72, 110  # columns


@dataclass
class _Flow:
    """Items side by side, wrapped between them and never inside one."""

    items: Sequence[Text]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        line = Text()
        for item in self.items:
            if line and line.cell_len + 2 + item.cell_len > options.max_width:
                yield line
                line = Text()
            line = Text.assemble(line, "  " if line else "", item)
        yield line


class Board:
    """Everything that is drawn from one update."""

    def __init__(self, catalog: GetCatalogResponse, update: Update) -> None:
        self.cards = CardCatalog(catalog, update.view.edition or update.game.setup.edition)
        self._words = words(catalog.language)
        self._update = update
        self._view = update.view

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Panel]:
        view, say = self._view, self._words
        figures = [say["round"].format(number=view.round), say["deck"].format(cards=view.deck_size)]
        if view.tax:
            figures.append(say["tax"].format(gold=view.tax))
        parts: list[RenderableType] = [_Flow([self._character(card) for card in view.cast])]
        parts += ["", self._seats_and_cities(beside=options.max_width >= _SIDE_BY_SIDE)]
        if view.secrets:
            alone = len(view.secrets) == 1
            parts += ["", self._secrets(view.secrets[0]) if alone else self._all_secrets()]
        yield Panel(
            Group(*parts),
            title=Text(" · ".join(figures), "bold not dim"),
            title_align="left",
            subtitle=self.cards.legend(),
            subtitle_align="right",
            border_style="dim",
            width=min(options.max_width, _WIDEST),
        )

    def seats(self) -> Text:
        """Who sits where, before there is a board."""
        lines = []
        for each in self._update.game.seats:
            lines.append(Text.assemble("  ", self._name(each.seat)))
            if each.invited_id:
                name = each.invited_name + f" ({self._words['program']})" * each.program
                lines[-1].append(" " + self._words["reserved"].format(name=name))
        return Text("\n").join(lines)

    def purse(self) -> RenderableType:
        """The viewer's gold and secrets, as a reminder between the moves of a turn."""
        seat = self._update.seat
        secrets = next((own for own in self._view.secrets if own.seat == seat), Secrets())
        table = self._secrets(secrets)
        gold = next(each.gold for each in self._view.seats if each.seat == seat)
        table.add_row(self._words["gold"], Text(str(gold), "yellow"))
        return Padding(table, (1, 2), expand=False)

    def scores(self) -> Table:
        result, say = self._view.result, self._words
        table = Table(
            Column(say["seat"], no_wrap=True),
            Column(say["points"], justify="right", style="bold"),
            Column(overflow="fold"),
            title=say["scores"],
            title_justify="left",
            title_style="bold",
            box=box.SIMPLE_HEAD,
        )
        for own in sorted(self._update.game.results, key=lambda each: each.place):
            parts = [
                f"{plain(line.label)} {line.points}" for line in result.scores[own.seat - 1].lines
            ]
            mark = Text("★ " if own.place == 1 else "  ", "yellow")
            name = Text.assemble(mark, self._name(own.seat))
            if own.forfeit:
                name.append(f" ({say['forfeit']})", "red")
            name.append(rating_change(self._update.game, own.seat), "dim")
            table.add_row(name, str(own.score), Text(" · ".join(parts), "dim"))
        return table

    def _name(self, number: int) -> Text:
        game = self._update.game
        seat = game.seats[number - 1]
        name = Text(
            f"{number} {plain(seat.name)}", "bold cyan" if number == self._update.seat else ""
        )
        name.truncate(20, overflow="ellipsis")
        name = Text.assemble(name)
        if seat.bot:
            name.append(f" ({self._words['bot']})", "dim")
        elif seat.program and seat.player_id:
            name.append(f" ({self._words['program']})", "dim")
        elif not seat.player_id and game.state == GAME_STATE_OPEN:
            name.append(f"({self._words['free']})", "dim")
        return name

    def _character(self, character: CharacterView) -> Text:
        text = Text.assemble((f"{character.rank} ", "dim"), self.cards.name(character.id))
        if character.id == self._view.turn.character:
            text.stylize("reverse not dim")
        if character.face_up or character.killed:
            text.stylize("dim strike")
        if marks := [self._words[mark] for mark in _MARKS if getattr(character, mark)]:
            text.append(f" ({', '.join(marks)})", "dim" if character.face_up else "bold red")
        return text

    def _seats_and_cities(self, *, beside: bool) -> RenderableType:
        say = self._words
        table = Table(
            Column(no_wrap=True),
            Column(say["seat"], no_wrap=beside),
            Column(say["gold"], justify="right", style="yellow", no_wrap=True),
            Column(say["cards"], justify="right", no_wrap=True),
            Column(say["points"], justify="right", no_wrap=True),
            Column(say["city"], justify="right", no_wrap=True),
            Column(ratio=1),
            box=None,
            padding=(0, 1, 0, 0),
            header_style="dim",
            expand=True,
        )
        below = Table.grid(Column(style="dim"), Column(), padding=(0, 1))
        for seat in self._view.seats:
            city = _Flow([self.cards.built(built) for built in seat.city])
            if seat.city:
                below.add_row(f"  {seat.seat}", city)
            size = f"{seat.city_count}/{self._view.city_size}"
            table.add_row(
                Text("▶" if seat.seat == self._view.prompt.seat else " ", "bold cyan"),
                self._occupant(seat),
                str(seat.gold),
                str(seat.hand_size),
                str(seat.points),
                Text(f"✓{size}", "bold green") if seat.complete else size,
                city if beside else "",
            )
        return table if beside or not below.rows else Group(table, "", below)

    def _occupant(self, seat: SeatView) -> Text:
        text = self._name(seat.seat)
        if seat.seat == self._view.crown:
            text.append(" ♛", "bold yellow")
        for name in self.cards.names(seat.characters):
            text.append("\n  ").append(name)
        return text

    def _secrets(self, secrets: Secrets) -> Table:
        table = Table.grid(Column(style="dim", no_wrap=True), Column(), padding=(0, 2))
        for word, names in self._hidden(secrets).items():
            table.add_row(self._words[word], _Flow(names))
        return table

    def _all_secrets(self) -> Table:
        """A row for each seat, when everything is open."""
        table = Table.grid(Column(no_wrap=True), Column(), padding=(0, 2))
        for secrets in self._view.secrets:
            row = []
            for word, (first, *rest) in self._hidden(secrets).items():
                label = "" if word == "characters" else f"{self._words[word]}: "
                row += [Text.assemble((label, "dim"), first), *rest]
            table.add_row(self._name(secrets.seat), _Flow(row))
        return table

    def _hidden(self, secrets: Secrets) -> dict[str, list[Text]]:
        kinds: dict[str, Sequence[str]] = {
            "characters": secrets.characters,
            "hand": secrets.hand or ["-"],
            "drawn": secrets.drawn,
            "museum": secrets.museum,
            "signed_warrant": secrets.signed_warrant.split(),
            "real_threat": secrets.real_threat.split(),
        }
        return {word: self.cards.names(card_ids) for word, card_ids in kinds.items() if card_ids}
