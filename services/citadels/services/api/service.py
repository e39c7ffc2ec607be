"""What a port needs to know of a service's class."""

import re
from collections.abc import Awaitable, Callable
from enum import Enum, auto
from typing import Any, ClassVar, TypeVar

from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor

from citadels.services.runtime.fairness import QueuePlace
from citadels.services.runtime.limits import Rate, Turns

Handler = Callable[..., Any]
# Gives a stream's next request once that has its turn, or None after the last.
Inbox = Callable[[], Awaitable[tuple[Any, QueuePlace] | None]]
H = TypeVar("H", bound=Handler)


class Service:
    """Has a handler for each call of `DESCRIPTOR`, named in snake case.

    A handler takes the request and the `Caller`, and returns the response or its bytes. A stream's
    handler yields the bytes of each response. If requests stream too, it also takes an `Inbox`.
    """

    DESCRIPTOR: ClassVar[ServiceDescriptor]

    def handler(self, method: MethodDescriptor) -> Handler:
        found: Handler = getattr(self, re.sub("(?<!^)(?=[A-Z])", "_", method.name).lower())
        return found


class Token(Enum):
    """How a call's token, if it has one, is checked before its handler runs."""

    FRESH = auto()  # in the database. This is the default
    CACHED = auto()  # in this node's memory, which spares a query and may be seconds behind
    EVEN_BANNED = auto()  # as FRESH, but a banned player is let in
    UNCHECKED = auto()  # not at all, so that an old token is no obstacle: there is no player


def token(check: Token) -> Callable[[H], H]:
    """Marks a handler whose token is not checked in the default way."""
    return _mark("token_check", check)


def open_to_strangers(handler: H) -> H:
    """Marks a handler that a members-only site runs without an account. It must show nothing."""
    vars(handler)["open_to_strangers"] = True
    return handler


def limit(first: Turns | Rate, *more: Turns | Rate) -> Callable[[H], H]:
    """Names a handler's limits, which every handler must do.

    The call waits for its `Turns`, and uses one of each `Rate`. A call that changes nothing may
    name only `CALLS`. A use case charges what depends on the request with `Caller.spend`.
    """
    return _mark("limits", (first, *more))


def token_check(handler: Handler) -> Token:
    return getattr(handler, "token_check", Token.FRESH)


def is_open_to_strangers(handler: Handler) -> bool:
    return hasattr(handler, "open_to_strangers")


def limits_of(handler: Handler) -> tuple[Turns | Rate, ...]:
    return getattr(handler, "limits", ())


def _mark(name: str, value: object) -> Callable[[H], H]:
    def mark(handler: H) -> H:
        vars(handler)[name] = value
        return handler

    return mark
