"""The daemon's HTTP application."""

import functools
from collections.abc import Callable, Sequence

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp

from wakeline.core.errors import InvalidInput, NotFound, WakelineError
from wakeline.interfaces.http import openapi
from wakeline.interfaces.http.dispatch import Dispatcher
from wakeline.interfaces.http.responses import SameHostOnly, check_token, refusal
from wakeline.operations.memory import Caller
from wakeline.operations.registry import operation_named

AGENT_HEADER = "wakeline-agent"


def api_routes(dispatcher: Dispatcher, token: str, stop: Callable[[], None]) -> list[BaseRoute]:
    description = functools.cache(openapi.describe)

    async def call(request: Request) -> Response:
        check_token(request, token)
        operation = operation_named(request.path_params["name"].replace("/", " "))
        if operation is None or operation.path != request.scope["path"]:
            raise NotFound("There is no such operation. /openapi.json lists them.")
        if (agent := request.headers.get(AGENT_HEADER)) == "":
            raise InvalidInput("`Wakeline-Agent` is empty. Give the agent's name.")
        return await dispatcher.respond(request, operation, Caller(agent=agent))

    async def stop_daemon(request: Request) -> Response:
        check_token(request, token)
        stop()
        return JSONResponse({})

    return [
        Route("/api/{name:path}", call, methods=["POST"]),
        Route("/stop", stop_daemon, methods=["POST"]),
        Route("/openapi.json", lambda _: JSONResponse(description())),
    ]


def application(routes: Sequence[BaseRoute], port: int) -> ASGIApp:
    async def refuse(request: Request, error: Exception) -> Response:
        if isinstance(error, HTTPException):
            body = {"error": {"code": "http", "message": error.detail}}
            return JSONResponse(body, error.status_code, error.headers)
        return refusal(error)

    handlers = dict.fromkeys([WakelineError, HTTPException, Exception], refuse)
    return SameHostOnly(Starlette(routes=routes, exception_handlers=handlers), port)
