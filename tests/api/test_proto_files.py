"""What every .proto file needs, for each language to have plain names. See also .ci/stubs."""

import keyword
from pathlib import Path

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorSet

PROTO = Path(__file__).parents[2] / "proto"
FILES = FileDescriptorSet.FromString((PROTO / "citadels/v1/api.binpb").read_bytes()).file
RELEASED = FileDescriptorSet.FromString((PROTO / "released.binpb").read_bytes()).file

# What Java, Go and C++ add to a field's name, to name its accessors.
ACCESSORS = ["{}_count", "{}_list", "{}_map", "{}_size", "{}_value", "{}_bytes", "{}_builder"]
ACCESSORS += ["{}_case", "get_{}", "has_{}", "set_{}", "clear_{}", "add_{}", "mutable_{}"]


def messages(within):
    for message in within:
        yield message
        yield from messages(message.nested_type)


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_a_file_has_the_options_for_go_and_java(file):
    assert file.options.go_package == "citadels/v1;citadelsv1"
    assert file.options.java_multiple_files
    # Java's default is the file's bare name, which a message in any other file may also have.
    if file.name not in {released.name for released in RELEASED}:
        name = Path(file.name).stem.title().replace("_", "")
        assert file.options.java_outer_classname == f"{name}Proto"


def test_no_field_is_named_like_a_keyword_or_another_fields_accessor():
    clashes = set()
    for message in messages(message for file in FILES for message in file.message_type):
        names = {part.name for part in [*message.field, *message.oneof_decl]}
        taken = {accessor.format(name) for name in names for accessor in ACCESSORS}
        clashes |= {f"{message.name}.{name}" for name in names & {*taken, *keyword.kwlist}}
    # These were released. docs/clients.md says what Java and C++ do about them.
    assert clashes == {"SeatView.city_count", "View.deck_size"}
