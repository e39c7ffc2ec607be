"""The HTTP port: the API for browsers, the web client's files, health and metrics."""

import asyncio
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import uvicorn
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from citadels.services.node.settings import Settings
from citadels.services.ports.calls import REASON_TRAILER, Call, transport_limit
from citadels.services.ports.connect import ConnectApp

_HEADERS = [
    (
        "content-security-policy",
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none';"
        " frame-ancestors 'none'; form-action 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "no-referrer"),
    ("cache-control", "no-cache"),
]
_EXPOSED = ["grpc-status", "grpc-message", "grpc-status-details-bin", REASON_TRAILER]


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # the node decides when to stop


class HttpPort:
    def __init__(self, calls: Sequence[Call], settings: Settings) -> None:
        self._serving = False
        api = ConnectApp(calls, transport_limit(settings.limits))
        routes: list[BaseRoute] = [
            Route(api.path, api),
            Route("/healthz", self._health),
            Route("/metrics", _metrics),
        ]
        if settings.web_files is not None:
            files = StaticFiles(directory=settings.web_files, html=True)
            routes.append(Mount("/", GZipMiddleware(files, compresslevel=4)))
        cors = Middleware(
            CORSMiddleware,
            allow_origins=settings.allowed_origins,
            allow_methods=["GET", "POST"],
            allow_headers=["*"],
            expose_headers=[*_EXPOSED, f"trailer-{REASON_TRAILER}"],
        )
        config = uvicorn.Config(
            Starlette(routes=routes, middleware=[cors]),
            ssl_certfile=settings.tls_cert,
            ssl_keyfile=settings.tls_key,
            headers=_HEADERS,
            server_header=False,
            proxy_headers=False,  # `Caller` reads them, for both ports
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
        )
        self._server = _Server(config)
        self._task: asyncio.Task[None] | None = None

    def start(self, listener: socket.socket) -> None:
        self._task = asyncio.create_task(self._server.serve([listener]))

    def set_health(self, serving: bool) -> None:
        self._serving = serving

    async def stop(self, grace: int) -> None:
        self._server.config.timeout_graceful_shutdown = grace
        self._server.should_exit = True
        if self._task is not None:
            await self._task

    async def _health(self, request: Request) -> Response:
        if self._serving:
            return PlainTextResponse("serving\n")
        return PlainTextResponse("not serving\n", 503)


async def _metrics(request: Request) -> Response:
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)
