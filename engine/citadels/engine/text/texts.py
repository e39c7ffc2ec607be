"""The shape of a language's file, which en.toml explains, and how one is read."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from msgspec import Struct, convert

Sentences = dict[str, dict[str, str]]
"""Templates by subject, then by the traits that they need."""


class CardText(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    article: str = "default"
    rules: str = ""
    rules_in: dict[str, str] = {}


class Texts(Struct, frozen=True, forbid_unknown_fields=True):
    own_name: str
    seat: str
    quotes: str
    singular: tuple[int, ...]
    lists: dict[str, str]
    counts: dict[str, tuple[str, str, str]]
    articles: dict[str, dict[str, str]]
    names: dict[str, str]
    types: dict[str, str]
    actions: dict[str, str]
    facts: Sentences
    prompts: Sentences
    offers: Sentences
    cards: dict[str, CardText]


@cache
def read(tag: str) -> dict[str, Any]:
    """A language's file as it is written."""
    return tomllib.loads(files(__package__).joinpath(f"{tag}.toml").read_text("utf-8"))


def complete(written: dict[str, Any]) -> Texts:
    """A language's texts, with English for whatever it lacks."""
    return convert(_overlay(read("en"), written), Texts)


def _overlay(english: dict[str, Any], written: dict[str, Any]) -> dict[str, Any]:
    # An article belongs to its name, so English's must not outlive the English name.
    merged = {
        key: value for key, value in english.items() if key != "article" or "name" not in written
    }
    for key, value in written.items():
        merged[key] = _overlay(merged.get(key, {}), value) if isinstance(value, dict) else value
    return merged
