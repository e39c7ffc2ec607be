"""The HTTP port: the API for browsers, the web client's files, health and metrics.

Metrics are only for callers on this machine, unless they have a port of their own.
"""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from ipaddress import ip_address

import uvicorn
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Route

from citadels.services.ports import sockets
from citadels.services.ports.calls import REASON_TRAILER, Call, transport_limit
from citadels.services.ports.certificate import Certificate
from citadels.services.ports.grpc_web_text import GrpcWebText
from citadels.services.ports.http_api import HttpApi
from citadels.services.ports.http_connection import timed_protocol
from citadels.services.ports.http_headers import Cors, DefaultHeaders
from citadels.services.ports.settings import PortSettings
from citadels.services.ports.share_pages import SharePages
from citadels.services.ports.site_files import site_routes, wrong_address
from citadels.services.ports.unsubscribing import unsubscribe_route
from citadels.services.runtime.logs import log
from citadels.services.site.face import Site

_EXPOSED = ["grpc-status", "grpc-message", "grpc-status-details-bin", REASON_TRAILER]
_TICKS_A_SECOND = 10  # uvicorn's
_PROXY_HEADERS = "forwarded", "x-forwarded-", "x-real-ip", "via"


class _Server(uvicorn.Server):
    def __init__(self, app: Starlette, settings: PortSettings, *, tls: bool) -> None:
        config = uvicorn.Config(
            app,
            http=timed_protocol(settings.request_timeout),
            ssl_certfile=settings.tls_cert if tls else None,
            ssl_keyfile=settings.tls_key if tls else None,
            server_header=False,
            proxy_headers=False,  # `Caller` reads them, for both ports
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
        )
        super().__init__(config)
        chain, key = settings.tls_cert, settings.tls_key
        self._certificate = Certificate(chain, key) if tls and chain and key else None

    async def on_tick(self, counter: int) -> bool:
        if self._certificate and self.config.ssl and counter % _TICKS_A_SECOND == 0:
            self._certificate.keep_up(self.config.ssl)
        return await super().on_tick(counter)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # the node decides when to stop


class HttpPort:
    def __init__(
        self,
        calls: Sequence[Call],
        settings: PortSettings,
        site: Site,
        report: Callable[[], Awaitable[bytes]],
    ) -> None:
        self._serving = False
        self._report = report
        api = HttpApi(calls, transport_limit(settings.limits))
        health, metrics = Route("/healthz", self._health), Route("/metrics", self._metrics)
        routes: list[BaseRoute] = [Route(api.path, GrpcWebText(api)), health]
        if settings.metrics_port is None:
            routes.append(Route("/metrics", self._local_metrics))
        named = {call.name: call for call in calls}
        routes.append(unsubscribe_route(named["UnsubscribeEmail"]))
        routes += SharePages(named["GetPreview"], site, settings.web_files).routes
        routes += site_routes(settings.web_files, site.name)
        cors = Middleware(
            Cors,
            allow_origins=settings.allowed_origins,
            allow_methods=["GET", "POST"],
            allow_headers=["*"],
            expose_headers=[*_EXPOSED, f"trailer-{REASON_TRAILER}"],
        )
        self._settings = settings
        headers, refusals = Middleware(DefaultHeaders), {HTTPException: wrong_address}
        self._public = Starlette(False, routes, [headers, cors], refusals)
        self._private = Starlette(False, [health, metrics], [headers], refusals)
        self._running: dict[_Server, asyncio.Task[None]] = {}

    def start(self, listener: socket.socket) -> None:
        host, port = self._settings.host, self._settings.metrics_port
        if port is not None:
            private = sockets.listen(
                host, port, "--metrics-port", shared=self._settings.workers > 1
            )
            self._serve(self._private, private, tls=False)
            address = sockets.address(host, private.getsockname()[1])
            log.info("serving metrics", url=f"http://{address}/metrics")
        self._serve(self._public, listener, tls=True)

    def _serve(self, app: Starlette, listener: socket.socket, *, tls: bool) -> None:
        server = _Server(app, self._settings, tls=tls)
        self._running[server] = asyncio.create_task(server.serve([listener]))

    def set_health(self, serving: bool) -> None:
        self._serving = serving

    async def stop(self, grace: int) -> None:
        for server in self._running:
            server.config.timeout_graceful_shutdown = grace
            server.should_exit = True
        await asyncio.gather(*self._running.values())

    async def _health(self, request: Request) -> Response:
        if self._serving:
            return PlainTextResponse("serving\n")
        return PlainTextResponse("not serving\n", 503)

    async def _local_metrics(self, request: Request) -> Response:
        if not _is_direct_and_local(request):
            raise HTTPException(404)
        return await self._metrics(request)

    async def _metrics(self, request: Request) -> Response:
        return Response(await self._report(), media_type=CONTENT_TYPE_LATEST)


def _is_direct_and_local(request: Request) -> bool:
    """A proxy on this machine calls from loopback too, but gives itself away.

    It adds a header, or passes on the site's name, or (as nginx does by default) speaks HTTP/1.0.
    """
    hosts = request.client.host if request.client else "", request.url.hostname or ""
    proxied = request.scope["http_version"] == "1.0" or any(
        name.startswith(_PROXY_HEADERS) for name in request.headers
    )
    return not proxied and all(map(_is_loopback, hosts))


def _is_loopback(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback
