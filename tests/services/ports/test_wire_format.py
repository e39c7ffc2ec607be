from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.timestamp_pb2 import Timestamp
from hypothesis import example, given, settings
from hypothesis import strategies as st

from citadels.services.presenting import wire_format

Field = descriptor_pb2.FieldDescriptorProto
quick = settings(derandomize=True, max_examples=100, deadline=None, database=None)
field_numbers = st.integers(1, 18_999) | st.integers(20_000, 2**29 - 1)


def by_protobuf(number, kind, value):
    """The bytes of a message that has just this field."""
    file = descriptor_pb2.FileDescriptorProto(name="one.proto", syntax="proto3")
    file.message_type.add(name="One").field.add(name="value", number=number, type=kind)
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    one = message_factory.GetMessageClass(pool.FindMessageTypeByName("One"))
    return one(value=value).SerializeToString()


@quick
@given(field_numbers, st.integers(1, 20_000))
@example(15, 127)
@example(16, 128)
def test_a_field_of_bytes_is_written_as_protobuf_writes_it(number, size):
    content = b"x" * size
    assert wire_format.field(number, content) == by_protobuf(number, Field.TYPE_BYTES, content)


@quick
@given(field_numbers, st.integers(0, 2**63 - 1))
@example(16, 1)
def test_a_number_is_written_as_protobuf_writes_it(number, value):
    assert wire_format.number(number, value) == by_protobuf(number, Field.TYPE_INT64, value)


@quick
@given(st.integers(0, 2**45))
def test_a_time_is_written_as_protobuf_writes_it(milliseconds):
    expected = Timestamp()
    expected.FromMilliseconds(milliseconds)
    assert wire_format.time(milliseconds) == expected.SerializeToString()
