"""Rewrites the card tables of rules.md from the catalogue."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from citadels.engine import EDITIONS
from citadels.engine.text import LANGUAGES

PAGE = Path(__file__).with_name("rules.md")

_ENGLISH, *_OTHERS = LANGUAGES
_TABLE = re.compile(r"(<!-- table: (.+?) -->\n).*?(<!-- end -->)", re.DOTALL)


def refreshed(page: str) -> str:
    """The page with each marked table as the catalogue now has it."""
    tables = _tables()
    return _TABLE.sub(lambda found: found[1] + tables[found[2]] + found[3], page)


def _tables() -> dict[str, str]:
    modern, classic = EDITIONS["2016"], EDITIONS["classic"]
    name, rules = _ENGLISH.name, _ENGLISH.rules
    return {
        "characters": _table(
            ("Rank", "Character", "Rules", "Other names"),
            [(c.rank, name(c.id), rules(c.id), _names(c.id)) for c in modern.characters.values()],
        ),
        "basic districts": _table(
            ("Type", "District", "Cost", "Copies", "Other names"),
            [
                (name(d.type), name(d.id), d.cost, d.copies, _names(d.id))
                for d in modern.districts.values()
                if d.type != "unique"
            ],
        ),
        "unique districts": _table(
            ("District", "Cost", "Rules", "Other names"),
            [
                (name(d.id), d.cost or "none", rules(d.id), _names(d.id))
                for d in modern.districts.values()
                if d.type == "unique"
            ],
        ),
        "presets": _table(
            ("Preset", "Cast", "Unique districts"),
            [
                (f"`{p.id}`", ", ".join(map(name, p.cast)), ", ".join(map(name, p.uniques)))
                for p in modern.presets.values()
            ],
        ),
        "classic characters": _table(
            ("Character", "Rules"),
            [(name(c), rules(c, "classic")) for c in classic.characters if _differs(c)],
        ),
        "classic districts": _table(
            ("District", "Cost", "Copies", "Rules", "Other names"),
            [
                (name(d.id), d.cost, d.copies, rules(d.id, "classic"), _names(d.id))
                for d in classic.districts.values()
                if d.type == "unique"
            ],
        ),
    }


def _differs(card: str) -> bool:
    return _ENGLISH.rules(card, "classic") != _ENGLISH.rules(card)


def _names(card: str) -> str:
    return ", ".join(dict.fromkeys(language.name(card) for language in _OTHERS))


def _table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    head, *body = (f"| {' | '.join(map(str, row))} |\n" for row in (heads, *rows))
    return "".join((head, "|---" * len(heads) + "|\n", *body))


if __name__ == "__main__":
    PAGE.write_text(refreshed(PAGE.read_text("utf-8")), "utf-8")
