"""The declarations of the `.proto` files, with the comments that generated code leaves out."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import PurePosixPath
from typing import Generic, TypeVar

from google.protobuf import descriptor_pb2 as pb

Whole = TypeVar("Whole")
Member = TypeVar("Member")

_FIRST = ("lobby", "game", "replay", "review", "feed")
_LAST = ("catalog", "table", "setup", "board", "errors")
_SYNTAX, _MESSAGE, _ENUM, _SERVICE, _MEMBER = 12, 4, 5, 6, 2  # field numbers in descriptor.proto


@dataclass(frozen=True)
class Declared(Generic[Whole, Member]):
    """A service, message or enum, and its methods, fields or values, each with its comment."""

    whole: Whole
    comment: str
    members: list[tuple[Member, str]]


class ProtoFile:
    def __init__(self, file: pb.FileDescriptorProto) -> None:
        self._comments = {
            tuple(place.path): _markdown(place.leading_comments)
            for place in file.source_code_info.location
            if place.leading_comments
        }
        self.name = PurePosixPath(file.name).name
        self.comment = self._comments[(_SYNTAX,)]
        self.services = [
            self._declared(_SERVICE, index, service, service.method)
            for index, service in enumerate(file.service)
        ]
        self.messages = [
            self._declared(_MESSAGE, index, message, message.field)
            for index, message in enumerate(file.message_type)
        ]
        self.enums = [
            self._declared(_ENUM, index, enum, enum.value)
            for index, enum in enumerate(file.enum_type)
        ]

    def _declared(
        self, kind: int, index: int, whole: Whole, members: Iterable[Member]
    ) -> Declared[Whole, Member]:
        commented = [
            (member, self._comments[kind, index, _MEMBER, number])
            for number, member in enumerate(members)
        ]
        return Declared(whole, self._comments[kind, index], commented)


def image() -> pb.FileDescriptorSet:
    return pb.FileDescriptorSet.FromString((files("citadels.v1") / "api.binpb").read_bytes())


def proto_files() -> list[ProtoFile]:
    """In the order in which to read them: playing first, and shared messages last."""
    by_name = {PurePosixPath(file.name).stem: file for file in image().file}
    others = sorted(by_name.keys() - {*_FIRST, *_LAST})
    return [ProtoFile(by_name[name]) for name in (*_FIRST, *others, *_LAST)]


def changes_nothing(options: pb.MethodOptions) -> bool:
    return options.idempotency_level == pb.MethodOptions.NO_SIDE_EFFECTS


def short_name(type_name: str) -> str:
    return type_name.rpartition(".")[2]


def scalar_name(field: pb.FieldDescriptorProto) -> str:
    return pb.FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower()


def map_entry(
    message: pb.DescriptorProto, field: pb.FieldDescriptorProto
) -> pb.DescriptorProto | None:
    """The message of a key and a value, if the field is a map."""
    entries = (entry for entry in message.nested_type if entry.options.map_entry)
    return next((entry for entry in entries if entry.name == short_name(field.type_name)), None)


def _markdown(comment: str) -> str:
    """Makes a list of a call's refusals, each of which starts a line with its status code."""
    text = re.sub(r"(?m)^ ", "", comment).strip()
    return re.sub(r"(?m)^([A-Z_]+):", r"- `\1`:", text)
