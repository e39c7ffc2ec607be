"""Prints the API reference: the declarations and comments of a descriptor set, as Markdown."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    FieldDescriptorProto,
    FileDescriptorProto,
    FileDescriptorSet,
)

INTRODUCTION = """\
# API reference

<!-- Generated from the .proto files by proto/generate.sh. Edit those, not this page. -->

The package is `citadels.v1`, and its files are in [proto/citadels/v1](../proto/citadels/v1).
[Writing a client](clients.md) shows how the calls fit together. In JSON, field names are in
lowerCamelCase and a field that has its default value is left out.
"""
ORDER = (
    *("lobby", "game", "replay", "review", "feed", "rating", "tournament", "chat"),
    *("account", "admin"),
    *("catalog", "table", "setup", "board", "errors"),
)
SYNTAX, MESSAGE, ENUM, SERVICE, MEMBER = 12, 4, 5, 6, 2  # field numbers in descriptor.proto


def link(type_name: str) -> str:
    name = type_name.rpartition(".")[2]
    return f"[{name}](#{name.lower()})" if type_name.startswith(".citadels.") else name


def field_type(message: DescriptorProto, field: FieldDescriptorProto) -> str:
    for entry in message.nested_type:
        if entry.options.map_entry and field.type_name.endswith(f".{entry.name}"):
            return "map from " + " to ".join(field_type(entry, part) for part in entry.field)
    scalar = FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower()
    name = link(field.type_name) if field.type_name else scalar
    if field.label == field.LABEL_REPEATED:
        return f"repeated {name}"
    if field.proto3_optional:
        return f"optional {name}"
    if field.HasField("oneof_index"):
        return f"{name}, one of `{message.oneof_decl[field.oneof_index].name}`"
    return name


def cell(comment: str) -> str:
    """A comment on one line, with a break before each paragraph or item of a list."""
    parts = re.split(r"\n\n|\n(?=- )", comment)
    return "<br>".join(" ".join(part.split()) for part in parts).replace("|", r"\|")


def describe(file: FileDescriptorProto) -> Iterator[str]:
    comments = {
        tuple(place.path): re.sub(r"(?m)^ ", "", place.leading_comments).strip()
        for place in file.source_code_info.location
    }
    yield f"## {Path(file.name).name}\n\n{comments[(SYNTAX,)]}\n"
    for s, service in enumerate(file.service):
        yield f"### {service.name}\n\n{comments[SERVICE, s]}\n"
        for m, method in enumerate(service.method):
            stream = "stream of " * method.server_streaming
            yield f"#### {method.name}\n"
            yield f"{link(method.input_type)} → {stream}{link(method.output_type)}\n"
            yield re.sub(r"(?m)^([A-Z_]+):", r"- `\1`:", comments[SERVICE, s, MEMBER, m]) + "\n"
    for m, message in enumerate(file.message_type):
        yield f"### {message.name}\n\n{comments[MESSAGE, m]}\n"
        if message.field:
            yield "| Field | Type | Meaning |\n|---|---|---|"
            for f, field in enumerate(message.field):
                meaning = cell(comments[MESSAGE, m, MEMBER, f])
                yield f"| `{field.name}` | {field_type(message, field)} | {meaning} |"
            yield ""
    for e, enum in enumerate(file.enum_type):
        yield f"### {enum.name}\n\n{comments[ENUM, e]}\n\n| Value | Meaning |\n|---|---|"
        for v, value in enumerate(enum.value):
            yield f"| `{value.name}` | {cell(comments[ENUM, e, MEMBER, v])} |"
        yield ""


def main() -> None:
    files = FileDescriptorSet.FromString(Path(sys.argv[1]).read_bytes()).file
    lines = [INTRODUCTION]
    for file in sorted(files, key=lambda file: ORDER.index(Path(file.name).stem)):
        lines.extend(describe(file))
    sys.stdout.buffer.write("\n".join(lines).encode())


if __name__ == "__main__":
    main()
