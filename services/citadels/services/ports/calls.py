"""The API's methods, as both ports see them."""

from collections.abc import Iterable

from google.protobuf import json_format, message_factory
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import DecodeError, Message

from citadels.engine.text import Sentence
from citadels.services.api.service import (
    Handler,
    Service,
    Token,
    is_open_to_strangers,
    limits_of,
    token_check,
)
from citadels.services.describing.declarations import changes_nothing
from citadels.services.players.tokens import Tokens
from citadels.services.ports.admission import Queues
from citadels.services.ports.settings import PortSettings
from citadels.services.ports.wrong_json import wrong_field
from citadels.services.runtime import metrics
from citadels.services.runtime.limits import CALLS, REQUESTS, UPLOADS, Limits, Rate, Turns
from citadels.services.runtime.rates import Meter
from citadels.services.site.face import Site
from citadels.tables.refusal import Refusal

REASON_TRAILER = "citadels-reason"


class Call:
    """One method of the API. `Visit` takes each call of it through."""

    def __init__(
        self,
        method: MethodDescriptor,
        handler: Handler,
        tokens: Tokens,
        admission: Queues,
        settings: PortSettings,
        site: Site,
    ) -> None:
        self.name: str = method.name
        self.service: str = method.containing_service.full_name
        self.streams: bool = method.server_streaming
        self.listens: bool = method.client_streaming  # which only gRPC can do
        self.changes_nothing = changes_nothing(method.GetOptions())
        self.request_descriptor = method.input_type
        self.request_type = message_factory.GetMessageClass(method.input_type)
        self.response_type = message_factory.GetMessageClass(method.output_type)
        self.handler = handler
        self.token_check = token_check(handler)
        self.needs_member = site.members_only and not is_open_to_strangers(handler)
        if self.needs_member and self.token_check is Token.UNCHECKED:
            self.token_check = Token.FRESH
        self.tokens = tokens
        named = limits_of(handler)
        self.rates = [one for one in named if isinstance(one, Rate)]
        self.turns = next((one for one in named if isinstance(one, Turns)), CALLS)
        self.queue, self.reading = admission.queue(self.turns), admission.queue(REQUESTS)
        self.meter = admission.meter
        self.trusted_proxies = settings.trusted_proxies
        limits = settings.limits
        self.most_bytes = limits.record_bytes if self.turns is UPLOADS else limits.message_bytes
        self.most_json_bytes = 2 * self.most_bytes  # it is wordier; its binary form is checked too
        self._most_json_values = limits.message_bytes
        self.seconds = metrics.CALL_SECONDS.labels(self.name)

    def require_size(self, body: bytes, *, is_json: bool) -> None:
        if len(body) > (self.most_json_bytes if is_json else self.most_bytes):
            raise self.too_large()

    def parse(self, body: bytes, *, is_json: bool) -> Message:
        if is_json:
            return self._parse_json(body)
        try:
            return self.request_type.FromString(body)
        except DecodeError:
            raise Refusal("BAD_REQUEST", "unreadable_request", call=self.name) from None

    def too_large(self) -> Refusal:
        return Refusal("TOO_LARGE", "request_too_large", call=self.name, limit=self.most_bytes)

    def _parse_json(self, body: bytes) -> Message:
        # An upload is one long string. Millions of small values would take a second to parse.
        if body.count(b",") > self._most_json_values:
            raise self.too_large()
        try:
            request = json_format.Parse(body, self.request_type())
        except (json_format.ParseError, UnicodeError, RecursionError) as error:
            fault = wrong_field(body, self.request_descriptor)
            fault = fault or Sentence("unreadable_json", detail=str(error))
            raise Refusal("BAD_REQUEST", fault) from None
        if request.ByteSize() > self.most_bytes:
            raise self.too_large()
        return request


def calls_of(
    services: Iterable[Service], tokens: Tokens, meter: Meter, settings: PortSettings, site: Site
) -> list[Call]:
    admission = Queues(meter)
    return [
        Call(method, service.handler(method), tokens, admission, settings, site)
        for service in services
        for method in service.DESCRIPTOR.methods
    ]


def transport_limit(limits: Limits) -> int:
    """What a port reads at most. It is well over our limits, so that we get to word the refusal."""
    return 4 * max(limits.record_bytes, limits.message_bytes)
