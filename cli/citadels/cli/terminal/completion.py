"""What the Tab key offers at a table."""

import unicodedata
from collections.abc import Iterator

from citadels.cli.terminal.cards import CardCatalog
from citadels.cli.terminal.menu import Menu

COMMANDS = (
    *("say", "mute", "unmute", "block", "unblock"),
    *("board", "rules", "log", "hint", "undo", "help", "quit", "leave", "back", "resign", "claim"),
    *("start", "invite", "kick", "bar", "replace", "cancel"),
)


def complete(before: list[str], start: str, menu: Menu | None, cards: CardCatalog) -> list[str]:
    """The words that can follow. A card's id is found by its name in the player's language too."""
    words = list(dict.fromkeys(_following(before, menu, cards)))
    by_id = [word for word in words if word.startswith(start.lower())]
    return by_id or [word for word in words if _bare(cards.title(word)).startswith(_bare(start))]


def _following(before: list[str], menu: Menu | None, cards: CardCatalog) -> Iterator[str]:
    if menu:
        yield from menu.following(before)
    if not before:
        yield from COMMANDS
    elif before == ["rules"]:
        yield from cards.ids()


def _bare(text: str) -> str:
    """The text without case or accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
