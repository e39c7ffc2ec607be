"""What is wrong with a request's JSON. Protobuf's own messages are Python's, and in English."""

import json

from google.protobuf import json_format, message_factory
from google.protobuf.descriptor import Descriptor, FieldDescriptor

from citadels.engine.text import Sentence
from citadels.services.ports.query import field_named, is_list

_EXAMPLES = {
    FieldDescriptor.TYPE_BOOL: ("true", "false"),
    FieldDescriptor.TYPE_BYTES: ('"BASE64"',),
    FieldDescriptor.TYPE_STRING: ('"text"',),
    "google.protobuf.Duration": ('"90s"',),
    "google.protobuf.Timestamp": ('"2027-01-09T19:30:00Z"',),
}


def wrong_field(body: bytes, request: Descriptor) -> Sentence | None:
    """Names the first unknown field or unreadable value, unless the fault is of another kind."""
    try:
        fields = json.loads(body)
        return _first_fault(fields, request, "") if isinstance(fields, dict) else None
    except (ValueError, RecursionError):
        return None


def _first_fault(fields: dict[str, object], message: Descriptor, within: str) -> Sentence | None:
    for name, value in fields.items():
        path, field = within + name, field_named(message, name)
        if field is None:
            known = tuple(one.camelcase_name for one in message.fields)
            if not known:
                return Sentence("takes_no_field", field=path)
            return Sentence("no_such_field", field=path, fields=known)
        inner, parts = _inner_message(field), _objects_in(value, field)
        if inner and parts:
            for part in parts:
                if fault := _first_fault(part, inner, f"{path}."):
                    return fault
        elif not _is_readable(name, value, message):
            return Sentence("wrong_value", field=path, examples=_examples(field))
    return None


def _inner_message(field: FieldDescriptor) -> Descriptor | None:
    """The field's type, if JSON writes it as an object of fields."""
    inner = field.message_type
    is_special = inner and (inner.full_name in _EXAMPLES or inner.GetOptions().map_entry)
    return None if is_special else inner


def _objects_in(value: object, field: FieldDescriptor) -> list[dict[str, object]]:
    """Nothing, unless the value is an object or, for a repeated field, a list of them."""
    parts = value if is_list(field) else [value]
    return parts if isinstance(parts, list) and all(isinstance(one, dict) for one in parts) else []


def _is_readable(name: str, value: object, message: Descriptor) -> bool:
    try:
        json_format.Parse(json.dumps({name: value}), message_factory.GetMessageClass(message)())
    except json_format.ParseError:
        return False
    return True


def _examples(field: FieldDescriptor) -> tuple[str, ...]:
    if field.enum_type:
        examples = tuple(value.name for value in field.enum_type.values if value.number)
    elif inner := _inner_message(field):
        examples = tuple(f'{{"{one.camelcase_name}": ...}}' for one in inner.fields[:1])
    elif field.message_type:
        examples = _EXAMPLES.get(field.message_type.full_name, ('{"KEY": {...}}',))
    else:
        examples = _EXAMPLES.get(field.type, ("3",))
    return tuple(f"[{one}]" for one in examples) if is_list(field) else examples
