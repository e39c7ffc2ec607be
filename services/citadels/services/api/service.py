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
    EVEN_BANNED = auto()  # as FRESH, but a banned player is let in
    UNCHECKED = auto()  # not at all, so that an old token is no obstacle: there is no player


class Lane(Enum):
    """The calls with which a call takes turns when there are too many."""

    ORDINARY = auto()  # the default
    MOVE = auto()
    PASSWORD = auto()  # it hashes one, which is slow
    UPLOAD = auto()  # it may be as large as a record, and is read only for a player


def token(check: Token) -> Callable[[H], H]:
    """Marks a handler whose token is not checked in the default way."""
    return _mark("token_check", check)


def lane(kind: Lane) -> Callable[[H], H]:
    """Marks a handler that is not in the default lane."""
    return _mark("lane", kind)


def token_check(handler: Handler) -> Token:
    return getattr(handler, "token_check", Token.FRESH)


def lane_of(handler: Handler) -> Lane:
    return getattr(handler, "lane", Lane.ORDINARY)


def _mark(name: str, value: object) -> Callable[[H], H]:
    def mark(handler: H) -> H:
        vars(handler)[name] = value
        return handler

    return mark
