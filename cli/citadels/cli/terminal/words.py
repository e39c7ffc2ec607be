"""The terminal's own words.toml, read without the engine so that commands start sooner."""

import tomllib
from functools import cache
from importlib.resources import files


@cache
def words(language: str) -> dict[str, str]:
    """The words in the catalogue's language, or in English."""
    table = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))
    return {key: texts.get(language, texts["en"]) for key, texts in table.items()}
