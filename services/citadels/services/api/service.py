"""What a port needs to know of a service's class."""

import re
from collections.abc import Callable
from enum import Enum, auto
from typing import Any, ClassVar, TypeVar

from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor

Handler = Callable[..., Any]
H = TypeVar("H", bound=Handler)


class Service:
    """Has a handler for each call of `DESCRIPTOR`, named in snake case.

    A handler takes the request and the `Caller`, and returns the response or its bytes. A stream's
    handler yields the bytes of each response.
    """

    DESCRIPTOR: ClassVar[ServiceDescriptor]

    def handler(self, method: MethodDescriptor) -> Handler:
        found: Handler = getattr(self, re.sub("(?<!^)(?=[A-Z])", "_", method.name).lower())
        return found


class Token(Enum):
    """How a call's token, if it has one, is checked before its handler runs."""

    FRESH = auto()  # in the database. This is the default
    CACHED = auto()  # in this node's memory, which spares a query and may be seconds behind
    UNCHECKED = auto()  # not at all, so that an old token is no obstacle: there is no player


def token(check: Token) -> Callable[[H], H]:
    """Marks a handler whose token is not checked in the default way."""

    def mark(handler: H) -> H:
        vars(handler)["token_check"] = check
        return handler

    return mark


def token_check(handler: Handler) -> Token:
    return getattr(handler, "token_check", Token.FRESH)
