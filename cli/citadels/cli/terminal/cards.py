"""Cards by their names, in the colour and sign of their type."""

from collections.abc import Iterable

from rich.table import Column, Table
from rich.text import Text

from citadels.cli.terminal.plain import plain
from citadels.v1.board_pb2 import Built
from citadels.v1.catalog_pb2 import GetCatalogResponse

_TYPES = {
    "noble": ("◆", "yellow"),
    "religious": ("▲", "bright_blue"),
    "trade": ("●", "green"),
    "military": ("■", "red"),
    "unique": ("★", "magenta"),
}
_NO_TYPE = "", "none"


class CardCatalog:
    """Every card, as one edition has it if it does. An unknown id is shown as it is."""

    def __init__(self, catalog: GetCatalogResponse, edition_id: str) -> None:
        editions = sorted(catalog.editions, key=lambda edition: edition.id == edition_id)
        self._characters = {card.id: card for each in editions for card in each.characters}
        self._districts = {card.id: card for each in editions for card in each.districts}
        self._types = catalog.district_types

    def ids(self) -> list[str]:
        return [*self._characters, *self._districts]

    def title(self, card_id: str) -> str:
        """The card's bare name, or nothing if there is no such card."""
        card = self._characters.get(card_id) or self._districts.get(card_id)
        return card.name if card else ""

    def name(self, card_id: str) -> Text:
        """A character's name, or a district's sign, name and cost."""
        if character := self._characters.get(card_id):
            _, colour = _TYPES.get(character.income_type, _NO_TYPE)
            return Text(plain(character.name), colour)
        district = self._districts.get(card_id)
        return (
            self.built(Built(id=card_id, cost=district.cost)) if district else Text(plain(card_id))
        )

    def names(self, card_ids: Iterable[str]) -> list[Text]:
        return [self.name(card_id) for card_id in card_ids]

    def built(self, built: Built) -> Text:
        district = self._districts.get(built.id)
        sign, colour = _TYPES.get(district.type, _NO_TYPE) if district else _NO_TYPE
        name = plain(district.name if district else built.id) + "+" * built.beautified
        cost = f" {built.cost}" if built.cost else ""
        under = f" [{built.cards_under}]" if built.cards_under else ""
        return Text.assemble((f"{sign} {name}", colour), (cost + under, "dim"))

    def text(self, card_id: str) -> str:
        """The card's rules, if it has any."""
        card = self._characters.get(card_id) or self._districts.get(card_id)
        return plain(card.text) if card else ""

    def rules(self, card_ids: Iterable[str]) -> Table:
        table = Table.grid(Column(no_wrap=True), Column(overflow="fold"), padding=(0, 2))
        for card_id in card_ids:
            table.add_row(self.name(card_id), Text(self.text(card_id) or self._type(card_id)))
        return table

    def _type(self, card_id: str) -> str:
        district = self._districts.get(card_id)
        names = (kind.name for kind in self._types if district and kind.id == district.type)
        return plain(next(names, ""))

    def legend(self) -> Text:
        signs = ((_TYPES.get(kind.id, _NO_TYPE), plain(kind.name)) for kind in self._types)
        return Text("  ").join(Text(f"{sign} {name}", colour) for (sign, colour), name in signs)
