"""Why something is refused, as data that any language can word."""

from collections.abc import Callable
from typing import ClassVar, TypeAlias

Argument: TypeAlias = "int | str | Sentence | tuple[Argument, ...]"


class Sentence:
    """The key of a template in a words.toml, and what fills it. Its `str()` is English."""

    __slots__ = ("arguments", "key")

    in_english: ClassVar[Callable[["Sentence"], str]]
    """The model knows no words, so `text` supplies this when the engine is imported."""

    def __init__(self, key: str, /, **arguments: Argument) -> None:
        self.key = key
        self.arguments = arguments

    def __str__(self) -> str:
        return Sentence.in_english(self)

    def __repr__(self) -> str:
        arguments = "".join(f", {name}={value!r}" for name, value in self.arguments.items())
        return f"Sentence({self.key!r}{arguments})"
