"""The address at the foot of an e-mailed notice, where RFC 8058's one click unsubscribes."""

import json
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from citadels.services.ports.calls import Call
from citadels.services.ports.http_visits import refusal_response, visit_of


def unsubscribe_route(call: Call) -> Route:
    async def serve(request: Request) -> Response:
        code = request.path_params["code"]
        if request.method != "POST":  # mail scanners open links, so the page asks first
            return RedirectResponse(f"../#/mail/unsubscribe?code={quote(code)}")
        visit = visit_of(call, request)
        try:
            await visit.begin()
            await visit.take(json.dumps({"code": code}).encode(), is_json=True)
            await visit.answer()
        except Exception as error:
            return refusal_response(visit.failure(error))
        finally:
            visit.end()
        return Response()

    return Route("/unsubscribe/{code}", serve, methods=["GET", "POST"])
