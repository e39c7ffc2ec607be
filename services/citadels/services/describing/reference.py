"""The API reference, as Markdown. Running this module prints `docs/api.md`."""

import re
import sys
from collections.abc import Iterator

from google.protobuf.descriptor_pb2 import DescriptorProto, FieldDescriptorProto

from citadels.services.describing.declarations import (
    ProtoFile,
    changes_nothing,
    map_entry,
    proto_files,
    scalar_name,
    short_name,
)

_IN_THE_MANUAL = """\
# API reference

<!-- Generated from the .proto files by proto/generate.sh. Edit those, not this page. -->

The package is `citadels.v1`, and its files are in [proto/citadels/v1](../proto/citadels/v1).
[Writing a client](clients.md) shows how the calls fit together. In JSON, field names are in
lowerCamelCase and a field that has its default value is left out.
"""


def reference() -> str:
    """The reference without its title."""
    files = proto_files()
    return "\n".join([*_contents(files), *(line for file in files for line in _describe(file))])


def _contents(files: list[ProtoFile]) -> Iterator[str]:
    yield "| Service | Calls |\n|---|---|"
    for service in (service for file in files for service in file.services):
        calls = ", ".join(_link(method.name) for method, _ in service.members)
        yield f"| {_link(service.whole.name)} | {calls} |"
    yield ""


def _describe(file: ProtoFile) -> Iterator[str]:
    yield f"## {file.name}\n\n{file.comment}\n"
    for service in file.services:
        yield f"### {service.whole.name}\n\n{service.comment}\n"
        for method, comment in service.members:
            stream = "stream of " * method.server_streaming
            verb = "GET" if changes_nothing(method.options) else "POST"
            yield f"#### {method.name}\n"
            if not method.client_streaming:
                yield f"`{verb} /citadels.v1.{service.whole.name}/{method.name}`\n"
            sent = "stream of " * method.client_streaming + _type(method.input_type)
            yield f"{sent} → {stream}{_type(method.output_type)}\n"
            yield comment + "\n"
    for message in file.messages:
        yield f"### {message.whole.name}\n\n{message.comment}\n"
        if message.members:
            yield "| Field | Type | Meaning |\n|---|---|---|"
            for field, comment in message.members:
                yield f"| `{field.name}` | {_field_type(message.whole, field)} | {_cell(comment)} |"
            yield ""
    for enum in file.enums:
        yield f"### {enum.whole.name}\n\n{enum.comment}\n\n| Value | Meaning |\n|---|---|"
        for value, comment in enum.members:
            yield f"| `{value.name}` | {_cell(comment)} |"
        yield ""


def _link(name: str) -> str:
    return f"[{name}](#{name.lower()})"


def _type(type_name: str) -> str:
    name = short_name(type_name)
    return _link(name) if type_name.startswith(".citadels.") else name


def _field_type(message: DescriptorProto, field: FieldDescriptorProto) -> str:
    if entry := map_entry(message, field):
        return "map from " + " to ".join(_field_type(entry, part) for part in entry.field)
    name = _type(field.type_name) if field.type_name else scalar_name(field)
    if field.label == field.LABEL_REPEATED:
        return f"repeated {name}"
    if field.proto3_optional:
        return f"optional {name}"
    if field.HasField("oneof_index"):
        return f"{name}, one of `{message.oneof_decl[field.oneof_index].name}`"
    return name


def _cell(comment: str) -> str:
    """A comment on one line, with a break before each paragraph or item of a list."""
    parts = re.split(r"\n\n|\n(?=- )", comment)
    return "<br>".join(" ".join(part.split()) for part in parts).replace("|", r"\|")


if __name__ == "__main__":
    sys.stdout.buffer.write(f"{_IN_THE_MANUAL}\n{reference()}".encode())
