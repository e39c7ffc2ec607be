"""The headers that every HTTP response has, unless it sets its own."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send


def security_policy(
    *, framed_by: str = "'none'", scripts: str = "'self'", base: str = "'none'"
) -> dict[str, str]:
    policy = (
        f"default-src 'self'; script-src {scripts}; img-src 'self' data:; object-src 'none';"
        f" base-uri {base}; frame-ancestors {framed_by}; form-action 'none'"
    )
    return {"content-security-policy": policy}


_DEFAULTS = {
    **security_policy(),
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-store",
}


class Cors(CORSMiddleware):
    """Says why a page of another site is refused. Only its developer reads this."""

    def preflight_response(self, request_headers: Headers) -> Response:
        response = super().preflight_response(request_headers)
        advice = "A page may send GET or POST, from a site that --allowed-origins names.\n"
        return response if response.status_code == 200 else PlainTextResponse(advice, 400)


class DefaultHeaders:
    """Nothing is cached unless it says so, and never an answer to a request with a token."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_defaults(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if "authorization" in Headers(scope=scope):
                    del headers["cache-control"]
                elif "public" in headers.get("cache-control", ""):
                    headers.add_vary_header("Authorization")
                for name, value in _DEFAULTS.items():
                    headers.setdefault(name, value)
            await send(message)

        await self._app(scope, receive, with_defaults)
