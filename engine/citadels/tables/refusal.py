"""The exception for a request that is refused."""

from typing import Any

from citadels.engine.text import Argument, Sentence


class Refusal(Exception):
    """A request that changes nothing: `Refusal("BAD_NAME", "name_too_long", limit=32)`.

    The reason is one of the API's `ErrorReason`. The key names a template in a words.toml, and
    the arguments fill it. A `Sentence` can stand for both. `str()` is English.
    """

    def __init__(self, reason: str, key: str | Sentence, /, **arguments: Argument) -> None:
        self.reason = reason
        self.sentence = key if isinstance(key, Sentence) else Sentence(key, **arguments)
        super().__init__(str(self.sentence))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (type(self), *self.args), vars(self)


def _restore(kind: type[Refusal], english: str) -> Refusal:
    """Makes a refusal without its constructor, which differs from one subclass to the next."""
    return kind.__new__(kind, english)
