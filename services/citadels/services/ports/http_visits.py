"""Visits and refusals for the requests that the Connect library does not serve."""

import base64
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from grpc import StatusCode
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from citadels.engine.text import Sentence
from citadels.services.ports.calls import REASON_TRAILER, Call
from citadels.services.ports.failures import Failure, accepted_language, to_failure
from citadels.services.ports.visit import Visit
from citadels.tables.refusal import Refusal

_STATUSES = {  # as in the Connect protocol
    StatusCode.INVALID_ARGUMENT: HTTPStatus.BAD_REQUEST,
    StatusCode.FAILED_PRECONDITION: HTTPStatus.BAD_REQUEST,
    StatusCode.OUT_OF_RANGE: HTTPStatus.BAD_REQUEST,
    StatusCode.UNAUTHENTICATED: HTTPStatus.UNAUTHORIZED,
    StatusCode.PERMISSION_DENIED: HTTPStatus.FORBIDDEN,
    StatusCode.NOT_FOUND: HTTPStatus.NOT_FOUND,
    StatusCode.ALREADY_EXISTS: HTTPStatus.CONFLICT,
    StatusCode.ABORTED: HTTPStatus.CONFLICT,
    StatusCode.RESOURCE_EXHAUSTED: HTTPStatus.TOO_MANY_REQUESTS,
    StatusCode.UNAVAILABLE: HTTPStatus.SERVICE_UNAVAILABLE,
}


def visit_of(call: Call, request: Request) -> Visit:
    peer = f"{request.client.host}:{request.client.port}" if request.client else ""
    return Visit(call, request.headers.items(), peer)


def error_body(failure: Failure) -> dict[str, Any]:
    """An error as the Connect protocol writes it."""
    details = [
        {
            "type": detail.DESCRIPTOR.full_name,
            "value": base64.b64encode(detail.SerializeToString()).decode().rstrip("="),
        }
        for detail in failure.details
    ]
    return {"code": failure.code.name.lower(), "message": failure.sentence, "details": details}


def status_of(failure: Failure) -> int:
    return _STATUSES.get(failure.code, HTTPStatus.INTERNAL_SERVER_ERROR)


def refusal_response(failure: Failure) -> Response:
    headers = {f"trailer-{REASON_TRAILER}": failure.reason}
    if failure.retry_seconds:
        headers["retry-after"] = str(failure.retry_seconds)
    return JSONResponse(error_body(failure), status_of(failure), headers)


def wrong_request(
    request: Request, status: int, advice: Sentence, headers: Mapping[str, str] | None = None
) -> Response:
    """Refuses an address, a method or a content type, and says what to send instead."""
    language = accepted_language(request.headers.get("accept-language", ""))
    failure = to_failure(Refusal("BAD_REQUEST", advice), language)
    # Connect's clients take this code to mean that the server is older than they are.
    code = StatusCode.UNIMPLEMENTED if status == HTTPStatus.NOT_FOUND else failure.code
    response = refusal_response(failure._replace(code=code))
    response.status_code = status
    response.headers.update(headers or {})
    return response
