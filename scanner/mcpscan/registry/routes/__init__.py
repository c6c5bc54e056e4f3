"""/api/v1, and the parameters that its routes share."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Request
from fastapi.security import HTTPBearer

from mcpscan.registry import schemas
from mcpscan.registry.audit import Caller
from mcpscan.registry.listings import Window

Text = Annotated[str, Query(max_length=400), schemas.Plain]
LARGEST_NUMBER = 2**31 - 1


def _window(
    limit: Annotated[int, Query(ge=1, le=500)] = 100,
    offset: Annotated[int, Query(ge=0, le=LARGEST_NUMBER)] = 0,
    search: Text = "",
) -> Window:
    return Window(limit, offset, list(dict.fromkeys(search.split())))


def _exportable(
    window: Annotated[Window, Depends(_window)],
    format: Annotated[Literal["json", "csv"], Query(description="CSV is not paged.")] = "json",
) -> Window:
    return Window(LARGEST_NUMBER, 0, window.words, as_csv=True) if format == "csv" else window


def _caller(request: Request) -> Caller:
    caller: Caller = request.state.caller
    return caller


Paged = Annotated[Window, Depends(_window)]
Exportable = Annotated[Window, Depends(_exportable)]
Asking = Annotated[Caller, Depends(_caller)]


def api_router() -> APIRouter:
    return APIRouter(
        prefix="/api/v1",
        # Only for the description: `RequireToken` does the checking.
        dependencies=[Depends(HTTPBearer(auto_error=False))],
        responses={"4XX": {"model": schemas.Problem, "description": "Names the cause."}},
    )
