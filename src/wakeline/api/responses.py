"""Errors as responses."""

from typing import Any

from starlette.responses import JSONResponse

from wakeline.domain import faults
from wakeline.domain.errors import WakelineError

NO_STORE = {"cache-control": "no-store", "x-content-type-options": "nosniff"}


def error_body(error: Exception) -> dict[str, Any]:
    code = error.code if isinstance(error, WakelineError) else "internal"
    return {"error": {"code": code, "message": faults.describe(error)}}


def refusal(error: Exception) -> JSONResponse:
    status = error.status if isinstance(error, WakelineError) else 500
    return JSONResponse(error_body(error), status, NO_STORE)
