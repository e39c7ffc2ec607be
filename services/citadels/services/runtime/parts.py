"""A node's parts, of which there is one of each class."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")

Now = Callable[[], int]  # the database's time, in milliseconds since 1970


class Parts:
    """Builds a part by handing its constructor the parts that its annotations name."""

    def __init__(self) -> None:
        self._parts: dict[object, Any] = {}

    def __getitem__(self, kind: type[T]) -> T:
        """The part, which is built now if nothing has needed it before."""
        part: T = self._parts[kind] if kind in self._parts else self.build(kind)
        return part

    def add(self, part: T, kind: object = None) -> T:
        """Keeps a part under its class, or under the protocol or base class that others name."""
        kind = kind or type(part)
        if kind in self._parts:
            raise TypeError(f"The node already has a {kind}: add it before anything needs it.")
        self._parts[kind] = part
        return part

    def build(self, kind: type[T], **given: object) -> T:
        """Builds and keeps a part. `given` holds the arguments that are not parts."""
        for name, parameter in inspect.signature(kind, eval_str=True).parameters.items():
            needed = parameter.annotation
            if name in given or parameter.default is not parameter.empty:
                continue
            if needed not in self._parts and not _is_buildable(needed):
                raise TypeError(f"{kind.__name__} needs `{name}`, which no feature has provided.")
            given[name] = self[needed]
        return self.add(kind(**given))


def _is_buildable(kind: object) -> bool:
    return isinstance(kind, type) and kind.__module__.startswith("citadels.services.")
