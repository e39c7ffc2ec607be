"""gRPC-Web in base64, which Google's browser client sends by default, and needs for streams."""

import base64
import binascii
import re

from connectrpc.code import Code
from connectrpc.errors import ConnectError
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_TEXT, _BINARY = "application/grpc-web-text", "application/grpc-web"


class GrpcWebText:
    """Serves the text form through an application that knows only the binary one."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        content_type = Headers(scope=scope).get("content-type", "")
        if content_type.startswith(_TEXT):
            MutableHeaders(scope=scope)["content-type"] = content_type.replace(_TEXT, _BINARY)
            receive, send = _decoding(receive), _encoding(send)
        await self._app(scope, receive, send)


def _decoding(receive: Receive) -> Receive:
    rest = b""  # the start of a group of four characters, which the network may split anywhere

    async def decoded() -> Message:
        nonlocal rest
        message = await receive()
        if message["type"] != "http.request":
            return message
        text = rest + message.get("body", b"").translate(None, b"\r\n")
        whole = len(text) - len(text) % 4 if message.get("more_body") else len(text)
        rest = text[whole:]
        # A client may encode piece by piece, and so pad in the middle.
        pieces = re.findall(rb"[^=]+=*|=+", text[:whole])
        try:
            body = b"".join(base64.b64decode(piece, validate=True) for piece in pieces)
        except binascii.Error:
            raise ConnectError(Code.INVALID_ARGUMENT, "The request is not base64.") from None
        return {**message, "body": body}

    return decoded


def _encoding(send: Send) -> Send:
    is_grpc = False  # a plain HTTP error stays as it is

    async def encoded(message: Message) -> None:
        nonlocal is_grpc
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            if is_grpc := headers.get("content-type", "").startswith(_BINARY):
                headers["content-type"] = headers["content-type"].replace(_BINARY, _TEXT)
        elif is_grpc:
            message["body"] = base64.b64encode(message.get("body", b""))
        await send(message)

    return encoded
