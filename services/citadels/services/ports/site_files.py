"""What is the same for everyone: the web client's files, and the API's description."""

import asyncio
import gzip
import json
import mimetypes
from collections.abc import Callable
from functools import cache, partial
from http import HTTPStatus
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from citadels.engine.text import Sentence
from citadels.services.describing.openapi import openapi
from citadels.services.describing.page import STYLE, reference_page
from citadels.services.ports.http_visits import wrong_request

# The system's own table may lack these or have them wrong, and browsers then refuse the file.
_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
    ".webmanifest": "application/manifest+json",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
}


def site_routes(web_files: Path | None, site_name: str) -> list[BaseRoute]:
    routes: list[BaseRoute] = [
        Route("/openapi.json", _Fixed("application/json", lambda: json.dumps(openapi())).serve),
        Route("/api", _Fixed("text/html", reference_page).serve),
        Route("/api.css", _Fixed("text/css", STYLE.read_text).serve),
    ]
    if web_files is not None:
        for suffix, media_type in _TYPES.items():
            mimetypes.add_type(media_type, suffix)
        manifest = _Fixed(_TYPES[".webmanifest"], partial(_manifest, web_files, site_name))
        routes.append(Route("/manifest.webmanifest", manifest.serve))
        files = _WebFiles(directory=web_files, html=True)
        routes.append(Mount("/", GZipMiddleware(files, compresslevel=4)))
    return routes


def _manifest(web_files: Path, site_name: str) -> str:
    """The web client's, under the name that the installed app is to have."""
    built = json.loads((web_files / "manifest.webmanifest").read_bytes())
    return json.dumps(built | {"name": site_name})


async def wrong_address(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    if error.status_code == HTTPStatus.METHOD_NOT_ALLOWED:
        allow = {"allow": "GET, HEAD"}
        return wrong_request(request, error.status_code, Sentence("page_needs_get"), allow)
    return wrong_request(request, HTTPStatus.NOT_FOUND, Sentence("no_such_page"))


class _WebFiles(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        # The build names each file in assets/ after its content.
        lasts = Path(path).parts[:1] == ("assets",)
        response.headers["cache-control"] = "max-age=31536000, immutable" if lasts else "no-cache"
        return response


class _Fixed:
    """A document that is written and compressed once, at its first request."""

    def __init__(self, media_type: str, write: Callable[[], str]) -> None:
        self._media_type = media_type
        self._plain = cache(lambda: write().encode())
        self._zipped = cache(lambda: gzip.compress(self._plain()))
        self._writing = asyncio.Lock()

    async def serve(self, request: Request) -> Response:
        zipped = "gzip" in request.headers.get("accept-encoding", "")
        async with self._writing:
            body = await asyncio.to_thread(self._zipped if zipped else self._plain)
        headers = {"content-encoding": "gzip"} if zipped else {}
        return Response(body, headers=headers, media_type=self._media_type)
