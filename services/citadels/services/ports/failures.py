"""A refusal as a caller gets it: worded in a language, and small enough for a header."""

from collections.abc import Iterator
from typing import NamedTuple

from google.protobuf.message import Message
from google.rpc.error_details_pb2 import ErrorInfo, RetryInfo
from grpc import StatusCode
from werkzeug.http import parse_accept_header

from citadels.engine.text import Argument, Language, Sentence, preferred_language
from citadels.services.presenting.errors import CODES
from citadels.tables.refusal import Refusal

# Both may quote the request. gRPC sends the sentence twice, once with three bytes for each that is
# not ASCII, and clients may drop a response with over 8 KiB of headers.
_SENTENCE_BYTES = 700
_ARGUMENT_BYTES = 300
_LONGEST_HEADER = 500


class Failure(NamedTuple):
    code: StatusCode
    sentence: str
    reason: str
    details: list[Message]
    retry_seconds: int = 0


def accepted_language(header: str) -> Language:
    """The best language for an `accept-language` header, such as "de, fr;q=0.8", or English."""
    accepted = parse_accept_header(header[:_LONGEST_HEADER])
    return preferred_language(tag for tag, weight in accepted if weight)


def to_failure(refusal: Refusal, language: Language) -> Failure:
    """A limit whose sentence says in how many `seconds` to try again also gets a `RetryInfo`."""
    metadata = {name: _fitted(text, _ARGUMENT_BYTES) for name, text in _entries(refusal.sentence)}
    info = ErrorInfo(reason=refusal.reason, domain="citadels", metadata=metadata)
    sentence = _fitted(language.refusal(refusal.sentence), _SENTENCE_BYTES)
    code, seconds = CODES[refusal.reason], refusal.sentence.arguments.get("seconds")
    if code is not StatusCode.RESOURCE_EXHAUSTED or not isinstance(seconds, int):
        return Failure(code, sentence, refusal.reason, [info])
    retry = RetryInfo(retry_delay={"seconds": seconds})
    return Failure(code, sentence, refusal.reason, [info, retry], seconds)


def _entries(sentence: Sentence, prefix: str = "") -> Iterator[tuple[str, str]]:
    """The key and the arguments. Those of a nested sentence follow its own name: `cause_key`."""
    yield f"{prefix}key", sentence.key
    for name, value in sentence.arguments.items():
        if isinstance(value, Sentence):
            yield from _entries(value, f"{prefix}{name}_")
        else:
            yield prefix + name, _text(value)


def _text(value: Argument) -> str:
    return ",".join(map(_text, value)) if isinstance(value, tuple) else str(value)


def _fitted(text: str, most: int) -> str:
    """The text on one line, cut with an ellipsis to that many bytes."""
    line = "".join(each if each.isprintable() else " " for each in text[: most + 1]).encode()
    return line.decode() if len(line) <= most else line[: most - 3].decode(errors="ignore") + "..."
