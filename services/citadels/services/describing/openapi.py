"""The API over plain HTTP, as an OpenAPI 3.1 document."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

from google.protobuf import descriptor_pb2 as pb

from citadels.services.describing.declarations import (
    Declared,
    changes_nothing,
    map_entry,
    proto_files,
    scalar_name,
    short_name,
)

Json = dict[str, Any]
Messages = dict[str, Declared[pb.DescriptorProto, pb.FieldDescriptorProto]]

INTRODUCTION = """\
Send a call as a POST of JSON. A call that changes nothing also answers GET, with its fields in the
query, and a stream answers GET with Server-Sent Events. A token goes in the header
`authorization: Bearer TOKEN`. In JSON, field names are in lowerCamelCase, and a field that is 0,
false or empty is left out.
"""
_PLAIN_TYPES: dict[str, Json] = {
    "bool": {"type": "boolean"},
    "bytes": {"type": "string", "contentEncoding": "base64"},
    "double": {"type": "number"},
    "float": {"type": "number"},
    "int32": {"type": "integer", "format": "int32"},
    "int64": {"type": "string", "pattern": "^-?[0-9]+$"},
    "string": {"type": "string"},
    ".google.protobuf.Duration": {"type": "string", "pattern": r"^-?[0-9]+(\.[0-9]{1,9})?s$"},
    ".google.protobuf.Timestamp": {"type": "string", "format": "date-time"},
}
_TEXT = _PLAIN_TYPES["string"]
_REFUSAL = {
    "type": "object",
    "description": "Why a call was refused. The header `trailer-citadels-reason` has the reason.",
    "required": ["code", "message"],
    "properties": {
        "code": {**_TEXT, "description": "The gRPC status in lower case, such as `not_found`."},
        "message": {**_TEXT, "description": "A sentence to show."},
        "details": {
            "type": "array",
            "description": "A `google.rpc.ErrorInfo` and any `RetryInfo`, as protobuf in base64.",
            "items": {"type": "object", "properties": {"type": _TEXT, "value": _TEXT}},
        },
    },
}


def openapi() -> Json:
    files = proto_files()
    services = [service for file in files for service in file.services]
    messages = {message.whole.name: message for file in files for message in file.messages}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Citadels", "version": version("citadels"), "description": INTRODUCTION},
        "tags": [{"name": one.whole.name, "description": one.comment} for one in services],
        "security": [{}, {"token": []}],
        "paths": {
            f"/citadels.v1.{one.whole.name}/{method.name}": _path(
                one.whole.name, method, comment, messages
            )
            for one in services
            for method, comment in one.members
            if not method.client_streaming
        },
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "schemas": {
                **{name: _message(message) for name, message in messages.items()},
                **{enum.whole.name: _enum(enum) for file in files for enum in file.enums},
                "Refusal": _REFUSAL,
            },
        },
    }


def _path(service: str, method: pb.MethodDescriptorProto, comment: str, messages: Messages) -> Json:
    response = _reference(method.output_type)
    responses: Json = {"default": {"description": "A refusal.", **_json(_reference("Refusal"))}}
    parameters = [*_parameters(short_name(method.input_type), messages)]
    if method.server_streaming:
        each = f"The data of each event is a `{short_name(method.output_type)}` in JSON."
        events = {"schema": {**_TEXT, "contentSchema": response}}
        responses["200"] = {"description": each, "content": {"text/event-stream": events}}
        responses["204"] = {"description": "The stream has ended, and nothing more will come."}
        last = "The `id` of the last event received, after which the stream goes on."
        parameters.append(
            {"name": "Last-Event-ID", "in": "header", "description": last, "schema": _TEXT}
        )
    else:
        responses["200"] = {"description": "The answer.", **_json(response)}
    common = {"tags": [service], "description": comment, "responses": responses}
    body = {"required": True, **_json(_reference(method.input_type))}
    if not changes_nothing(method.options):
        return {"post": {"operationId": method.name, **common, "requestBody": body}}
    return {
        "get": {"operationId": method.name, **common, "parameters": parameters},
        "post": {"operationId": f"{method.name}ByPost", **common, "requestBody": body},
    }


def _parameters(name: str, messages: Messages, prefix: str = "") -> Iterator[Json]:
    """A request's fields as a query. Maps and lists of messages can be sent only by POST."""
    message = messages[name]
    for field, comment in message.members:
        if field.type != field.TYPE_MESSAGE or field.type_name in _PLAIN_TYPES:
            schema = _field(message.whole, field)
            path = prefix + field.json_name
            yield {"name": path, "in": "query", "description": comment, "schema": schema}
        elif field.label != field.LABEL_REPEATED:
            inner = short_name(field.type_name)
            yield from _parameters(inner, messages, f"{prefix}{field.json_name}.")


def _message(message: Declared[pb.DescriptorProto, pb.FieldDescriptorProto]) -> Json:
    properties = {
        field.json_name: {**_field(message.whole, field), "description": comment}
        for field, comment in message.members
    }
    return {"type": "object", "description": message.comment, "properties": properties}


def _enum(enum: Declared[pb.EnumDescriptorProto, pb.EnumValueDescriptorProto]) -> Json:
    meanings = (f"- `{value.name}`: {' '.join(comment.split())}" for value, comment in enum.members)
    return {
        "type": "string",
        "description": "\n".join([enum.comment, "", *meanings]),
        "enum": [value.name for value, _ in enum.members],
    }


def _field(message: pb.DescriptorProto, field: pb.FieldDescriptorProto) -> Json:
    if entry := map_entry(message, field):
        return {"type": "object", "additionalProperties": _field(entry, entry.field[1])}
    if field.type_name.startswith(".citadels."):
        one = _reference(field.type_name)
    else:
        one = _PLAIN_TYPES[field.type_name or scalar_name(field)]
    return {"type": "array", "items": one} if field.label == field.LABEL_REPEATED else one


def _reference(type_name: str) -> Json:
    return {"$ref": f"#/components/schemas/{short_name(type_name)}"}


def _json(schema: Json) -> Json:
    return {"content": {"application/json": {"schema": schema}}}
