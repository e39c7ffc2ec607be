"""The addresses that people share: `/game/ID` and `/tournament/ID`, and their pictures.

Each is a `GetPreview` call, with that call's limits and secrecy.
"""

import base64
import hashlib
import json
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

import jinja2
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from citadels.engine.text import Language, Sentence, find_language
from citadels.services.ports.caching import SETTLED
from citadels.services.ports.calls import Call
from citadels.services.ports.failures import Failure, accepted_language
from citadels.services.ports.http_headers import security_policy
from citadels.services.ports.http_visits import refusal_response, status_of, visit_of
from citadels.services.sharing.drawing import HEIGHT, WIDTH
from citadels.services.site.face import Site
from citadels.v1.share_pb2 import GetPreviewResponse

# A script opens the web client. A chat's crawler would follow a redirect, and miss the tags.
_SCRIPT = 'location.replace(document.querySelector("a").href)'
_SCRIPT_HASH = base64.b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode()
_POLICY = security_policy(scripts=f"'sha256-{_SCRIPT_HASH}'")
_EMBEDDED_POLICY = security_policy(framed_by="*", base="'self'")
_PAGE = jinja2.Template(Path(__file__).with_name("share_page.html").read_text(), autoescape=True)
_PASSED_ON = ("invite", "at", "view", "review")  # to the web client


class SharePages:
    def __init__(self, preview: Call, site: Site, web_files: Path | None) -> None:
        self._call = preview
        self._site = site
        self._embedded = _embedded(web_files) if web_files else None

    @property
    def routes(self) -> list[Route]:
        return [
            Route(f"/{kind}/{{id}}{suffix}", serve)
            for kind in ("game", "tournament")
            for suffix, serve in ((".png", self._picture), ("", self._page))
        ]

    async def _picture(self, request: Request) -> Response:
        preview = await self._preview(request, with_picture=True)
        if isinstance(preview, Failure):
            return refusal_response(preview)
        headers = {"cache-control": SETTLED, "vary": "Accept-Language"} if preview.settled else {}
        return Response(preview.picture, headers=headers, media_type="image/png")

    async def _page(self, request: Request) -> Response:
        query, kind = request.query_params, _kind(request)
        if kind == "game" and "embed" in query and self._embedded:
            return HTMLResponse(self._embedded, headers=_EMBEDDED_POLICY)
        language, own_id = _language(request), quote(request.path_params["id"], safe="")
        passed = {name: query[name] for name in _PASSED_ON if name in query}
        page = "replay" if kind == "game" and "at" in query else kind
        fields: dict[str, Any] = {
            "language": language.tag,
            "site": self._site.name,
            "target": f"../#/{page}/{own_id}{_query(passed)}",
            "go_on": language.refusal(Sentence("preview_go_on")),
            "script": _SCRIPT,
        }
        preview = await self._preview(request, with_picture=False)
        if isinstance(preview, Failure):
            # Open the web client anyway: the visitor's browser may hold a token that lets them in.
            fields |= {"title": self._site.name, "description": preview.sentence}
            return HTMLResponse(_PAGE.render(fields), status_of(preview), _POLICY)
        site = str(request.base_url).rstrip("/") if self._site.url_is_guessed else self._site.url
        drawn = {"at": preview.revision, "invite": query.get("invite"), "language": language.tag}
        fields |= {
            "title": preview.title,
            "description": preview.description,
            "url": f"{site}/{kind}/{own_id}{_query(passed)}",
            "picture": f"{site}/{kind}/{own_id}.png{_query(drawn)}",
        }
        return HTMLResponse(_PAGE.render(fields, width=WIDTH, height=HEIGHT), headers=_POLICY)

    async def _preview(self, request: Request, with_picture: bool) -> GetPreviewResponse | Failure:
        fields = {
            f"{_kind(request)}_id": request.path_params["id"],
            "invite_code": request.query_params.get("invite"),
            "revision": request.query_params.get("at") or None,
            "language": _language(request).tag,
            "with_picture": with_picture,
        }
        visit = visit_of(self._call, request)
        try:
            await visit.begin()
            await visit.take(json.dumps(fields).encode(), is_json=True)
            return GetPreviewResponse.FromString(await visit.answer())
        except Exception as error:
            return visit.failure(error)
        finally:
            visit.end()


def _embedded(web_files: Path) -> str:
    """The web client, which shows a bare table at this address. Its links open a new tab."""
    page = (web_files / "index.html").read_text("utf-8")
    return page.replace("<head>", '<head><base href="../" target="_blank">', 1)


def _kind(request: Request) -> str:
    return str(request.scope["path"].split("/")[1])


def _language(request: Request) -> Language:
    if tag := request.query_params.get("language"):
        return find_language(tag)
    return accepted_language(request.headers.get("accept-language", ""))


def _query(fields: dict[str, Any]) -> str:
    given = urlencode({name: value for name, value in fields.items() if value})
    return f"?{given}" if given else ""
